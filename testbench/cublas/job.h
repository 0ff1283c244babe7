#pragma once

#include <optional>
#include <vector>

#include "cublas/checks.h"
#include "cublas/handles.h"
#include "cublas/packed.h"

namespace warpsim::blas {

/// One call that computes: it describes its operands, and then puts its work in the handle's
/// stream. All throw Failure.
class Job {
 public:
  using Compute = std::function<void(const Locate&)>;
  using Reduce = std::function<Value(const Locate&)>;

  Job(const Call& call, cublasHandle_t handle) : call_(call), settings_(settings_of(handle)) {}

  // These are of the call's type, unless they are given another.
  [[nodiscard]] Operand vector(const char* name, const void* pointer, int n, int increment) const;
  /// As it is stored, which is `rows` by `columns` after `op`.
  [[nodiscard]] Operand matrix(const char* name, const void* pointer, int rows, int columns,
                               int leading, cublasOperation_t op = CUBLAS_OP_N,
                               std::optional<cudaDataType> type = std::nullopt) const;
  /// Where the pointer mode says. The host's is read now.
  [[nodiscard]] Operand scalar(const char* name, const void* pointer,
                               std::optional<cudaDataType> type = std::nullopt) const;

  void submit(Compute compute, bool waits = false) const;
  /// The operands are in BLAS's order, without their increments and leading dimensions.
  void submit(const Routine& routine, std::vector<Operand> operands) const;
  /// The result goes where the pointer mode says. For the host's, the call waits.
  void submit_reduction(void* result, cudaDataType type, const Reduce& reduce) const;

 private:
  [[nodiscard]] bool has_host_scalars() const {
    return settings_.pointer_mode == CUBLAS_POINTER_MODE_HOST;
  }

  Call call_;
  cublasContext settings_;
};

template <class Body>
cublasStatus_t with_job(const Call& call, cublasHandle_t handle, Body body) {
  return checked(call, [&] { body(Job(call, handle)); });
}

}  // namespace warpsim::blas
