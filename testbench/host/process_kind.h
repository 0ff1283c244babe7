// What kind of program the device has been loaded into.
#pragma once

#include <dlfcn.h>

namespace warpsim {

inline bool process_is_python() { return dlsym(RTLD_DEFAULT, "Py_Initialize") != nullptr; }

/// Such a program compiles for whatever capability the device reports.
inline bool process_compiles_kernels() {
  return process_is_python() || dlsym(RTLD_DEFAULT, "nvrtcVersion") != nullptr;
}

}  // namespace warpsim
