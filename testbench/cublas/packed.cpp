#include "cublas/packed.h"

#include <algorithm>
#include <cstring>

namespace warpsim::blas {
namespace {

/// In Values, on each side.
constexpr size_t kMargin = 8;

void copy_elements(const void* from, cudaDataType from_type, const Shape& from_shape, void* to,
                   cudaDataType to_type, const Shape& to_shape) {
  const int64_t bytes = bytes_of(from_type);
  const bool whole_columns =
      from_type == to_type && from_shape.increment == 1 && to_shape.increment == 1;
  const int64_t run = whole_columns ? from_shape.rows : 1;
  for (int64_t column = 0; column < from_shape.columns; ++column) {
    for (int64_t row = 0; row < from_shape.rows; row += run) {
      const int64_t source = from_shape.index(row, column);
      const int64_t target = to_shape.index(row, column);
      if (from_type == to_type) {
        std::memcpy(static_cast<uint8_t*>(to) + target * bytes,
                    static_cast<const uint8_t*>(from) + source * bytes,
                    static_cast<size_t>(run * bytes));
      } else {
        store(to_type, to, target, load(from_type, from, source));
      }
    }
  }
}

}  // namespace

Packed::Packed(const Operand& operand, const Locate& locate, cudaDataType type)
    : kind_(operand.kind),
      type_(type),
      shape_{operand.shape.rows, operand.shape.columns, 1, std::max(operand.shape.rows, 1)} {
  // First, so that a wild size is a fault and takes no memory.
  const void* elements = operand.in(locate);
  const bool has_columns = kind_ == Operand::Kind::kMatrix && elements != nullptr;
  const uint64_t room = shape_.elements() + static_cast<uint64_t>(has_columns ? shape_.rows : 0);
  storage_.resize(room * bytes_of(type) / sizeof(Value) + 1 + 2 * kMargin);
  if (elements != nullptr)
    copy_elements(elements, operand.type, operand.shape, &storage_[kMargin], type, shape_);
}

void Packed::append_to(Routine::Pointers& pointers, size_t& count) const {
  pointers.at(count++) = &storage_[kMargin];
  if (kind_ == Operand::Kind::kVector) pointers.at(count++) = &shape_.increment;
  if (kind_ == Operand::Kind::kMatrix) pointers.at(count++) = &shape_.leading;
}

void Packed::write_to(const Operand& operand, const Locate& locate) const {
  copy_elements(&storage_[kMargin], type_, shape_, operand.as_output().in(locate), operand.type,
                operand.shape);
}

PackedArguments::PackedArguments(const std::vector<Operand>& operands, const Locate& locate) {
  for (const Operand& operand : operands) add(operand, locate, operand.type);
}

Routine::Pointers PackedArguments::pointers() const {
  Routine::Pointers pointers{};
  size_t count = 0;
  for (const Packed& packed : all_) packed.append_to(pointers, count);
  return pointers;
}

}  // namespace warpsim::blas
