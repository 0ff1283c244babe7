#include "isa/pick_words.h"

#include <cstring>

#include "isa/semantics.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace warpsim {
namespace {

#ifdef __x86_64__
/// A gather would take an instruction or more for each lane, but so few words fit in registers.
[[gnu::target("avx2")]] void pick_with_vectors(std::span<Row* const> results, const uint8_t* line,
                                               const Row& offsets) {
  constexpr size_t kWidth = 8;
  const auto* words = reinterpret_cast<const float*>(line);
  const __m256 first = _mm256_loadu_ps(words);
  const __m256 second = _mm256_loadu_ps(words + kWidth);
  const __m256 third = _mm256_loadu_ps(words + 2 * kWidth);
  const __m256 fourth = _mm256_loadu_ps(words + 3 * kWidth);
  for (size_t lane = 0; lane < kWarpSize; lane += kWidth) {
    const __m256i offset = _mm256_load_si256(reinterpret_cast<const __m256i*>(&offsets[lane]));
    // An access is aligned to its size, so its words lie in one vector.
    __m256i index = _mm256_srli_epi32(offset, 2);
    const __m256 is_odd = _mm256_castsi256_ps(_mm256_slli_epi32(index, 28));
    const __m256 is_upper = _mm256_castsi256_ps(_mm256_slli_epi32(index, 27));
    for (Row* result : results) {
      const __m256 lower = _mm256_blendv_ps(_mm256_permutevar8x32_ps(first, index),
                                            _mm256_permutevar8x32_ps(second, index), is_odd);
      const __m256 upper = _mm256_blendv_ps(_mm256_permutevar8x32_ps(third, index),
                                            _mm256_permutevar8x32_ps(fourth, index), is_odd);
      _mm256_store_ps(reinterpret_cast<float*>(&(*result)[lane]),
                      _mm256_blendv_ps(lower, upper, is_upper));
      index = _mm256_add_epi32(index, _mm256_set1_epi32(1));
    }
  }
}
#endif

}  // namespace

void pick_words(std::span<Row* const> results, const uint8_t* line, const Row& offsets) {
#ifdef __x86_64__
  static const bool kHasVectors = best_host_path() == HostPath::kVector;
  if (kHasVectors) {
    pick_with_vectors(results, line, offsets);
    return;
  }
#endif
  for (Row* result : results) {
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
      std::memcpy(&(*result)[lane], line + offsets[lane] % kLineBytes, kWordBytes);
    line += kWordBytes;
  }
}

}  // namespace warpsim
