#include "cublas/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "cublas/runtime_calls.h"

namespace warpsim::blas {
namespace {

void require_host_pointer(const char* name, const void* pointer) {
  require_pointer(name, pointer);
  cudaPointerAttributes attributes{};
  begin_runtime_call();
  warpsim_cudaPointerGetAttributes(&attributes, pointer);
  if (attributes.type == cudaMemoryTypeDevice) {
    throw Failure{CUBLAS_STATUS_INVALID_VALUE,
                  fmt::format("{} is on the device, but the pointer mode is the host's", name)};
  }
}

/// Nothing for a kernel's fault, which has been reported.
const char* reason_for(cudaError_t error) {
  switch (error) {
    case cudaErrorInvalidResourceHandle:
      return "the handle's stream does not exist";
    case cudaErrorStreamCaptureUnsupported:
      return "a result on the host cannot be captured; use CUBLAS_POINTER_MODE_DEVICE";
    case cudaErrorStreamCaptureImplicit:
      return "it uses the legacy stream while another is being captured";
    case cudaErrorNotPermitted:
      return "a host function may not call cuBLAS";
    default:
      return "";
  }
}

}  // namespace

Operand Job::vector(const char* name, const void* pointer, int n, int increment) const {
  return {Operand::Kind::kVector, name, pointer, call_.type, {n, 1, increment}};
}

Operand Job::matrix(const char* name, const void* pointer, int rows, int columns, int leading,
                    cublasOperation_t op, std::optional<cudaDataType> type) const {
  if (letter_of(op) != 'N') std::swap(rows, columns);
  if (std::min(rows, columns) < 0 || leading < std::max(rows, 1)) {
    throw Failure{
        CUBLAS_STATUS_INVALID_VALUE,
        fmt::format("{} cannot have {} rows and {} columns with a leading dimension of {}", name,
                    rows, columns, leading)};
  }
  return {Operand::Kind::kMatrix,
          name,
          pointer,
          type.value_or(call_.type),
          {rows, columns, 1, leading}};
}

Operand Job::scalar(const char* name, const void* pointer, std::optional<cudaDataType> type) const {
  require_pointer(name, pointer);
  if (!has_host_scalars())
    return {Operand::Kind::kScalar, name, pointer, type.value_or(call_.type)};
  require_host_pointer(name, pointer);
  return {pointer, type.value_or(call_.type)};
}

void Job::submit(Compute compute, bool waits) const {
  const cudaError_t error = cudart::warpsim_enqueue_library_call({call_.name, std::move(compute)},
                                                                 settings_.stream, waits);
  require(error == cudaSuccess, reason_for(error), CUBLAS_STATUS_EXECUTION_FAILED);
}

void Job::submit(const Routine& routine, std::vector<Operand> operands) const {
  submit([routine, type = call_.type, operands = std::move(operands)](const Locate& locate) {
    const PackedArguments arguments(operands, locate);
    routine.call(type, arguments.pointers());
    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].is_output) arguments[i].write_to(operands[i], locate);
    }
  });
}

void Job::submit_reduction(void* result, cudaDataType type, const Reduce& reduce) const {
  const bool to_host = has_host_scalars();
  to_host ? require_host_pointer("the result", result) : require_pointer("the result", result);
  submit(
      [=](const Locate& locate) {
        void* place = to_host
                          ? result
                          : Operand(Operand::Kind::kScalar, "the result", result, type).in(locate);
        store(type, place, 0, reduce(locate));
      },
      to_host);
}

}  // namespace warpsim::blas
