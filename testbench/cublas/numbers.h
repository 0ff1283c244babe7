#pragma once

#include <library_types.h>

#include <complex>
#include <cstdint>

// The types of elements, as values that are known only at run time.
namespace warpsim::blas {

/// It holds any of them exactly.
using Value = std::complex<double>;

uint32_t bytes_of(cudaDataType type);
bool is_complex(cudaDataType type);
cudaDataType real_type_of(cudaDataType type);

/// Of any type that some call reads.
Value load(cudaDataType type, const void* elements, int64_t index = 0);
/// Of any type that some call writes. It rounds to the nearest, and an integer saturates.
void store(cudaDataType type, void* elements, int64_t index, Value value);

}  // namespace warpsim::blas
