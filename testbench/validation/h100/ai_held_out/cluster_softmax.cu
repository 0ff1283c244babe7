// Softmax in base 2 over rows of 64K logits, each held by a cluster of eight. Slices come and go by
// bulk copies, and every warp sends its maximum and its sum to every block by st.async.
#include "ptx.h"

constexpr int kRows = 96, kCluster = 8, kThreads = 256, kSlice = 32 * kThreads;
constexpr int kWidth = kCluster * kSlice, kSliceBytes = kSlice * sizeof(float);

// Returns the factor for a warp whose powers, taken relative to `top`, add up to `sum`.
__device__ float share_of_row(float top, float sum, float2* inbox, uint64_t* heard) {
  const int lane = threadIdx.x % 32, warp = blockIdx.x * (kThreads / 32) + threadIdx.x / 32;
  if (lane < kCluster)
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f32 [%0], {%1, %2}, [%3];" ::
            "r"(remote_address(&inbox[warp], lane)),
        "f"(top), "f"(sum), "r"(remote_address(heard, lane))
        : "memory");
  barrier_wait(heard, 0);
  const float2 a = inbox[lane], b = inbox[lane + 32];
  const float highest = lanes_max<32>(fmaxf(a.x, b.x));
  const float total =
      lanes_sum<32>(a.y * power_of_2(a.x - highest) + b.y * power_of_2(b.x - highest));
  return __fdividef(power_of_2(top - highest), total);
}

__global__ void __launch_bounds__(kThreads, 4) cluster_softmax(const float* in, float* out) {
  __shared__ float2 inbox[kCluster * kThreads / 32];
  __shared__ uint64_t loaded, heard;
  float4* slice = (float4*)aligned_shared();
  const int t = threadIdx.x, start = blockIdx.y * kWidth + blockIdx.x * kSlice;
  if (t == 0) {
    barrier_init(&loaded, 1);
    barrier_init(&heard, 1);
    proxy_fence();
    barrier_expect(&loaded, kSliceBytes);
    barrier_expect(&heard, sizeof inbox);
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(shared_address(slice)),
        "l"(in + start), "n"(kSliceBytes), "r"(shared_address(&loaded))
        : "memory");
  }
  publish_barriers();
  barrier_wait(&loaded, 0);
  float4 x[8];
  float top = -INFINITY, sum = 0;
#pragma unroll
  for (int i = 0; i < 8; i++) {
    x[i] = slice[i * kThreads + t];
    top = fmaxf(top, fmaxf(fmaxf(x[i].x, x[i].y), fmaxf(x[i].z, x[i].w)));
  }
  top = lanes_max<32>(top);
#pragma unroll
  for (float4& v : x) {
    v = make_float4(power_of_2(v.x - top), power_of_2(v.y - top), power_of_2(v.z - top),
                    power_of_2(v.w - top));
    sum += v.x + v.y + v.z + v.w;
  }
  const float scale = share_of_row(top, lanes_sum<32>(sum), inbox, &heard);
#pragma unroll
  for (int i = 0; i < 8; i++)
    slice[i * kThreads + t] =
        make_float4(x[i].x * scale, x[i].y * scale, x[i].z * scale, x[i].w * scale);
  proxy_fence();
  __syncthreads();
  if (t > 0) return;
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(out + start),
               "r"(shared_address(slice)), "n"(kSliceBytes)
               : "memory");
  store_commit();
  store_wait();
}

int main() {
  const int n = kRows * kWidth;
  const auto in = random_reals(n, 1, -4, 4);
  float* out = device_zeros<float>(n);
  launch(cluster_softmax, dim3(kCluster, kRows), kCluster, kThreads, kSliceBytes, upload(in), out);
  const auto got = download(out, n);
  vector<double> totals(kRows);
  for (int e = 0; e < n; e++) totals[e / kWidth] += std::exp2(in[e]);
  for (int e : samples(n)) expect_near(got[e] * totals[e / kWidth], std::exp2(in[e]));
  return verdict();
}
