#pragma once

#include <array>

#include "cublas/numbers.h"
#include "cudart/library_calls.h"

namespace warpsim::blas {

using Locate = cudart::LocateSpan;

/// Where the elements of a matrix lie, or those of a vector, which is one column.
struct Shape {
  int rows = 1;
  int columns = 1;
  /// From row to row. If it is negative, the last row comes first in memory.
  int increment = 1;
  int leading = 1;

  [[nodiscard]] int64_t index(int64_t row, int64_t column) const {
    return (increment < 0 ? row + 1 - rows : row) * increment + column * leading;
  }
  /// From the first in memory to the last.
  [[nodiscard]] uint64_t elements() const;
};

/// An argument of a routine: elements on the device, or a value that the call has copied.
struct Operand {
  enum class Kind : uint8_t { kValue, kScalar, kVector, kMatrix };

  Operand(int number) : Operand(&number, CUDA_R_32I) {}
  Operand(char letter) : Operand(&letter, CUDA_R_8I) {}
  Operand(const void* on_host, cudaDataType type);
  Operand(Kind kind, const char* name, const void* pointer, cudaDataType type, Shape shape = {});

  /// Where the host finds it, while the work runs.
  [[nodiscard]] void* in(const Locate& locate) const;
  /// The same, for a routine to change.
  [[nodiscard]] Operand as_output() const;

  Kind kind = Kind::kValue;
  const char* name = "";
  uint64_t address = 0;
  cudaDataType type;
  Shape shape;
  bool is_output = false;
  alignas(Value) mutable std::array<uint8_t, sizeof(Value)> value{};
};

}  // namespace warpsim::blas
