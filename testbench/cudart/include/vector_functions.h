// make_float4 and the other constructors of the vector types.
#pragma once

#include "vector_types.h"

#define WARPSIM_DEFINE_MAKER(Vector, parameters, ...)                     \
  static __inline__ __host__ __device__ Vector make_##Vector parameters { \
    Vector made = {__VA_ARGS__};                                          \
    return made;                                                          \
  }
#define WARPSIM_DEFINE_MAKERS(name, Element)                                \
  WARPSIM_DEFINE_MAKER(name##1, (Element x), x)                             \
  WARPSIM_DEFINE_MAKER(name##2, (Element x, Element y), x, y)               \
  WARPSIM_DEFINE_MAKER(name##3, (Element x, Element y, Element z), x, y, z) \
  WARPSIM_DEFINE_MAKER(name##4, (Element x, Element y, Element z, Element w), x, y, z, w)
WARPSIM_FOR_EACH_VECTOR_FAMILY(WARPSIM_DEFINE_MAKERS)
#undef WARPSIM_DEFINE_MAKERS
#undef WARPSIM_DEFINE_MAKER
