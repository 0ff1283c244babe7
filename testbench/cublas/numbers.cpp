#include "cublas/numbers.h"

#include <cuda_bf16.h>

#include <algorithm>

namespace warpsim::blas {
namespace {

template <class T>
T element_of(const void* elements, int64_t index) {
  return static_cast<const T*>(elements)[index];
}

template <class T>
void set_element(void* elements, int64_t index, T value) {
  static_cast<T*>(elements)[index] = value;
}

}  // namespace

uint32_t bytes_of(cudaDataType type) {
  if (is_complex(type)) return 2 * bytes_of(real_type_of(type));
  if (type == CUDA_R_8I) return 1;
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  return type == CUDA_R_64F ? 8 : 4;
}

bool is_complex(cudaDataType type) { return real_type_of(type) != type; }

cudaDataType real_type_of(cudaDataType type) {
  if (type == CUDA_C_8I) return CUDA_R_8I;
  if (type == CUDA_C_32F) return CUDA_R_32F;
  return type == CUDA_C_64F ? CUDA_R_64F : type;
}

Value load(cudaDataType type, const void* elements, int64_t index) {
  switch (type) {
    case CUDA_R_32F:
      return element_of<float>(elements, index);
    case CUDA_R_64F:
      return element_of<double>(elements, index);
    case CUDA_R_16F:
      return __half2float(element_of<__half>(elements, index));
    case CUDA_R_16BF:
      return __bfloat162float(element_of<__nv_bfloat16>(elements, index));
    case CUDA_R_8I:
      return element_of<int8_t>(elements, index);
    case CUDA_R_32I:
      return element_of<int32_t>(elements, index);
    default:
      return {load(real_type_of(type), elements, 2 * index).real(),
              load(real_type_of(type), elements, 2 * index + 1).real()};
  }
}

void store(cudaDataType type, void* elements, int64_t index, Value value) {
  const double real = value.real();
  switch (type) {
    case CUDA_R_32F:
      return set_element(elements, index, static_cast<float>(real));
    case CUDA_R_64F:
      return set_element(elements, index, real);
    case CUDA_R_16F:
      return set_element(elements, index, __half(real));
    case CUDA_R_16BF:
      return set_element(elements, index, __nv_bfloat16(real));
    case CUDA_R_32I:
      return set_element(elements, index,
                         static_cast<int32_t>(std::clamp<double>(real, INT32_MIN, INT32_MAX)));
    default:
      store(real_type_of(type), elements, 2 * index, real);
      store(real_type_of(type), elements, 2 * index + 1, value.imag());
  }
}

}  // namespace warpsim::blas
