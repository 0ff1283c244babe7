// Clocks, sleep, traps, and the order of dependent grids.
#pragma once
#pragma clang system_header

#include <time.h>

#include "ptx_instruction.h"

// The memory clobber keeps the accesses being timed between the two readings.
WARPSIM_INTRINSIC long long clock64() {
  long long cycles;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
  return cycles;
}
WARPSIM_INTRINSIC clock_t clock() { return clock64(); }

namespace std {
using ::clock;
}

WARPSIM_INTRINSIC void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds) : "memory");
}
WARPSIM_PTX_EFFECT(__trap, "trap")
WARPSIM_PTX_EFFECT(__brkpt, "brkpt")

WARPSIM_PTX_EFFECT(cudaGridDependencySynchronize, "griddepcontrol.wait")
WARPSIM_PTX_EFFECT(cudaTriggerProgrammaticLaunchCompletion, "griddepcontrol.launch_dependents")
