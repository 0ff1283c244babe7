#include <algorithm>
#include <array>
#include <utility>

#include "cudart/runtime.h"

#undef cudaRuntimeGetVersion

namespace warpsim::cudart {
namespace {

struct ErrorText {
  cudaError_t code;
  const char* name;
  const char* text;
};

#define WARPSIM_ERROR_TEXT(name, code, text) ErrorText{name, #name, text},
constexpr std::array kErrorTexts{WARPSIM_ERROR_CODES(WARPSIM_ERROR_TEXT)};

ErrorText text_of(cudaError_t code) {
  const auto* found = std::find_if(kErrorTexts.begin(), kErrorTexts.end(),
                                   [code](const ErrorText& entry) { return entry.code == code; });
  return found != kErrorTexts.end()
             ? *found
             : ErrorText{code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).text; }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return host_call([&](Runtime& /*runtime*/) {
    give(version, convention().api == Api::kRuntime12 ? 12000 : 13000);
  });
}

cudaError_t cudaRuntimeGetVersion_v12(int* version) {
  return host_call([&](Runtime& /*runtime*/) { give(version, CUDART_VERSION); });
}
}

}  // namespace warpsim::cudart
