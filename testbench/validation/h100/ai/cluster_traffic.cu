// Distributed shared memory in clusters of four: a histogram of 1M keys whose 32K bins are spread
// over the cluster, then 16 rounds in which each block reads 16 KB from a neighbour between cluster
// barriers.
#include <cooperative_groups.h>
#include "../kernels/common.h"

namespace cg = cooperative_groups;

__global__ void __cluster_dims__(4, 1, 1) cluster_histogram(const unsigned* keys, int n, int* out) {
  __shared__ int bins[8192];
  auto cluster = cg::this_cluster();
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) bins[i] = 0;
  cluster.sync();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(cluster.map_shared_rank(bins, keys[i] / 8192 % 4) + keys[i] % 8192, 1);
  cluster.sync();
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) out[blockIdx.x * 8192 + i] = bins[i];
}

__global__ void __cluster_dims__(4, 1, 1) cluster_exchange(uint4* data) {
  __shared__ uint4 tiles[2][1024];
  auto cluster = cg::this_cluster();
  data += blockIdx.x * 1024;
  for (int i = 0; i < 4; i++) tiles[0][threadIdx.x + 256 * i] = data[threadIdx.x + 256 * i];
  for (int round = 0; round < 16; round++) {
    cluster.sync();
    const uint4* from = cluster.map_shared_rank(tiles[round % 2], (cluster.block_rank() + 1) % 4);
    uint4 v[4];
    for (int i = 0; i < 4; i++) v[i] = from[threadIdx.x + 256 * i];
    for (int i = 0; i < 4; i++)
      tiles[~round & 1][threadIdx.x + 256 * i] = {v[i].x + 1, v[i].y + 1, v[i].z + 1, v[i].w + 1};
  }
  cluster.sync();
  for (int i = 0; i < 4; i++) data[threadIdx.x + 256 * i] = tiles[0][threadIdx.x + 256 * i];
}

int main() {
  const int N = 1 << 20, BLOCKS = 112;
  auto keys = random_words(N, 1);
  unsigned* d = upload(keys);
  int* out = device_zeros<int>(BLOCKS * 8192);
  cluster_histogram<<<BLOCKS, 512>>>(d, N, out);
  auto parts = download(out, BLOCKS * 8192);
  vector<int> left(32768);
  for (unsigned key : keys) left[key % 32768]++;
  for (int i = 0; i < BLOCKS * 8192; i++) left[i % 32768] -= parts[i];
  expect(left == vector<int>(32768));
  cluster_exchange<<<BLOCKS, 256>>>((uint4*)d);
  auto got = download(d, N);
  for (int i : samples(BLOCKS * 4096)) expect(got[i] == keys[i] + 16);
  return verdict();
}
