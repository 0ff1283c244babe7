// The built-in vector types, with the sizes and alignments of the CUDA ABI, and dim3.
#pragma once

#include "host_defines.h"

/// Applies `APPLY(name, element type)` to each family of vector types.
#define WARPSIM_FOR_EACH_VECTOR_FAMILY(APPLY) \
  APPLY(char, signed char)                    \
  APPLY(uchar, unsigned char)                 \
  APPLY(short, short)                         \
  APPLY(ushort, unsigned short)               \
  APPLY(int, int)                             \
  APPLY(uint, unsigned int)                   \
  APPLY(long, long)                           \
  APPLY(ulong, unsigned long)                 \
  APPLY(longlong, long long)                  \
  APPLY(ulonglong, unsigned long long)        \
  APPLY(float, float)                         \
  APPLY(double, double)

// Two and four elements are aligned to their size, up to the 16 bytes of the widest load.
#define WARPSIM_DEFINE_VECTORS(name, Element)                                        \
  typedef struct name##1 {                                                           \
    Element x;                                                                       \
  }                                                                                  \
  name##1;                                                                           \
  typedef struct __align__(2 * sizeof(Element)) name##2 {                            \
    Element x, y;                                                                    \
  }                                                                                  \
  name##2;                                                                           \
  typedef struct name##3 {                                                           \
    Element x, y, z;                                                                 \
  }                                                                                  \
  name##3;                                                                           \
  typedef struct __align__(sizeof(Element) < 4 ? 4 * sizeof(Element) : 16) name##4 { \
    Element x, y, z, w;                                                              \
  }                                                                                  \
  name##4;
WARPSIM_FOR_EACH_VECTOR_FAMILY(WARPSIM_DEFINE_VECTORS)
#undef WARPSIM_DEFINE_VECTORS

/// The extent of a grid or block. Dimensions left out are 1.
typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned int width = 1, unsigned int height = 1,
                                     unsigned int depth = 1)
      : x(width), y(height), z(depth) {}
  __host__ __device__ constexpr dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
