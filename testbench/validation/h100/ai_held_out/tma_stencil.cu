// A seven-point stencil over 16 MB. A block climbs a column of 64 x 16 points. TMA brings each
// plane with its halo, zero beyond the edges, and takes each plane of results away.
#include "ptx.h"

constexpr int kX = 512, kY = 256, kZ = 32, kStages = 4;

// Boxes start on 16 bytes, so the halo is four points wide in x.
struct alignas(128) Plane {
  float at[18][72];
};

__host__ __device__ float blend(float centre, float neighbours) {
  return 0.4f * centre + 0.1f * neighbours;
}

__global__ void __launch_bounds__(256)
    tma_stencil(const __grid_constant__ CUtensorMap in, const __grid_constant__ CUtensorMap out) {
  __shared__ Plane planes[kStages];
  alignas(128) __shared__ float4 results[2][256];
  __shared__ uint64_t full[kStages];
  const int t = threadIdx.x, x = 4 + t % 16 * 4, y = 1 + t / 16;
  const int left = blockIdx.x * 64, top = blockIdx.y * 16;
  auto fetch = [&](unsigned z) {
    barrier_expect(&full[z % kStages], sizeof(Plane::at));
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(&planes[z % kStages])),
        "l"(&in), "r"(left - 4), "r"(top - 1), "r"(z), "r"(shared_address(&full[z % kStages]))
        : "memory");
  };
  auto own_points = [&](unsigned z) {
    barrier_wait(&full[z % kStages], z / kStages % 2);
    return *(float4*)&planes[z % kStages].at[y][x];
  };
  if (t == 0) {
    for (uint64_t& barrier : full) barrier_init(&barrier, 1);
    proxy_fence();
    for (int z = 0; z < kStages; z++) fetch(z);
  }
  __syncthreads();
  float4 below = {}, c = own_points(0);
#pragma unroll 4
  for (unsigned z = 0; z < kZ; z++) {
    const Plane& plane = planes[z % kStages];
    const float4 above = own_points(z + 1);
    const float4 north = *(float4*)&plane.at[y - 1][x], south = *(float4*)&plane.at[y + 1][x];
    results[z % 2][t] =
        make_float4(blend(c.x, below.x + above.x + north.x + south.x + plane.at[y][x - 1] + c.y),
                    blend(c.y, below.y + above.y + north.y + south.y + c.x + c.z),
                    blend(c.z, below.z + above.z + north.z + south.z + c.y + c.w),
                    blend(c.w, below.w + above.w + north.w + south.w + c.z + plane.at[y][x + 4]));
    below = c;
    c = above;
    proxy_fence();
    if (t == 0) store_wait();
    __syncthreads();
    if (t == 0) {
      asm volatile(
          "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(
              &out),
          "r"(left), "r"(top), "r"(z), "r"(shared_address(results[z % 2]))
          : "memory");
      store_commit();
      if (z + kStages <= kZ) fetch(z + kStages);
    }
  }
  store_wait();
}

int main() {
  const int n = kX * kY * kZ;
  const auto in = random_reals(n, 1);
  float* out = device_zeros<float>(n);
  tma_stencil<<<dim3(kX / 64, kY / 16), 256>>>(
      tensor_map(upload(in), {kX, kY, kZ}, {72, 18, 1}, CU_TENSOR_MAP_SWIZZLE_NONE),
      tensor_map(out, {kX, kY, kZ}, {64, 16, 1}, CU_TENSOR_MAP_SWIZZLE_NONE));
  const auto got = download(out, n);
  for (int e : samples(n)) {
    auto along = [&](int stride, int size) {
      const int at = e / stride % size;
      return (at > 0 ? in[e - stride] : 0) + (at < size - 1 ? in[e + stride] : 0);
    };
    expect_near(got[e], blend(in[e], along(1, kX) + along(kX, kY) + along(kX * kY, kZ)));
  }
  return verdict();
}
