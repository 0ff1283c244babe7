#pragma once

#include <f77blas.h>

#include <array>

#include "cublas/numbers.h"

namespace warpsim::blas {

/// A routine of BLAS in its four types, by the interface for Fortran. There every argument is a
/// pointer, so one way of calling serves them all.
class Routine {
 public:
  /// Those beyond the routine's own are ignored.
  using Pointers = std::array<const void*, 13>;

  template <class S, class D, class C, class Z>
  Routine(S* s, D* d, C* c, Z* z)
      : functions_{reinterpret_cast<Function>(s), reinterpret_cast<Function>(d),
                   reinterpret_cast<Function>(c), reinterpret_cast<Function>(z)} {}

  template <class Result = void>
  [[nodiscard]] Result call(cudaDataType type, const Pointers& a) const {
    using P = const void*;
    const size_t index =
        (is_complex(type) ? 2U : 0U) + (real_type_of(type) == CUDA_R_64F ? 1U : 0U);
    return reinterpret_cast<Result (*)(P, P, P, P, P, P, P, P, P, P, P, P, P)>(functions_[index])(
        a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]);
  }

 private:
  using Function = void (*)();

  std::array<Function, 4> functions_;
};

}  // namespace warpsim::blas

/// One whose names differ only in their first letter.
#define WARPSIM_ROUTINE(stem) Routine(s##stem##_, d##stem##_, c##stem##_, z##stem##_)
