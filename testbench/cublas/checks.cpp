#include "cublas/checks.h"

#include <fmt/core.h>

#include <new>

#include "cudart/library_calls.h"

namespace warpsim::blas {
namespace {

char letter_among(const char* name, int value, std::string_view letters) {
  require_up_to(name, value, static_cast<int>(letters.size()) - 1);
  return letters[static_cast<size_t>(value)];
}

}  // namespace

cublasStatus_t report_failure(const Call& call) {
  try {
    throw;
  } catch (const Failure& failure) {
    if (!failure.reason.empty())
      cudart::warpsim_report_library_error(call.name, failure.reason.c_str());
    return failure.status;
  } catch (const std::bad_alloc&) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  }
}

void require(bool condition, const char* reason, cublasStatus_t status) {
  if (!condition) throw Failure{status, reason};
}

void require_at_least(const char* name, int value, int least, cublasStatus_t status) {
  if (value < least)
    throw Failure{status, fmt::format("{} is {}, but must be at least {}", name, value, least)};
}

void require_pointer(const char* name, const void* pointer) {
  if (pointer == nullptr)
    throw Failure{CUBLAS_STATUS_INVALID_VALUE, fmt::format("the pointer to {} is null", name)};
}

void require_up_to(const char* name, int value, int last) {
  if (value < 0 || value > last)
    throw Failure{CUBLAS_STATUS_INVALID_VALUE, fmt::format("{} is not a valid {}", value, name)};
}

char letter_of(cublasOperation_t op) { return letter_among("operation", op, "NTC"); }
char letter_of(cublasFillMode_t fill) { return letter_among("fill mode", fill, "LU"); }
char letter_of(cublasDiagType_t diagonal) { return letter_among("diagonal", diagonal, "NU"); }
char letter_of(cublasSideMode_t side) { return letter_among("side", side, "LR"); }

}  // namespace warpsim::blas
