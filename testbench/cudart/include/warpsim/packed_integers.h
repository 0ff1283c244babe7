// Arithmetic on the two halves or four bytes of a word: __vadd2, __vminu4 and their kin.
#pragma once
#pragma clang system_header

#include "../host_defines.h"

namespace __warpsim {

/// Gives `operation` each pair of parts as ints, and packs the low bits of its results.
template <class Part, class Operation>
WARPSIM_INTRINSIC unsigned on_parts(unsigned a, unsigned b, Operation operation) {
  constexpr int kBits = 8 * sizeof(Part);
  unsigned packed = 0;
#pragma unroll
  for (int at = 0; at < 32; at += kBits)
    packed |= (operation(Part(a >> at), Part(b >> at)) & ((1u << kBits) - 1)) << at;
  return packed;
}

template <class Part>
WARPSIM_INTRINSIC int saturated(int value) {
  constexpr int kCount = 1 << 8 * sizeof(Part);
  constexpr int kLeast = Part(-1) < 0 ? -kCount / 2 : 0;
  return value < kLeast ? kLeast : value >= kLeast + kCount ? kLeast + kCount - 1 : value;
}

WARPSIM_INTRINSIC unsigned sum_of_parts2(unsigned word) { return (word >> 16) + (word & 0xffff); }
WARPSIM_INTRINSIC unsigned sum_of_parts4(unsigned word) {
  return sum_of_parts2((word >> 8 & 0xff00ff) + (word & 0xff00ff));
}

}  // namespace __warpsim

// As templates, those that a program does not call cost it no time to compile.
#define WARPSIM_ON_DEMAND \
  template <class = void> \
  WARPSIM_INTRINSIC

// `result` is in terms of the parts x and y, and of their type.
#define WARPSIM_PACKED_AS(Type, name, result)                                         \
  WARPSIM_ON_DEMAND unsigned name(unsigned a, unsigned b) {                           \
    using Part = Type;                                                                \
    return __warpsim::on_parts<Part>(a, b, [](int x, int y) { return int(result); }); \
  }
#define WARPSIM_PACKED(sign, name, result)       \
  WARPSIM_PACKED_AS(sign short, name##2, result) \
  WARPSIM_PACKED_AS(sign char, name##4, result)
#define WARPSIM_PACKED_BOTH(name, result) \
  WARPSIM_PACKED(signed, name##s, result) WARPSIM_PACKED(unsigned, name##u, result)
#define WARPSIM_PACKED_ORDER(name, relation)      \
  WARPSIM_PACKED_BOTH(__vset##name, x relation y) \
  WARPSIM_PACKED_BOTH(__vcmp##name, -(x relation y))

WARPSIM_PACKED(unsigned, __vadd, x + y)
WARPSIM_PACKED(unsigned, __vsub, x - y)
WARPSIM_PACKED(signed, __vaddss, __warpsim::saturated<Part>(x + y))
WARPSIM_PACKED(signed, __vsubss, __warpsim::saturated<Part>(x - y))
WARPSIM_PACKED(unsigned, __vaddus, __warpsim::saturated<Part>(x + y))
WARPSIM_PACKED(unsigned, __vsubus, __warpsim::saturated<Part>(x - y))
WARPSIM_PACKED(unsigned, __vhaddu, (x + y) >> 1)
WARPSIM_PACKED_BOTH(__vavg, (x + y + (x + y >= 0)) >> 1)
WARPSIM_PACKED_BOTH(__vabsdiff, x > y ? x - y : y - x)
WARPSIM_PACKED_BOTH(__vmax, x > y ? x : y)
WARPSIM_PACKED_BOTH(__vmin, x > y ? y : x)
WARPSIM_PACKED(unsigned, __vseteq, x == y)
WARPSIM_PACKED(unsigned, __vsetne, x != y)
WARPSIM_PACKED(unsigned, __vcmpeq, -(x == y))
WARPSIM_PACKED(unsigned, __vcmpne, -(x != y))
WARPSIM_PACKED_ORDER(lt, <)
WARPSIM_PACKED_ORDER(le, <=)
WARPSIM_PACKED_ORDER(gt, >)
WARPSIM_PACKED_ORDER(ge, >=)

#define WARPSIM_PACKED_DERIVED(parts)                                                       \
  WARPSIM_ON_DEMAND unsigned __vneg##parts(unsigned a) { return __vsub##parts(0, a); }      \
  WARPSIM_ON_DEMAND unsigned __vnegss##parts(unsigned a) { return __vsubss##parts(0, a); }  \
  WARPSIM_ON_DEMAND unsigned __vabs##parts(unsigned a) { return __vabsdiffs##parts(a, 0); } \
  WARPSIM_ON_DEMAND unsigned __vabsss##parts(unsigned a) {                                  \
    return __vmaxs##parts(a, __vnegss##parts(a));                                           \
  }                                                                                         \
  WARPSIM_ON_DEMAND unsigned __vsads##parts(unsigned a, unsigned b) {                       \
    return __warpsim::sum_of_parts##parts(__vabsdiffs##parts(a, b));                        \
  }                                                                                         \
  WARPSIM_ON_DEMAND unsigned __vsadu##parts(unsigned a, unsigned b) {                       \
    return __warpsim::sum_of_parts##parts(__vabsdiffu##parts(a, b));                        \
  }
WARPSIM_PACKED_DERIVED(2)
WARPSIM_PACKED_DERIVED(4)

#undef WARPSIM_PACKED_DERIVED
#undef WARPSIM_PACKED_ORDER
#undef WARPSIM_PACKED_BOTH
#undef WARPSIM_PACKED
#undef WARPSIM_PACKED_AS
#undef WARPSIM_ON_DEMAND
