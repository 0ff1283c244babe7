// A bf16 product of 64 rows with 36 MB of weights, on wgmma. The four blocks of a cluster each take
// a quarter of K, and add up their tiles through distributed shared memory.
#include "ptx.h"

constexpr int kM = 64, kN = 3072, kK = 6144, kSplits = 4, kSteps = kK / kSplits / 64;
constexpr int kStages = 6, kABytes = 64 * 128, kStageBytes = kABytes + 128 * 128;
using Partial = float4[16][128];

__device__ void multiply(Ring<kStages>& ring, const char* stages, Partial& partial) {
  float sum[64] = {};
  pin(sum);
#pragma unroll 1
  for (int step = 0; step < kSteps; step++) {
    const char* stage = stages + step % kStages * kStageBytes;
    ring.wait(step);
    wgmma_fence();
#pragma unroll
    for (int byte = 0; byte < 128; byte += 32)
      SM90A("wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" REGS64
            "}, %64, %65, 1, 1, 1, 0, 0;"
            : SUMS64("+f", sum)
            : "l"(descriptor(stage + byte)), "l"(descriptor(stage + kABytes + byte))
            : "memory");
    wgmma_commit();
    wgmma_wait<1>();
    if (step > 0) ring.release(step - 1);
  }
  wgmma_wait<0>();
  pin(sum);
#pragma unroll
  for (int i = 0; i < 64; i += 4)
    partial[i / 4][threadIdx.x] = make_float4(sum[i], sum[i + 1], sum[i + 2], sum[i + 3]);
}

__device__ float4 cluster_sum(const float4* p) {
  float4 sum = {};
#pragma unroll
  for (int rank = 0; rank < kSplits; rank++) {
    float4 x;
    asm volatile("ld.shared::cluster.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(x.x), "=f"(x.y), "=f"(x.z), "=f"(x.w)
                 : "r"(remote_address(p, rank))
                 : "memory");
    sum = make_float4(sum.x + x.x, sum.y + x.y, sum.z + x.z, sum.w + x.w);
  }
  return sum;
}

__global__ void __launch_bounds__(160)
    gemm_split_k(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                 float* d) {
  __shared__ Ring<kStages> ring;
  char* stages = aligned_shared();
  Partial& partial = *(Partial*)(stages + kStages * kStageBytes);
  const int t = threadIdx.x, rank = blockIdx.x, group = __shfl_sync(~0u, t / 128, 0);
  if (t == 0) ring.init(4);
  __syncthreads();
  if (group == 0) {
    multiply(ring, stages, partial);
  } else if (t == 128) {
    for (int step = 0; step < kSteps; step++) {
      char* stage = stages + step % kStages * kStageBytes;
      uint64_t* full = ring.acquire(step, kStageBytes);
      load_box(stage, &a, (rank * kSteps + step) * 64, 0, full);
      load_box(stage + kABytes, &b, (rank * kSteps + step) * 64, blockIdx.y * 128, full);
    }
  }
  cluster_sync();
  if (group == 0) {
    d += (t / 32 * 16 + t % 32 / 4) * kN + blockIdx.y * 128 + rank * 32 + t % 4 * 2;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const float4 sum = cluster_sum(&partial[rank * 4 + i][t]);
      *(float2*)&d[i * 8] = make_float2(sum.x, sum.y);
      *(float2*)&d[i * 8 + 8 * kN] = make_float2(sum.z, sum.w);
    }
  }
  cluster_sync();  // no block may leave while another reads from it
}

int main() {
  const auto a = random_bf16(kM * kK, 1), b = random_bf16(kN * kK, 2);
  float* d = device_zeros<float>(kM * kN);
  launch(gemm_split_k, dim3(kSplits, kN / 128), kSplits, 160,
         kStages * kStageBytes + sizeof(Partial), tensor_map(upload(a), {kK, kM}, {64, 64}),
         tensor_map(upload(b), {kK, kN}, {64, 128}), d);
  const auto got = download(d, kM * kN);
  for (int e : samples(kM * kN, 300)) {
    double sum = 0;
    for (int k = 0; k < kK; k++)
      sum += from_bf16(a[e / kN * kK + k]) * from_bf16(b[e % kN * kK + k]);
    expect_near(got[e], sum, 2e-3);
  }
  return verdict();
}
