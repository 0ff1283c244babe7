#pragma once

namespace warpsim::cudart {

/// Says that a runtime call is not supported, and ends the program.
int refuse_entry_point(const char* name);
/// The same for the driver. Our libcuda.so.1 has nothing but calls of this, so that a part of the
/// program that warpsim has not taken over cannot go unnoticed, or reach a real GPU.
extern "C" int cudaWarpsimRefuseDriver(const char* name);

}  // namespace warpsim::cudart

/// The build applies this to every name in entry_points.txt. A real definition overrides it.
#define WARPSIM_REFUSE(name) \
  extern "C" [[gnu::weak]] int name() { return warpsim::cudart::refuse_entry_point(#name); }

/// And this to every name in driver/entry_points.txt.
#define WARPSIM_REFUSE_DRIVER(name) \
  extern "C" int name() { return warpsim::cudart::cudaWarpsimRefuseDriver(#name); }
