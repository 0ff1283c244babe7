// What the library says of itself and its statuses.
#include <array>

#include "cublas/checks.h"

namespace warpsim::blas {
namespace {

struct StatusWords {
  cublasStatus_t status;
  const char* name;
  const char* text;
};

#define WARPSIM_STATUS(name, text) \
  StatusWords { CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text }
constexpr std::array kStatuses{
    WARPSIM_STATUS(SUCCESS, "success"),
    WARPSIM_STATUS(NOT_INITIALIZED, "the handle is not valid, or could not be made"),
    WARPSIM_STATUS(ALLOC_FAILED, "out of memory"),
    WARPSIM_STATUS(INVALID_VALUE, "an argument is not valid"),
    WARPSIM_STATUS(ARCH_MISMATCH, "the device lacks what the call needs"),
    WARPSIM_STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
    WARPSIM_STATUS(EXECUTION_FAILED, "the work could not be run"),
    WARPSIM_STATUS(INTERNAL_ERROR, "an error inside the library"),
    WARPSIM_STATUS(NOT_SUPPORTED, "these arguments are not supported"),
    WARPSIM_STATUS(LICENSE_ERROR, "a licence is missing")};
#undef WARPSIM_STATUS

StatusWords words_for(cublasStatus_t status) {
  for (const StatusWords& words : kStatuses) {
    if (words.status == status) return words;
  }
  return {status, "unknown status", "unknown status"};
}

}  // namespace

size_t version(const Call& call) { return static_cast<size_t>(call.major_version) * 10000; }

size_t runtime_version(const Call& call) { return static_cast<size_t>(call.major_version) * 1000; }

cublasStatus_t get_property(const Call& call, libraryPropertyType property, int* value) {
  return checked(call, [&] {
    require_up_to("property", property, PATCH_LEVEL);
    give(value, property == MAJOR_VERSION ? call.major_version : 0);
  });
}

const char* status_name(const Call& /*call*/, cublasStatus_t status) {
  return words_for(status).name;
}

const char* status_text(const Call& /*call*/, cublasStatus_t status) {
  return words_for(status).text;
}

}  // namespace warpsim::blas
