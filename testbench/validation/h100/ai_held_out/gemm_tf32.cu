// A tf32 product on mma.sync in 128 x 64 tiles, with four warps and three stages of cp.async. Some
// SMs get two blocks and some one.
#include "ptx.h"

constexpr int kM = 1536, kN = 1024, kK = 640, kSteps = kK / 32;
constexpr int kStages = 3, kABytes = 128 * 128, kStageBytes = kABytes + 64 * 128;

__device__ void multiply(float (&d)[4], const unsigned* a, const unsigned* b) {
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
      " {%8, %9}, {%0, %1, %2, %3};"
      : SUMS4("+f", d)
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

__global__ void __launch_bounds__(128) gemm_tf32(const float* a, const float* b, float* d) {
  char* stages = aligned_shared();
  const unsigned t = threadIdx.x, lane = t % 32, top = t / 64 * 64, left = t / 32 % 2 * 32;
  a += (blockIdx.y * 128 + t / 8) * kK + t % 8 * 4;
  b += (blockIdx.x * 64 + t / 8) * kK + t % 8 * 4;
  auto fetch = [&](int step) {
    char* to = stages + step % kStages * kStageBytes + swizzled(t / 8, t % 8);
    if (step < kSteps) {
#pragma unroll
      for (int row = 0; row < 128; row += 16) {
        copy_16_bytes(to + row * 128, a + row * kK + step * 32);
        if (row < 64) copy_16_bytes(to + kABytes + row * 128, b + row * kK + step * 32);
      }
    }
    copy_commit();
  };
  for (int step = 0; step < kStages - 1; step++) fetch(step);
  float sum[4][4][4] = {};
#pragma unroll 1
  for (int step = 0; step < kSteps; step++) {
    copy_wait<kStages - 2>();
    __syncthreads();
    fetch(step + kStages - 1);
    const char* stage = stages + step % kStages * kStageBytes;
#pragma unroll
    for (int chunk = 0; chunk < 8; chunk += 2) {
      const char* rows = stage + swizzled(top + lane % 16, chunk + lane / 16);
      const char* columns =
          stage + kABytes + swizzled(left + lane / 16 * 8 + lane % 8, chunk + lane / 8 % 2);
      unsigned fa[4][4], fb[2][4];
#pragma unroll
      for (int i = 0; i < 4; i++) load_matrices(fa[i], rows + i * 16 * 128);
#pragma unroll
      for (int j = 0; j < 2; j++) load_matrices(fb[j], columns + j * 16 * 128);
#pragma unroll
      for (int i = 0; i < 16; i++)
        multiply(sum[i / 4][i % 4], fa[i / 4], &fb[i % 4 / 2][i % 2 * 2]);
    }
  }
  d += (blockIdx.y * 128 + top + lane / 4) * kN + blockIdx.x * 64 + left + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < 32; i++) {
    const float* pair = &sum[i / 8][i % 4][i / 4 % 2 * 2];
    *(float2*)&d[i / 4 * 8 * kN + i % 4 * 8] = make_float2(pair[0], pair[1]);
  }
}

int main() {
  const auto a = random_reals(kM * kK, 1, -1, 1), b = random_reals(kN * kK, 2, -1, 1);
  float* d = device_zeros<float>(kM * kN);
  launch(gemm_tf32, dim3(kN / 64, kM / 128), 1, 128, kStages * kStageBytes, upload(a), upload(b),
         d);
  const auto got = download(d, kM * kN);
  for (int e : samples(kM * kN, 300)) {
    double sum = 0;
    for (int k = 0; k < kK; k++) sum += a[e / kN * kK + k] * b[e % kN * kK + k];
    expect_near(got[e], sum, 2e-2);
  }
  return verdict();
}
