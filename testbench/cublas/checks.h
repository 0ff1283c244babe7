#pragma once

#include <string>

#include "cublas/routines.h"

// How a call checks its arguments, and fails.
namespace warpsim::blas {

/// Thrown by a call's body. The reason is reported, unless it is empty.
struct Failure {
  cublasStatus_t status;
  std::string reason;
};

/// For the handler of any exception that has left a call's body.
cublasStatus_t report_failure(const Call& call);

template <class Body>
cublasStatus_t checked(const Call& call, Body body) {
  try {
    body();
    return CUBLAS_STATUS_SUCCESS;
  } catch (...) {
    return report_failure(call);
  }
}

// These throw Failure, with CUBLAS_STATUS_INVALID_VALUE unless they are given another.
void require(bool condition, const char* reason,
             cublasStatus_t status = CUBLAS_STATUS_INVALID_VALUE);
void require_at_least(const char* name, int value, int least,
                      cublasStatus_t status = CUBLAS_STATUS_INVALID_VALUE);
void require_pointer(const char* name, const void* pointer);
/// Of an enumeration that starts at 0.
void require_up_to(const char* name, int value, int last);

template <class T>
void give(T* place, T value) {
  require_pointer("the result", place);
  *place = value;
}

// The letters by which BLAS knows them, once they are checked.
char letter_of(cublasOperation_t op);
char letter_of(cublasFillMode_t fill);
char letter_of(cublasDiagType_t diagonal);
char letter_of(cublasSideMode_t side);

}  // namespace warpsim::blas
