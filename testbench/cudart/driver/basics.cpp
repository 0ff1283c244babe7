#include <fmt/format.h>

#include <map>

#include "cudart/driver/driver_call.h"
#include "cudart/driver/library.h"
#include "support/error.h"

// Starting the driver, and its errors.
namespace warpsim::cudart {
namespace {

/// Null if there is no such result.
const char* name_of(CUresult result) {
#define WARPSIM_RESULT_NAME(name, code) {name, #name},
  static const std::map<CUresult, const char*> names{WARPSIM_DRIVER_RESULTS(WARPSIM_RESULT_NAME)};
#undef WARPSIM_RESULT_NAME
  return names.contains(result) ? names.at(result) : nullptr;
}

CUresult give_text(const char** place, const char* text) {
  return driver_call([&](Runtime& /*runtime*/) {
    give(place, text);
    require(text != nullptr);
  });
}

}  // namespace

extern "C" {

int cudaWarpsimRefuseDriver(const char* name) {
  return host_call([name](Runtime& runtime) {
    runtime.runner();
    throw UnsupportedError(fmt::format(
        "the program calls {} of the CUDA driver API, which is not supported; if one of its "
        "libraries has the CUDA runtime linked in, relink that with -cudart shared",
        name));
  });
}

CUresult cudaWarpsim_cuInit(unsigned flags) {
  return driver_call([&](Runtime& /*runtime*/) { require(flags == 0); });
}

CUresult cudaWarpsim_cuDriverGetVersion(int* version) {
  return driver_call([&](Runtime& /*runtime*/) { give(version, 1000 * kMajorVersion); });
}

CUresult cudaWarpsim_cuGetErrorName(CUresult result, const char** name) {
  return give_text(name, name_of(result));
}

CUresult cudaWarpsim_cuGetErrorString(CUresult result, const char** text) {
  return give_text(text, name_of(result) != nullptr
                             ? cudaGetErrorString(static_cast<cudaError_t>(result))
                             : nullptr);
}
}

}  // namespace warpsim::cudart
