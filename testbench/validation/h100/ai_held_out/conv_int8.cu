// A 3 x 3 convolution of 8-bit images as an implicit product on wgmma. TMA shifts a 4-D box for
// each tap and pads it with zeros. The four blocks of a cluster share the filters by multicast.
#include "ptx.h"

constexpr int kImages = 4, kSide = 32, kChannels = 512, kFilters = 128, kCluster = 4;
constexpr int kPixels = kImages * kSide * kSide, kK = 9 * kChannels, kSteps = kK / 128;
constexpr int kStages = 5, kTileBytes = 128 * 128, kStageBytes = 2 * kTileBytes;

// A block makes four rows of an image.
__device__ void produce(Ring<kStages>& ring, char* stages, const CUtensorMap* images,
                        const CUtensorMap* filters) {
  const int filter = blockIdx.x % kCluster * (kFilters / kCluster);
  for (int step = 0; step < kSteps; step++) {
    const int k = step * 128, tap = k / kChannels;
    char* stage = stages + step % kStages * kStageBytes;
    const unsigned full = shared_address(ring.acquire(step, kStageBytes));
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3, %4, %5}], [%6];" ::"r"(shared_address(stage)),
        "l"(images), "r"(k % kChannels), "r"(tap % 3 - 1), "r"(blockIdx.x * 4 + tap / 3 - 1),
        "r"(blockIdx.y), "r"(full)
        : "memory");
    SM90A(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(
            shared_address(stage + kTileBytes + filter * 128)),
        "l"(filters), "r"(k), "r"(filter), "r"(full), "h"(uint16_t((1 << kCluster) - 1))
        : "memory");
  }
}

__device__ void consume(Ring<kStages>& ring, const char* stages, int group, unsigned* out) {
  const int t = threadIdx.x, lane = t % 32;
  unsigned sum[64] = {};
  pin(sum);
#pragma unroll 1
  for (int step = 0; step < kSteps; step++) {
    const char* stage = stages + step % kStages * kStageBytes;
    ring.wait(step);
    wgmma_fence();
#pragma unroll
    for (int byte = 0; byte < 128; byte += 32)
      SM90A("wgmma.mma_async.sync.aligned.m64n128k32.s32.u8.s8 {" REGS64 "}, %64, %65, 1;"
            : SUMS64("+r", sum)
            : "l"(descriptor(stage + group * 64 * 128 + byte)),
              "l"(descriptor(stage + kTileBytes + byte))
            : "memory");
    wgmma_commit();
    wgmma_wait<1>();
    // Every block writes into this one's stage, so each must hear that it is free.
    if (step > 0 && lane < kCluster)
      asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(
                       remote_address(&ring.empty[(step - 1) % kStages], lane))
                   : "memory");
  }
  wgmma_wait<0>();
  pin(sum);
  out +=
      ((blockIdx.y * gridDim.x + blockIdx.x) * 128 + t / 32 * 16 + lane / 4) * kFilters + t % 4 * 2;
#pragma unroll
  for (int i = 0; i < 64; i += 2)
    *(uint2*)&out[i / 2 % 2 * 8 * kFilters + i / 4 * 8] = make_uint2(sum[i], sum[i + 1]);
}

__global__ void __launch_bounds__(288)
    conv_int8(const __grid_constant__ CUtensorMap images,
              const __grid_constant__ CUtensorMap filters, unsigned* out) {
  __shared__ Ring<kStages> ring;
  const int group = __shfl_sync(~0u, threadIdx.x / 128, 0);
  if (threadIdx.x == 0) ring.init(8 * kCluster);
  publish_barriers();
  if (group < 2)
    consume(ring, aligned_shared(), group, out);
  else if (threadIdx.x == 256)
    produce(ring, aligned_shared(), &images, &filters);
  cluster_sync();  // no block may leave while another signals it
}

int main() {
  const auto images = random_reals<uint8_t>(kPixels * kChannels, 1, 0, 255);
  const auto filters = random_reals<int8_t>(kFilters * kK, 2, -127, 127);
  unsigned* out = device_zeros<unsigned>(kPixels * kFilters);
  launch(conv_int8, dim3(kSide / 4, kImages), kCluster, 288, kStages * kStageBytes,
         tensor_map(upload(images), {kChannels, kSide, kSide, kImages}, {128, kSide, 4, 1}),
         tensor_map(upload(filters), {kK, kFilters}, {128, kFilters / kCluster}), out);
  const auto got = download(out, kPixels * kFilters);
  for (int e : samples(kPixels * kFilters, 300)) {
    const int pixel = e / kFilters;
    int sum = 0;
    for (int k = 0; k < kK; k++) {
      const int dx = k / kChannels % 3 - 1, dy = k / kChannels / 3 - 1;
      const int x = pixel % kSide + dx, y = pixel / kSide % kSide + dy;
      if (x < 0 || x >= kSide || y < 0 || y >= kSide) continue;
      sum += images[(pixel + dy * kSide + dx) * kChannels + k % kChannels] *
             filters[e % kFilters * kK + k];
    }
    expect((int)got[e] == sum);
  }
  return verdict();
}
