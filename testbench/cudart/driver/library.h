#pragma once

#include <warpsim/driver_calls.h>

// Our libcuda.so.1 has no code of its own. Each of its functions goes to the runtime's library,
// either to be refused or to the function of the same name after "cudaWarpsim_".
namespace warpsim::cudart {

/// Says that a driver call is not supported, and ends the program. So a part of the program that
/// warpsim has not taken over cannot go unnoticed, or reach a real GPU.
extern "C" int cudaWarpsimRefuseDriver(const char* name);

}  // namespace warpsim::cudart

/// The build applies this to each call that driver_calls.h declares, and to its per-thread twin.
#define WARPSIM_FORWARD_DRIVER(name, suffix, parameters, arguments) \
  extern "C" decltype(name) cudaWarpsim_##name##suffix;             \
  extern "C" CUresult name##suffix parameters { return cudaWarpsim_##name##suffix arguments; }

/// And this to every other name in entry_points.txt.
#define WARPSIM_REFUSE_DRIVER(name) \
  extern "C" int name() { return warpsim::cudart::cudaWarpsimRefuseDriver(#name); }
