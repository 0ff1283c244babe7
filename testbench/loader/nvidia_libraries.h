#pragma once

#include <array>
#include <cstring>

// NVIDIA's compiled libraries of which warpsim has none of its own. They may be loaded, and their
// calls are refused. testbench/redirect uses this too, so it needs no C++ library.
namespace warpsim {

struct NvidiaLibrary {
  const char* name;
  /// How the names of its files start, and those of its calls.
  const char* file_prefix;
  const char* call_prefix;

  [[nodiscard]] bool has_call(const char* symbol) const {
    return std::strncmp(symbol, call_prefix, std::strlen(call_prefix)) == 0;
  }
};

inline constexpr std::array kNvidiaLibraries{NvidiaLibrary{"cuDNN", "libcudnn", "cudnn"},
                                             NvidiaLibrary{"cuFFT", "libcufftw", "fftw"},
                                             NvidiaLibrary{"cuFFT", "libcufft", "cufft"},
                                             NvidiaLibrary{"cuRAND", "libcurand", "curand"},
                                             NvidiaLibrary{"cuSOLVER", "libcusolver", "cusolver"},
                                             NvidiaLibrary{"cuSPARSE", "libcusparse", "cusparse"},
                                             NvidiaLibrary{"NCCL", "libnccl", "nccl"},
                                             NvidiaLibrary{"NPP", "libnpp", "npp"}};

/// Null for any other.
inline const NvidiaLibrary* nvidia_library(const char* soname) {
  for (const NvidiaLibrary& library : kNvidiaLibraries) {
    if (std::strncmp(soname, library.file_prefix, std::strlen(library.file_prefix)) == 0)
      return &library;
  }
  return nullptr;
}

}  // namespace warpsim
