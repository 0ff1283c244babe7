// Reads and writes of surface objects. x counts bytes.
#pragma once
#pragma clang system_header

#include "../host_defines.h"
#include "../surface_types.h"

namespace __warpsim {

/// A texel of any type moves as the first bytes of these.
struct SurfaceWords {
  unsigned x, y, z, w;
};

// Every statement has the same operands: four words, the handle, x, y, and z or the layer.
#define WARPSIM_SULD(form, words, place)                     \
  asm volatile("suld.b." form " " words ", [%4, " place "];" \
               : "+r"(v.x), "+r"(v.y), "+r"(v.z), "+r"(v.w)  \
               : "l"(surface), "r"(x), "r"(y), "r"(z)        \
               : "memory")
#define WARPSIM_SUST(form, words, place)                                                      \
  asm volatile("sust.b." form " [%4, " place "], " words ";"                                  \
               :                                                                              \
               : "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w), "l"(surface), "r"(x), "r"(y), "r"(z) \
               : "memory")
#define WARPSIM_BY_SIZE(access, geometry, mode, place)                 \
  if (kBytes == 1) access(geometry ".b8" mode, "{%0}", place);         \
  if (kBytes == 2) access(geometry ".b16" mode, "{%0}", place);        \
  if (kBytes == 4) access(geometry ".b32" mode, "{%0}", place);        \
  if (kBytes == 8) access(geometry ".v2.b32" mode, "{%0, %1}", place); \
  if (kBytes == 16) access(geometry ".v4.b32" mode, "{%0, %1, %2, %3}", place)
#define WARPSIM_BY_MODE(name, access, geometry, place)                                           \
  template <int kBytes>                                                                          \
  WARPSIM_INTRINSIC void name(SurfaceWords& v, cudaSurfaceObject_t surface, int x, int y, int z, \
                              cudaSurfaceBoundaryMode mode) {                                    \
    if (mode == cudaBoundaryModeZero) {                                                          \
      WARPSIM_BY_SIZE(access, geometry, ".zero", place);                                         \
    } else if (mode == cudaBoundaryModeClamp) {                                                  \
      WARPSIM_BY_SIZE(access, geometry, ".clamp", place);                                        \
    } else {                                                                                     \
      WARPSIM_BY_SIZE(access, geometry, ".trap", place);                                         \
    }                                                                                            \
  }
#define WARPSIM_SURFACE(Name, geometry, place)            \
  struct Name {                                           \
    WARPSIM_BY_MODE(load, WARPSIM_SULD, geometry, place)  \
    WARPSIM_BY_MODE(store, WARPSIM_SUST, geometry, place) \
  };
WARPSIM_SURFACE(Surface1D, "1d", "{%5}")
WARPSIM_SURFACE(Surface2D, "2d", "{%5, %6}")
WARPSIM_SURFACE(Surface3D, "3d", "{%5, %6, %7, %7}")
WARPSIM_SURFACE(Surface1DLayered, "a1d", "{%7, %5}")
WARPSIM_SURFACE(Surface2DLayered, "a2d", "{%7, %5, %6, %6}")
#undef WARPSIM_SURFACE
#undef WARPSIM_BY_MODE
#undef WARPSIM_BY_SIZE
#undef WARPSIM_SUST
#undef WARPSIM_SULD

template <class Texel>
struct SurfaceTexel {
  static constexpr int kBytes = sizeof(Texel);
  static_assert(kBytes <= 16 && (kBytes & (kBytes - 1)) == 0,
                "a surface moves 1, 2, 4, 8 or 16 bytes");

  template <class Surface>
  WARPSIM_INTRINSIC Texel read(cudaSurfaceObject_t surface, int x, int y, int z,
                               cudaSurfaceBoundaryMode mode) {
    SurfaceWords words = {};
    Surface::template load<kBytes>(words, surface, x, y, z, mode);
    Texel texel;
    __builtin_memcpy(&texel, &words, kBytes);
    return texel;
  }

  template <class Surface>
  WARPSIM_INTRINSIC void write(Texel texel, cudaSurfaceObject_t surface, int x, int y, int z,
                               cudaSurfaceBoundaryMode mode) {
    SurfaceWords words = {};
    __builtin_memcpy(&words, &texel, kBytes);
    Surface::template store<kBytes>(words, surface, x, y, z, mode);
  }
};

}  // namespace __warpsim

#define WARPSIM_SURFACE_CALLS(Shape, y, z, ...)                                                    \
  template <class Texel>                                                                           \
  WARPSIM_INTRINSIC Texel surf##Shape##read(cudaSurfaceObject_t surface, __VA_ARGS__,              \
                                            cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
    return __warpsim::SurfaceTexel<Texel>::template read<__warpsim::Surface##Shape>(surface, x, y, \
                                                                                    z, mode);      \
  }                                                                                                \
  template <class Texel>                                                                           \
  WARPSIM_INTRINSIC void surf##Shape##read(Texel* texel, cudaSurfaceObject_t surface, __VA_ARGS__, \
                                           cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {  \
    *texel = __warpsim::SurfaceTexel<Texel>::template read<__warpsim::Surface##Shape>(surface, x,  \
                                                                                      y, z, mode); \
  }                                                                                                \
  template <class Texel>                                                                           \
  WARPSIM_INTRINSIC void surf##Shape##write(Texel texel, cudaSurfaceObject_t surface, __VA_ARGS__, \
                                            cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
    __warpsim::SurfaceTexel<Texel>::template write<__warpsim::Surface##Shape>(texel, surface, x,   \
                                                                              y, z, mode);         \
  }
WARPSIM_SURFACE_CALLS(1D, 0, 0, int x)
WARPSIM_SURFACE_CALLS(2D, y, 0, int x, int y)
WARPSIM_SURFACE_CALLS(3D, y, z, int x, int y, int z)
WARPSIM_SURFACE_CALLS(1DLayered, 0, layer, int x, int layer)
WARPSIM_SURFACE_CALLS(2DLayered, y, layer, int x, int y, int layer)
#undef WARPSIM_SURFACE_CALLS
