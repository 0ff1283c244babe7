// Atomic functions at device, block and system scope. Each returns the value it replaced.
#pragma once
#pragma clang system_header

#include "../host_defines.h"
#include "../vector_types.h"

// Device scope goes through builtins, which lets clang narrow the address to shared or global.
// Its builtins for the other scopes compare unsigned values as signed, so those are written in PTX.
#define WARPSIM_SCOPED_ATOMIC(name, Value, instruction, reg)  \
  WARPSIM_INTRINSIC Value name(Value* address, Value value) { \
    Value old;                                                \
    asm volatile(instruction " %0, [%1], %2;"                 \
                 : "=" reg(old)                               \
                 : "l"(address), reg(value)                   \
                 : "memory");                                 \
    return old;                                               \
  }
#define WARPSIM_ATOMIC(name, Value, builtin, Operand, operation, reg)                            \
  WARPSIM_INTRINSIC Value name(Value* address, Value value) {                                    \
    return __builtin_bit_cast(Value, __nvvm_atom_##builtin(reinterpret_cast<Operand*>(address),  \
                                                           __builtin_bit_cast(Operand, value))); \
  }                                                                                              \
  WARPSIM_SCOPED_ATOMIC(name##_block, Value, "atom.cta." operation, reg)                         \
  WARPSIM_SCOPED_ATOMIC(name##_system, Value, "atom.sys." operation, reg)

WARPSIM_ATOMIC(atomicAdd, int, add_gen_i, int, "add.s32", "r")
WARPSIM_ATOMIC(atomicAdd, unsigned, add_gen_i, int, "add.u32", "r")
WARPSIM_ATOMIC(atomicAdd, unsigned long long, add_gen_ll, long long, "add.u64", "l")
WARPSIM_ATOMIC(atomicAdd, float, add_gen_f, float, "add.f32", "f")
WARPSIM_ATOMIC(atomicAdd, double, add_gen_d, double, "add.f64", "d")

WARPSIM_ATOMIC(atomicExch, int, xchg_gen_i, int, "exch.b32", "r")
WARPSIM_ATOMIC(atomicExch, unsigned, xchg_gen_i, int, "exch.b32", "r")
WARPSIM_ATOMIC(atomicExch, unsigned long long, xchg_gen_ll, long long, "exch.b64", "l")
WARPSIM_ATOMIC(atomicExch, float, xchg_gen_i, int, "exch.b32", "f")

WARPSIM_ATOMIC(atomicInc, unsigned, inc_gen_ui, unsigned, "inc.u32", "r")
WARPSIM_ATOMIC(atomicDec, unsigned, dec_gen_ui, unsigned, "dec.u32", "r")

#define WARPSIM_ORDERING_ATOMIC(name, op)                                  \
  WARPSIM_ATOMIC(name, int, op##_gen_i, int, #op ".s32", "r")              \
  WARPSIM_ATOMIC(name, unsigned, op##_gen_ui, unsigned, #op ".u32", "r")   \
  WARPSIM_ATOMIC(name, long long, op##_gen_ll, long long, #op ".s64", "l") \
  WARPSIM_ATOMIC(name, unsigned long long, op##_gen_ull, unsigned long long, #op ".u64", "l")
WARPSIM_ORDERING_ATOMIC(atomicMin, min)
WARPSIM_ORDERING_ATOMIC(atomicMax, max)

#define WARPSIM_BITWISE_ATOMIC(name, op)                                   \
  WARPSIM_ATOMIC(name, int, op##_gen_i, int, #op ".b32", "r")              \
  WARPSIM_ATOMIC(name, unsigned, op##_gen_i, int, #op ".b32", "r")         \
  WARPSIM_ATOMIC(name, long long, op##_gen_ll, long long, #op ".b64", "l") \
  WARPSIM_ATOMIC(name, unsigned long long, op##_gen_ll, long long, #op ".b64", "l")
WARPSIM_BITWISE_ATOMIC(atomicAnd, and)
WARPSIM_BITWISE_ATOMIC(atomicOr, or)
WARPSIM_BITWISE_ATOMIC(atomicXor, xor)

#define WARPSIM_ATOMIC_SUB(scope)                                                  \
  WARPSIM_INTRINSIC int atomicSub##scope(int* address, int value) {                \
    return atomicAdd##scope(address, int(0u - value));                             \
  }                                                                                \
  WARPSIM_INTRINSIC unsigned atomicSub##scope(unsigned* address, unsigned value) { \
    return atomicAdd##scope(address, 0u - value);                                  \
  }
WARPSIM_ATOMIC_SUB()
WARPSIM_ATOMIC_SUB(_block)
WARPSIM_ATOMIC_SUB(_system)

#define WARPSIM_PTX_CAS(name, Value, instruction, reg)                        \
  WARPSIM_INTRINSIC Value name(Value* address, Value expected, Value value) { \
    Value old;                                                                \
    asm volatile(instruction " %0, [%1], %2, %3;"                             \
                 : "=" reg(old)                                               \
                 : "l"(address), reg(expected), reg(value)                    \
                 : "memory");                                                 \
    return old;                                                               \
  }
#define WARPSIM_CAS(Value, builtin, Operand, type, reg)                                 \
  WARPSIM_INTRINSIC Value atomicCAS(Value* address, Value expected, Value value) {      \
    return __nvvm_atom_##builtin(reinterpret_cast<Operand*>(address), expected, value); \
  }                                                                                     \
  WARPSIM_PTX_CAS(atomicCAS_block, Value, "atom.cta.cas." type, reg)                    \
  WARPSIM_PTX_CAS(atomicCAS_system, Value, "atom.sys.cas." type, reg)
WARPSIM_CAS(int, cas_gen_i, int, "b32", "r")
WARPSIM_CAS(unsigned, cas_gen_i, int, "b32", "r")
WARPSIM_CAS(unsigned long long, cas_gen_ll, long long, "b64", "l")
WARPSIM_PTX_CAS(atomicCAS, unsigned short, "atom.cas.b16", "h")

// Only in global memory, and each element by itself.
#define WARPSIM_VECTOR_ADD(name, instruction)                                    \
  template <class = void>                                                        \
  WARPSIM_INTRINSIC float2 name(float2* address, float2 value) {                 \
    asm volatile(instruction ".v2.f32 {%0, %1}, [%2], {%0, %1};"                 \
                 : "+f"(value.x), "+f"(value.y)                                  \
                 : "l"(address)                                                  \
                 : "memory");                                                    \
    return value;                                                                \
  }                                                                              \
  template <class = void>                                                        \
  WARPSIM_INTRINSIC float4 name(float4* address, float4 value) {                 \
    asm volatile(instruction ".v4.f32 {%0, %1, %2, %3}, [%4], {%0, %1, %2, %3};" \
                 : "+f"(value.x), "+f"(value.y), "+f"(value.z), "+f"(value.w)    \
                 : "l"(address)                                                  \
                 : "memory");                                                    \
    return value;                                                                \
  }
WARPSIM_VECTOR_ADD(atomicAdd, "atom.add")
WARPSIM_VECTOR_ADD(atomicAdd_block, "atom.cta.add")
WARPSIM_VECTOR_ADD(atomicAdd_system, "atom.sys.add")
#undef WARPSIM_VECTOR_ADD

namespace __warpsim {

template <class Value>
inline constexpr bool kHas128Bits = sizeof(Value) == 16 && alignof(Value) >= 16 &&
                                    __is_trivially_copyable(Value);

/// Has a type only for values that the atomics of 128 bits take.
template <class Value, bool = kHas128Bits<Value>>
struct Of128Bits {};
template <class Value>
struct Of128Bits<Value, true> {
  using Type = Value;
};

}  // namespace __warpsim

// clang has no constraint for a register of 128 bits.
#define WARPSIM_WIDE_ATOMIC(instruction, first, second)                                      \
  auto a = __builtin_bit_cast(ulonglong2, first);                                            \
  const auto b = __builtin_bit_cast(ulonglong2, second);                                     \
  asm volatile("{ .reg .b128 a, b; mov.b128 a, {%0, %1}; mov.b128 b, {%3, %4}; " instruction \
               "; mov.b128 {%0, %1}, a; }"                                                   \
               : "+l"(a.x), "+l"(a.y)                                                        \
               : "l"(address), "l"(b.x), "l"(b.y)                                            \
               : "memory");                                                                  \
  return __builtin_bit_cast(Value, a)
#define WARPSIM_WIDE_ATOMICS(suffix, scope)                                                        \
  template <class Value>                                                                           \
  WARPSIM_INTRINSIC typename __warpsim::Of128Bits<Value>::Type atomicCAS##suffix(                  \
      Value* address, Value expected, Value value) {                                               \
    WARPSIM_WIDE_ATOMIC("atom" scope ".cas.b128 a, [%2], a, b", expected, value);                  \
  }                                                                                                \
  template <class Value>                                                                           \
  WARPSIM_INTRINSIC                                                                                \
      typename __warpsim::Of128Bits<Value>::Type atomicExch##suffix(Value* address, Value value) { \
    WARPSIM_WIDE_ATOMIC("atom" scope ".exch.b128 a, [%2], b", value, value);                       \
  }
WARPSIM_WIDE_ATOMICS(, "")
WARPSIM_WIDE_ATOMICS(_block, ".cta")
WARPSIM_WIDE_ATOMICS(_system, ".sys")

#undef WARPSIM_WIDE_ATOMICS
#undef WARPSIM_WIDE_ATOMIC
#undef WARPSIM_CAS
#undef WARPSIM_PTX_CAS
#undef WARPSIM_ATOMIC_SUB
#undef WARPSIM_BITWISE_ATOMIC
#undef WARPSIM_ORDERING_ATOMIC
#undef WARPSIM_ATOMIC
#undef WARPSIM_SCOPED_ATOMIC
