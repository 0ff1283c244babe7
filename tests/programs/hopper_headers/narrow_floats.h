#pragma once

#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "tools.h"

/// Off any tie. It is no NaN, since NVIDIA's host and device code give those different bits.
__host__ __device__ inline double nudged(float x) { return std::isnan(x) ? 0 : x * (1 + 1e-12); }

template <class Single, class Two, class Four>
__host__ __device__ void add_eight_bits(Digest& digest, float x, __nv_fp8_interpretation_t format) {
  const Single single(x);
  const Two two(make_float2(x, -x / 3));
  const Four four(make_float4(x, 1, x * 7, -2));
  const auto widened = static_cast<float4>(four);
  digest.add(single.__x, Single(nudged(x)).__x, Single(__float2half(x)).__x, two.__x, four.__x);
  digest.add(static_cast<float>(single), static_cast<__half2>(two), widened.y, widened.z);
  digest.add(static_cast<int>(single), static_cast<unsigned char>(single));
  const __nv_fp8_storage_t unbounded = __nv_cvt_float_to_fp8(x, __NV_NOSAT, format);
  digest.add(unbounded, __nv_cvt_fp8_to_halfraw(unbounded, format).x);
}

__host__ __device__ inline unsigned long long conversions(float x, long long n) {
  Digest digest;
  digest.add(__float2bfloat16_rn(x), __float2bfloat16_rz(x), __float2bfloat16_ru(x),
             __float2bfloat16_rd(x), __double2bfloat16(nudged(x)), __floats2bfloat162_rn(x, 3));
  digest.add(__float2half_rn(x), __float2half_rz(x), __float2half_ru(x), __float2half_rd(x));
  digest.add(__ll2bfloat16_rn(n), __ull2bfloat16_rn(n),
             __int2bfloat16_rn(static_cast<int>(n >> 32)));
  add_eight_bits<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(digest, x, __NV_E4M3);
  add_eight_bits<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(digest, x, __NV_E5M2);
  return digest.sum;
}

__device__ inline unsigned long long arithmetic(nv_bfloat16 a, nv_bfloat16 b, long long n) {
  const nv_bfloat162 p = make_bfloat162(a, b);
  const nv_bfloat162 q = __lowhigh2highlow(p);
  Digest digest;
  digest.add(a + b, a - b, a * b, __hfma(a, b, a), __hfma_relu(a, b, b), __hadd_sat(a, b),
             __habs(a));
  digest.add(p + q, __hmul2(p, q), __hfma2(p, q, p), __hmax2(p, q), __hlt2(p, q), a < b,
             __hisinf(a));
  digest.add(__bfloat162int_rn(a), __bfloat162ushort_rd(a), __ll2bfloat16_ru(n), hfloor(a));
  digest.add(__shfl_xor_sync(~0U, p, 1));
  return digest.sum;
}

__global__ void convert(const float* x, const long long* n, unsigned long long* converted,
                        unsigned long long* computed, nv_bfloat162* counts) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  converted[i] = conversions(x[i], n[i]);
  computed[i] = arithmetic(x[i], x[i ^ 1], n[i]);
  if (i < 100) atomicAdd(counts, __floats2bfloat162_rn(1, -2));
}

inline void convert_narrow_floats() {
  constexpr int kCount = 1024;
  auto* x = managed<float>(kCount);
  auto* n = managed<long long>(kCount);
  unsigned long long seed = 1;
  for (int i = 0; i < kCount; ++i) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    // Few digits make ties, and a last 1 breaks them.
    const long long digits = static_cast<long long>(seed) >> (51 + i % 11);
    x[i] = std::ldexp(static_cast<float>(digits), static_cast<int>(seed >> 20 & 31) - 24);
    n[i] = digits * (1LL << 50) + i % 2;
  }
  const float edges[] = {0,       -0.0F, INFINITY, 1,   NAN,   1,     3.4e38F,
                         -1e-40F, 448,   464,      465, 57344, 61440, 65520};
  std::copy(std::begin(edges), std::end(edges), x);

  auto* converted = managed<unsigned long long>(2 * kCount);
  auto* counts = managed<nv_bfloat162>(1);
  convert<<<kCount / 64, 64>>>(x, n, converted, converted + kCount, counts);
  count_wrong("the host's conversions", kCount,
              [=](int i) { return converted[i] == conversions(x[i], n[i]); });
  for (int part = 0; part < 2; ++part) {
    Digest digest;
    for (int i = 0; i < kCount; ++i) digest.add(converted[part * kCount + i]);
    printf("%s: %llx\n", part == 0 ? "conversions" : "arithmetic", digest.sum);
  }
  printf("counts: %g and %g\n", __low2float(*counts), __high2float(*counts));
}
