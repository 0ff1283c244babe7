// What the build applies to each line of an entry_points.txt. See scripts/cmake/shims.cmake.
#pragma once

#include "cuda/undeclared_calls.h"
#include "cudart/convention.h"

using warpsim::cudart::Api;

// The headers may have other uses for an exported name, so only the assembler is told of it.
// NOLINTBEGIN(bugprone-macro-parentheses): some of the arguments are lists, or types.
#define WARPSIM_FORWARD(name, convention, Result, target, parameters, arguments) \
  extern "C" Result warpsim_##target parameters;                                 \
  [[gnu::visibility("default")]] Result shim_##name parameters asm(#name);       \
  Result shim_##name parameters {                                                \
    warpsim::cudart::warpsim_begin_call convention;                              \
    return warpsim_##target arguments;                                           \
  }

#define WARPSIM_REFUSE(name, convention)                       \
  [[gnu::visibility("default")]] int shim_##name() asm(#name); \
  int shim_##name() {                                          \
    warpsim::cudart::warpsim_begin_call convention;            \
    return warpsim::cudart::warpsim_refuse_call(#name);        \
  }
// NOLINTEND(bugprone-macro-parentheses)
