#pragma once

#include <vector>

#include "cublas/openblas.h"
#include "cublas/operand.h"

// OpenBLAS reads up to a step beyond its operands, so it is given copies that have room round them.
namespace warpsim::blas {

/// A copy of an operand, without gaps and perhaps of a wider type.
class Packed {
 public:
  Packed(const Operand& operand, const Locate& locate, cudaDataType type);

  /// Adds its address, and then any increment or leading dimension, as BLAS has them.
  void append_to(Routine::Pointers& pointers, size_t& count) const;
  /// Of the same size as its own.
  void write_to(const Operand& operand, const Locate& locate) const;

 private:
  Operand::Kind kind_;
  cudaDataType type_;
  Shape shape_;
  std::vector<Value> storage_;
};

/// All the arguments of one call of a routine.
class PackedArguments {
 public:
  PackedArguments(const std::vector<Operand>& operands, const Locate& locate);

  void add(const Operand& operand, const Locate& locate, cudaDataType type) {
    all_.emplace_back(operand, locate, type);
  }
  [[nodiscard]] Routine::Pointers pointers() const;
  [[nodiscard]] const Packed& operator[](size_t index) const { return all_[index]; }
  [[nodiscard]] const Packed& last() const { return all_.back(); }

 private:
  std::vector<Packed> all_;
};

}  // namespace warpsim::blas
