// Fetches from texture objects. The handle is a cudaTextureObject_t.
#pragma once
#pragma clang system_header

#include "../vector_functions.h"

namespace __warpsim {

// tex always returns four 32-bit channels, as float, signed or unsigned.
#define WARPSIM_TEX(Channels, name, form, operands, reg, parameters, ...)        \
  WARPSIM_INTRINSIC Channels name parameters {                                   \
    Channels texel;                                                              \
    asm(form " {%0, %1, %2, %3}, [%4, {" operands "}];"                          \
        : "=" reg(texel.x), "=" reg(texel.y), "=" reg(texel.z), "=" reg(texel.w) \
        : "l"(texture), __VA_ARGS__);                                            \
    return texel;                                                                \
  }
#define WARPSIM_GATHER(Channels, channel, type, reg)                                             \
  WARPSIM_TEX(Channels, gather_##channel, "tld4." #channel ".2d.v4." type ".f32", "%5, %6", reg, \
              (Handle texture, float x, float y), "f"(x), "f"(y))
#define WARPSIM_SAMPLER(Name, Channels, type, reg)                                                \
  struct Name {                                                                                   \
    using Handle = unsigned long long;                                                            \
    WARPSIM_TEX(Channels, fetch, "tex.1d.v4." type ".s32", "%5", reg, (Handle texture, int x),    \
                "r"(x))                                                                           \
    WARPSIM_TEX(Channels, sample, "tex.1d.v4." type ".f32", "%5", reg, (Handle texture, float x), \
                "f"(x))                                                                           \
    WARPSIM_TEX(Channels, sample, "tex.2d.v4." type ".f32", "%5, %6", reg,                        \
                (Handle texture, float x, float y), "f"(x), "f"(y))                               \
    WARPSIM_TEX(Channels, sample, "tex.3d.v4." type ".f32", "%5, %6, %7, %7", reg,                \
                (Handle texture, float x, float y, float z), "f"(x), "f"(y), "f"(z))              \
    WARPSIM_TEX(Channels, sample_layer, "tex.a1d.v4." type ".f32", "%5, %6", reg,                 \
                (Handle texture, int layer, float x), "r"(layer), "f"(x))                         \
    WARPSIM_TEX(Channels, sample_layer, "tex.a2d.v4." type ".f32", "%5, %6, %7, %7", reg,         \
                (Handle texture, int layer, float x, float y), "r"(layer), "f"(x), "f"(y))        \
    WARPSIM_GATHER(Channels, r, type, reg)                                                        \
    WARPSIM_GATHER(Channels, g, type, reg)                                                        \
    WARPSIM_GATHER(Channels, b, type, reg)                                                        \
    WARPSIM_GATHER(Channels, a, type, reg)                                                        \
  };
WARPSIM_SAMPLER(FloatSampler, float4, "f32", "f")
WARPSIM_SAMPLER(SignedSampler, int4, "s32", "r")
WARPSIM_SAMPLER(UnsignedSampler, uint4, "u32", "r")
#undef WARPSIM_SAMPLER
#undef WARPSIM_GATHER
#undef WARPSIM_TEX

/// Which sampler reads a texel type, and how its four channels narrow to that type.
template <class Texel>
struct TexelFormat {
  static_assert(sizeof(Texel) == 0, "a texel has 1, 2 or 4 channels of char, short, int or float");
};

#define WARPSIM_TEXEL(Texel, Sampler, ...)         \
  template <>                                      \
  struct TexelFormat<Texel> : Sampler {            \
    template <class Channels>                      \
    WARPSIM_INTRINSIC Texel narrow(Channels all) { \
      return __VA_ARGS__;                          \
    }                                              \
  };
#define WARPSIM_TEXELS(Element, name, Sampler)                  \
  WARPSIM_TEXEL(Element, Sampler, all.x)                        \
  WARPSIM_TEXEL(name##1, Sampler, make_##name##1(all.x))        \
  WARPSIM_TEXEL(name##2, Sampler, make_##name##2(all.x, all.y)) \
  WARPSIM_TEXEL(name##4, Sampler, make_##name##4(all.x, all.y, all.z, all.w))
WARPSIM_TEXEL(char, SignedSampler, all.x)
WARPSIM_TEXELS(signed char, char, SignedSampler)
WARPSIM_TEXELS(short, short, SignedSampler)
WARPSIM_TEXELS(int, int, SignedSampler)
WARPSIM_TEXELS(unsigned char, uchar, UnsignedSampler)
WARPSIM_TEXELS(unsigned short, ushort, UnsignedSampler)
WARPSIM_TEXELS(unsigned, uint, UnsignedSampler)
WARPSIM_TEXELS(float, float, FloatSampler)
#undef WARPSIM_TEXELS
#undef WARPSIM_TEXEL

}  // namespace __warpsim

template <class Texel>
WARPSIM_INTRINSIC Texel tex1Dfetch(unsigned long long texture, int x) {
  using Format = __warpsim::TexelFormat<Texel>;
  return Format::narrow(Format::fetch(texture, x));
}

template <class Texel>
WARPSIM_INTRINSIC Texel tex1D(unsigned long long texture, float x) {
  using Format = __warpsim::TexelFormat<Texel>;
  return Format::narrow(Format::sample(texture, x));
}

template <class Texel>
WARPSIM_INTRINSIC Texel tex2D(unsigned long long texture, float x, float y) {
  using Format = __warpsim::TexelFormat<Texel>;
  return Format::narrow(Format::sample(texture, x, y));
}

template <class Texel>
WARPSIM_INTRINSIC Texel tex3D(unsigned long long texture, float x, float y, float z) {
  using Format = __warpsim::TexelFormat<Texel>;
  return Format::narrow(Format::sample(texture, x, y, z));
}

template <class Texel>
WARPSIM_INTRINSIC Texel tex1DLayered(unsigned long long texture, float x, int layer) {
  using Format = __warpsim::TexelFormat<Texel>;
  return Format::narrow(Format::sample_layer(texture, layer, x));
}

template <class Texel>
WARPSIM_INTRINSIC Texel tex2DLayered(unsigned long long texture, float x, float y, int layer) {
  using Format = __warpsim::TexelFormat<Texel>;
  return Format::narrow(Format::sample_layer(texture, layer, x, y));
}

/// `Four` is a vector that holds one channel of four texels.
template <class Four>
WARPSIM_INTRINSIC Four tex2Dgather(unsigned long long texture, float x, float y, int channel = 0) {
  using Format = __warpsim::TexelFormat<Four>;
  return Format::narrow(channel == 1   ? Format::gather_g(texture, x, y)
                        : channel == 2 ? Format::gather_b(texture, x, y)
                        : channel == 3 ? Format::gather_a(texture, x, y)
                                       : Format::gather_r(texture, x, y));
}

template <class Texel>
WARPSIM_INTRINSIC void tex1Dfetch(Texel* texel, unsigned long long texture, int x) {
  *texel = tex1Dfetch<Texel>(texture, x);
}

template <class Texel>
WARPSIM_INTRINSIC void tex1D(Texel* texel, unsigned long long texture, float x) {
  *texel = tex1D<Texel>(texture, x);
}

template <class Texel>
WARPSIM_INTRINSIC void tex2D(Texel* texel, unsigned long long texture, float x, float y) {
  *texel = tex2D<Texel>(texture, x, y);
}

template <class Texel>
WARPSIM_INTRINSIC void tex3D(Texel* texel, unsigned long long texture, float x, float y, float z) {
  *texel = tex3D<Texel>(texture, x, y, z);
}

template <class Texel>
WARPSIM_INTRINSIC void tex1DLayered(Texel* texel, unsigned long long texture, float x, int layer) {
  *texel = tex1DLayered<Texel>(texture, x, layer);
}

template <class Texel>
WARPSIM_INTRINSIC void tex2DLayered(Texel* texel, unsigned long long texture, float x, float y,
                                    int layer) {
  *texel = tex2DLayered<Texel>(texture, x, y, layer);
}

template <class Four>
WARPSIM_INTRINSIC void tex2Dgather(Four* four, unsigned long long texture, float x, float y,
                                   int channel = 0) {
  *four = tex2Dgather<Four>(texture, x, y, channel);
}
