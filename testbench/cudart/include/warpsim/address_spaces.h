// Which memory a generic pointer refers to, and its address within that memory.
#pragma once
#pragma clang system_header

#include <stddef.h>

#include "ptx_instruction.h"

#define WARPSIM_ADDRESS_SPACE(test, name, ptx_name, llvm_number)                     \
  WARPSIM_INTRINSIC unsigned test(const void* pointer) {                             \
    return __nvvm_isspacep_##ptx_name(pointer);                                      \
  }                                                                                  \
  WARPSIM_INTRINSIC size_t __cvta_generic_to_##name(const void* pointer) {           \
    return (size_t)(const __attribute__((address_space(llvm_number))) void*)pointer; \
  }                                                                                  \
  WARPSIM_INTRINSIC void* __cvta_##name##_to_generic(size_t address) {               \
    return (void*)(__attribute__((address_space(llvm_number))) void*)address;        \
  }
WARPSIM_ADDRESS_SPACE(__isGlobal, global, global, 1)
WARPSIM_ADDRESS_SPACE(__isShared, shared, shared, 3)
WARPSIM_ADDRESS_SPACE(__isConstant, constant, const, 4)
WARPSIM_ADDRESS_SPACE(__isLocal, local, local, 5)
#undef WARPSIM_ADDRESS_SPACE

WARPSIM_INTRINSIC unsigned __isGridConstant(const void* pointer) {
  unsigned inside;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(inside)
      : "l"(pointer));
  return inside;
}
WARPSIM_PTX_UNARY(size_t, __cvta_generic_to_grid_constant, const void*, "cvta.to.param.u64", "l",
                  "l")
WARPSIM_PTX_UNARY(void*, __cvta_grid_constant_to_generic, size_t, "cvta.param.u64", "l", "l")
