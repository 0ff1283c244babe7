// Which memory a generic pointer refers to, and its address within that memory.
#pragma once
#pragma clang system_header

#include <stddef.h>

#include "../host_defines.h"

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
