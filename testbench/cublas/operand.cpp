#include "cublas/operand.h"

#include <algorithm>
#include <cstring>

namespace warpsim::blas {

uint64_t Shape::elements() const {
  if (rows <= 0 || columns <= 0) return 0;
  return static_cast<uint64_t>(index(increment < 0 ? 0 : rows - 1, columns - 1) + 1);
}

Operand::Operand(const void* on_host, cudaDataType type) : type(type) {
  std::memcpy(value.data(), on_host, bytes_of(type));
}

Operand::Operand(Kind kind, const char* name, const void* pointer, cudaDataType type, Shape shape)
    : kind(kind),
      name(name),
      address(reinterpret_cast<uintptr_t>(pointer)),
      type(type),
      shape(shape) {}

void* Operand::in(const Locate& locate) const {
  if (kind == Kind::kValue) return value.data();
  const uint32_t bytes = bytes_of(type);
  return locate(
      {name, address, std::min(shape.elements(), UINT64_MAX / bytes) * bytes, bytes, is_output});
}

Operand Operand::as_output() const {
  Operand output = *this;
  output.is_output = true;
  return output;
}

}  // namespace warpsim::blas
