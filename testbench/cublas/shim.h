// What the build applies to each entry point. See shims.cmake.
#pragma once

#include "cublas/routines.h"

using namespace warpsim::blas;

// As in cudart/library_calls.h, whose own includes take longer to compile than a shim does.
extern "C" [[noreturn]] void warpsim_refuse_library_call(const char* library, const char* call);

// NOLINTBEGIN(bugprone-macro-parentheses): some of the arguments are lists, or types.
#define WARPSIM_FORWARD_BLAS(name, Result, parameters, ...) \
  extern "C" [[gnu::visibility("default")]] Result name parameters { return __VA_ARGS__; }

#define WARPSIM_REFUSE_BLAS(name, library, call)          \
  extern "C" [[gnu::visibility("default")]] void name() { \
    warpsim_refuse_library_call(library, call);           \
  }
// NOLINTEND(bugprone-macro-parentheses)
