// A step of decoding: 16 tokens in f16 times 15 MB of 4-bit weights, which come through five stages
// of cp.async and are widened in registers for mma.sync.
#include <cuda_fp16.h>
#include "ptx.h"

constexpr int kTokens = 16, kN = 5120, kK = 6144, kSteps = kK / 128, kStages = 5;

// 128 of K, as two halves.
struct Stage {
  uint4 weights[2][128];
  char tokens[2][kTokens * 128];
};

// The weights are stored in the order of their use. A word is a thread's part of a 16 x 16
// fragment.
int weight(const vector<unsigned>& words, int n, int k) {
  const int thread = n % 64 / 16 * 32 + n % 8 * 4 + k % 8 / 2;
  const unsigned word = words[((n / 64 * (kK / 64) + k / 64) * 128 + thread) * 4 + k / 16 % 4];
  return (int)(word >> 4 * (n / 8 % 2 + k / 8 % 2 * 2 + k % 2 * 4) & 15) - 8;
}

// As the low bits of 1024 in f16, a nibble counts in ones.
__device__ unsigned widen(unsigned nibbles) {
  unsigned pair;
  asm("lop3.b32 %0, %1, 0x000f000f, 0x64006400, 0xea;" : "=r"(pair) : "r"(nibbles));
  asm("sub.f16x2 %0, %0, %1;" : "+r"(pair) : "r"(0x64086408));
  return pair;
}

__device__ void multiply(float (&sum)[2][4], unsigned word, const char* tokens) {
  unsigned b[4];
  load_matrices(b, tokens);
  const unsigned a[] = {widen(word), widen(word >> 4), widen(word >> 8), widen(word >> 12)};
#pragma unroll
  for (int i = 0; i < 2; i++)
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
        " {%8, %9}, {%0, %1, %2, %3};"
        : SUMS4("+f", sum[i])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * i]), "r"(b[2 * i + 1]));
}

__global__ void __launch_bounds__(128)
    gemm_int4_weights(const uint4* weights, const float* scales, const half* tokens, float* out) {
  __shared__ Stage stages[kStages];
  const unsigned t = threadIdx.x, lane = t % 32;
  weights += blockIdx.x * (kK / 64) * 128 + t;
  tokens += t / 8 * kK + t % 8 * 8;
  auto fetch = [&](unsigned step) {
    Stage& stage = stages[step % kStages];
    for (int h = 0; h < 2 && step < kSteps; h++) {
      copy_16_bytes(&stage.weights[h][t], weights + (2 * step + h) * 128);
      copy_16_bytes(&stage.tokens[h][swizzled(t / 8, t % 8)], tokens + (2 * step + h) * 64);
    }
    copy_commit();
  };
  for (int step = 0; step < kStages - 1; step++) fetch(step);
  float sum[2][4] = {};
#pragma unroll 1
  for (unsigned step = 0; step < kSteps; step++) {
    copy_wait<kStages - 2>();
    __syncthreads();
    fetch(step + kStages - 1);
    const Stage& stage = stages[step % kStages];
#pragma unroll
    for (int h = 0; h < 2; h++) {
      const uint4 four = stage.weights[h][t];
      const unsigned words[] = {four.x, four.y, four.z, four.w};
#pragma unroll
      for (int i = 0; i < 4; i++)
        multiply(sum, words[i],
                 &stage.tokens[h][swizzled(lane / 16 * 8 + lane % 8, 2 * i + lane / 8 % 2)]);
    }
  }
#pragma unroll
  for (int i = 0; i < 8; i++) {
    const int n = blockIdx.x * 64 + t / 32 * 16 + lane / 4 + i / 2 % 2 * 8;
    out[(i / 4 * 8 + lane % 4 * 2 + i % 2) * kN + n] = sum[i / 4][i % 4] * __ldg(scales + n);
  }
}

int main() {
  const auto words = random_words(kN * kK / 8, 1);
  const auto scales = random_reals(kN, 2, 0.01f, 0.02f);
  const auto tokens = random_reals<half>(kTokens * kK, 3, -1, 1);
  float* out = device_zeros<float>(kTokens * kN);
  gemm_int4_weights<<<kN / 64, 128>>>((uint4*)upload(words), upload(scales), upload(tokens), out);
  const auto got = download(out, kTokens * kN);
  for (int e : samples(kTokens * kN, 300)) {
    double sum = 0;
    for (int k = 0; k < kK; k++) sum += weight(words, e % kN, k) * (float)tokens[e / kN * kK + k];
    expect_near(got[e], sum * scales[e % kN], 1e-3);
  }
  return verdict();
}
