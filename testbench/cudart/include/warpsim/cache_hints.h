// Global loads and stores that name a cache policy (__ldg, __ldcg, __stwt, ...).
#pragma once
#pragma clang system_header

#include <stddef.h>

#include "address_spaces.h"

namespace __warpsim {

typedef unsigned TwoWords __attribute__((ext_vector_type(2)));
typedef unsigned FourWords __attribute__((ext_vector_type(4)));

/// What one access moves, by its size in bytes.
template <size_t kBytes>
struct AccessUnit;
template <>
struct AccessUnit<1> {
  using Type = unsigned char;
};
template <>
struct AccessUnit<2> {
  using Type = unsigned short;
};
template <>
struct AccessUnit<4> {
  using Type = unsigned;
};
template <>
struct AccessUnit<8> {
  using Type = TwoWords;
};
template <>
struct AccessUnit<16> {
  using Type = FourWords;
};

/// A value as a run of the widest accesses that its alignment allows.
template <class Value>
struct Accesses {
  using Unit = typename AccessUnit<(alignof(Value) < 16 ? alignof(Value) : 16)>::Type;
  Unit units[sizeof(Value) / sizeof(Unit)];
};

/// Keeps a parameter out of deduction, so that its argument converts.
template <class Value>
struct Identity {
  using Type = Value;
};

template <class Policy, class Value>
WARPSIM_INTRINSIC Value load_with(const Value* address) {
  Accesses<Value> loaded;
  auto* from = reinterpret_cast<const typename Accesses<Value>::Unit*>(address);
#pragma unroll
  for (auto& unit : loaded.units) unit = Policy::load(from++);
  return __builtin_bit_cast(Value, loaded);
}

template <class Policy, class Value>
WARPSIM_INTRINSIC void store_with(Value* address, Value value) {
  const auto stored = __builtin_bit_cast(Accesses<Value>, value);
  auto* to = reinterpret_cast<typename Accesses<Value>::Unit*>(address);
#pragma unroll
  for (auto unit : stored.units) Policy::store(to++, unit);
}

// Builtins rather than PTX, so that clang may move and merge these loads like ordinary ones.
struct ReadOnlyPolicy {
  WARPSIM_INTRINSIC unsigned char load(const unsigned char* from) { return __nvvm_ldg_uc(from); }
  WARPSIM_INTRINSIC unsigned short load(const unsigned short* from) { return __nvvm_ldg_us(from); }
  WARPSIM_INTRINSIC unsigned load(const unsigned* from) { return __nvvm_ldg_ui(from); }
  WARPSIM_INTRINSIC TwoWords load(const TwoWords* from) { return __nvvm_ldg_ui2(from); }
  WARPSIM_INTRINSIC FourWords load(const FourWords* from) { return __nvvm_ldg_ui4(from); }
};

}  // namespace __warpsim

template <class Value>
WARPSIM_INTRINSIC Value __ldg(const Value* address) {
  return __warpsim::load_with<__warpsim::ReadOnlyPolicy>(address);
}

#define WARPSIM_LOAD_UNIT(Unit, Register, text, ...)                                 \
  WARPSIM_INTRINSIC Unit load(const Unit* from) {                                    \
    Register unit;                                                                   \
    asm volatile(text:__VA_ARGS__ : "l"(__cvta_generic_to_global(from)) : "memory"); \
    return unit;                                                                     \
  }
#define WARPSIM_HINTED_LOAD(hint)                                                                 \
  namespace __warpsim {                                                                           \
  struct LoadPolicy_##hint {                                                                      \
    WARPSIM_LOAD_UNIT(unsigned char, unsigned, "ld.global." #hint ".u8 %0, [%1];", "=r"(unit))    \
    WARPSIM_LOAD_UNIT(unsigned short, unsigned short, "ld.global." #hint ".u16 %0, [%1];",        \
                      "=h"(unit))                                                                 \
    WARPSIM_LOAD_UNIT(unsigned, unsigned, "ld.global." #hint ".u32 %0, [%1];", "=r"(unit))        \
    WARPSIM_LOAD_UNIT(TwoWords, TwoWords, "ld.global." #hint ".v2.u32 {%0, %1}, [%2];",           \
                      "=r"(unit.x), "=r"(unit.y))                                                 \
    WARPSIM_LOAD_UNIT(FourWords, FourWords, "ld.global." #hint ".v4.u32 {%0, %1, %2, %3}, [%4];", \
                      "=r"(unit.x), "=r"(unit.y), "=r"(unit.z), "=r"(unit.w))                     \
  };                                                                                              \
  }                                                                                               \
  template <class Value>                                                                          \
  WARPSIM_INTRINSIC Value __ld##hint(const Value* address) {                                      \
    return __warpsim::load_with<__warpsim::LoadPolicy_##hint>(address);                           \
  }
WARPSIM_HINTED_LOAD(ca)
WARPSIM_HINTED_LOAD(cg)
WARPSIM_HINTED_LOAD(cs)
WARPSIM_HINTED_LOAD(lu)
WARPSIM_HINTED_LOAD(cv)
#undef WARPSIM_HINTED_LOAD
#undef WARPSIM_LOAD_UNIT

#define WARPSIM_STORE_UNIT(Unit, text, ...)                                           \
  WARPSIM_INTRINSIC void store(Unit* to, Unit unit) {                                 \
    asm volatile(text : : "l"(__cvta_generic_to_global(to)), __VA_ARGS__ : "memory"); \
  }
#define WARPSIM_HINTED_STORE(hint)                                                             \
  namespace __warpsim {                                                                        \
  struct StorePolicy_##hint {                                                                  \
    WARPSIM_STORE_UNIT(unsigned char, "st.global." #hint ".u8 [%0], %1;", "r"(unsigned(unit))) \
    WARPSIM_STORE_UNIT(unsigned short, "st.global." #hint ".u16 [%0], %1;", "h"(unit))         \
    WARPSIM_STORE_UNIT(unsigned, "st.global." #hint ".u32 [%0], %1;", "r"(unit))               \
    WARPSIM_STORE_UNIT(TwoWords, "st.global." #hint ".v2.u32 [%0], {%1, %2};", "r"(unit.x),    \
                       "r"(unit.y))                                                            \
    WARPSIM_STORE_UNIT(FourWords, "st.global." #hint ".v4.u32 [%0], {%1, %2, %3, %4};",        \
                       "r"(unit.x), "r"(unit.y), "r"(unit.z), "r"(unit.w))                     \
  };                                                                                           \
  }                                                                                            \
  template <class Value>                                                                       \
  WARPSIM_INTRINSIC void __st##hint(Value* address,                                            \
                                    typename __warpsim::Identity<Value>::Type value) {         \
    __warpsim::store_with<__warpsim::StorePolicy_##hint>(address, value);                      \
  }
WARPSIM_HINTED_STORE(wb)
WARPSIM_HINTED_STORE(cg)
WARPSIM_HINTED_STORE(cs)
WARPSIM_HINTED_STORE(wt)
#undef WARPSIM_HINTED_STORE
#undef WARPSIM_STORE_UNIT
