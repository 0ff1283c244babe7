// A persistent e4m3 product on wgmma in 128 x 192 tiles, three to a block. The bf16 results leave
// through stmatrix and TMA, while the next tile's operands arrive.
#include "ptx.h"

constexpr int kM = 1024, kN = 1728, kK = 1280, kBlocks = 24;
constexpr int kTiles = kM / 128 * (kN / 192), kSteps = kK / 128;
constexpr int kStages = 4, kABytes = 128 * 128, kStageBytes = kABytes + 192 * 128;
constexpr int kPanelBytes = 64 * 128;
constexpr float kScale = 1.0f / 32;

// A warpgroup writes its 64 rows as three panels of 64 columns.
__device__ void store_tile(const float (&sum)[96], char* panels, const CUtensorMap* d, int x,
                           int y) {
  const int t = threadIdx.x % 128, lane = t % 32;
  auto group_sync = [] {
    asm volatile("bar.sync %0, 128;" ::"r"(1 + threadIdx.x / 128) : "memory");
  };
  auto pair = [&](int i) { return pack_bf16(kScale * sum[i], kScale * sum[i + 1]); };
  if (t == 0) store_wait();
  group_sync();
#pragma unroll
  for (int j = 0; j < 12; j++) {
    const char* row =
        panels + j / 4 * kPanelBytes + swizzled(t / 32 * 16 + lane % 16, j % 4 * 2 + lane / 16);
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                     shared_address(row)),
                 "r"(pair(8 * j)), "r"(pair(8 * j + 2)), "r"(pair(8 * j + 4)), "r"(pair(8 * j + 6))
                 : "memory");
  }
  proxy_fence();
  group_sync();
  if (t > 0) return;
  for (int p = 0; p < 3; p++)
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(d),
        "r"(x + 64 * p), "r"(y), "r"(shared_address(panels + p * kPanelBytes))
        : "memory");
  store_commit();
}

__global__ void __launch_bounds__(288)
    gemm_fp8(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
             const __grid_constant__ CUtensorMap d) {
  __shared__ Ring<kStages> ring;
  char* stages = aligned_shared();
  const int group = __shfl_sync(~0u, threadIdx.x / 128, 0);
  if (threadIdx.x == 0) ring.init(8);
  __syncthreads();
  if (group == 2) {
    if (threadIdx.x > 256) return;
    for (unsigned tile = blockIdx.x, step = 0; tile < kTiles; tile += gridDim.x) {
      for (int k = 0; k < kK; k += 128, step++) {
        char* stage = stages + step % kStages * kStageBytes;
        uint64_t* full = ring.acquire(step, kStageBytes);
        load_box(stage, &a, k, tile % (kM / 128) * 128, full);
        load_box(stage + kABytes, &b, k, tile / (kM / 128) * 192, full);
      }
    }
    return;
  }
  for (unsigned tile = blockIdx.x, step = 0; tile < kTiles; tile += gridDim.x) {
    float sum[96] = {};
    pin(sum);
#pragma unroll 1
    for (int i = 0; i < kSteps; i++, step++) {
      const char* stage = stages + step % kStages * kStageBytes;
      ring.wait(step);
      wgmma_fence();
#pragma unroll
      for (int byte = 0; byte < 128; byte += 32)
        SM90A("wgmma.mma_async.sync.aligned.m64n192k32.f32.e4m3.e4m3 {" REGS96
              "}, %96, %97, 1, 1, 1;"
              : SUMS96("+f", sum)
              : "l"(descriptor(stage + group * kPanelBytes + byte)),
                "l"(descriptor(stage + kABytes + byte))
              : "memory");
      wgmma_commit();
      wgmma_wait<1>();
      if (i > 0) ring.release(step - 1);
    }
    wgmma_wait<0>();
    pin(sum);
    ring.release(step - 1);
    store_tile(sum, stages + kStages * kStageBytes + group * 3 * kPanelBytes, &d,
               tile / (kM / 128) * 192, tile % (kM / 128) * 128 + group * 64);
  }
  store_wait();
}

// Magnitudes are from 1/8 to 2.
vector<uint8_t> random_e4m3(size_t n, unsigned seed) {
  vector<uint8_t> v(n);
  const auto words = random_words(n, seed);
  for (size_t i = 0; i < n; i++) v[i] = (words[i] & 0x9f) | 0x20;
  return v;
}

double from_e4m3(uint8_t x) {
  return std::ldexp(x & 0x80 ? -8 - x % 8 : 8 + x % 8, x / 8 % 16 - 10);
}

int main() {
  const auto a = random_e4m3(kM * kK, 1), b = random_e4m3(kN * kK, 2);
  uint16_t* d = device_zeros<uint16_t>(kM * kN);
  launch(gemm_fp8, kBlocks, 1, 288, kStages * kStageBytes + 6 * kPanelBytes,
         tensor_map(upload(a), {kK, kM}, {128, 128}), tensor_map(upload(b), {kK, kN}, {128, 192}),
         tensor_map(d, {kN, kM}, {64, 64}));
  const auto got = download(d, kM * kN);
  for (int e : samples(kM * kN, 300)) {
    double sum = 0;
    for (int k = 0; k < kK; k++)
      sum += from_e4m3(a[e / kN * kK + k]) * from_e4m3(b[e % kN * kK + k]);
    expect_near(from_bf16(got[e]), kScale * sum, 2e-2);
  }
  return verdict();
}
