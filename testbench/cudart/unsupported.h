#pragma once

namespace warpsim::cudart {

/// Says that a runtime call is not supported, and ends the program.
int refuse_entry_point(const char* name);

}  // namespace warpsim::cudart

/// The build applies this to every name in entry_points.txt. A real definition overrides it.
#define WARPSIM_REFUSE(name) \
  extern "C" [[gnu::weak]] int name() { return warpsim::cudart::refuse_entry_point(#name); }
