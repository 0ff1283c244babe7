// needs: cc 9.0 - clusters of four shapes: remote atomics, st.async, red.async and mbarriers
// flags: -arch=sm_90a -cudart shared
#include "common.h"

constexpr int kThreads = 32, kRounds = 4;

struct Tally {
  unsigned long long sum;
  unsigned tickets, ticket_sum, parity;
  int highest;
};

__device__ int cluster_size() {
  int size;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
  return size;
}

__device__ Tally* in_block(Tally* tally, unsigned rank) {
  asm("mapa.u64 %0, %0, %1;" : "+l"(tally) : "r"(rank));
  return tally;
}

// Blocks are numbered cluster by cluster, whatever the shape.
__device__ int block_number() {
  int x, y, z, width, height;
  asm("mov.u32 %0, %%clusterid.x; mov.u32 %1, %%clusterid.y; mov.u32 %2, %%clusterid.z;"
      : "=r"(x), "=r"(y), "=r"(z));
  asm("mov.u32 %0, %%nclusterid.x; mov.u32 %1, %%nclusterid.y;" : "=r"(width), "=r"(height));
  return ((z * height + y) * width + x) * cluster_size() + cluster_rank();
}

// Each value goes to the block of its cluster that its low bits name.
__global__ void scatter(const unsigned* in, Tally* out) {
  __shared__ Tally tally;
  if (threadIdx.x == 0) tally = {0, 0, 0, 0, INT32_MIN};
  cluster_sync();
  const unsigned x = in[block_number() * kThreads + threadIdx.x];
  Tally* owner = in_block(&tally, x % cluster_size());
  atomicAdd(&owner->sum, x);
  atomicAdd(&owner->ticket_sum, atomicInc(&owner->tickets, ~0u));
  atomicXor(&owner->parity, x);
  atomicMax(&owner->highest, (int)x);
  asm volatile("barrier.cluster.arrive.release.aligned; barrier.cluster.wait.acquire.aligned;" ::
                   : "memory");
  if (threadIdx.x == 0) out[block_number()] = tally;
}

// Values travel round a ring through a one-slot inbox, which its reader frees by a remote arrival.
__global__ void ring(const unsigned* in, unsigned* out) {
  __shared__ uint4 inbox[kThreads];
  __shared__ unsigned total;
  __shared__ uint64_t full, vacant;
  const int t = threadIdx.x, size = cluster_size(), rank = cluster_rank();
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  if (t == 0) {
    total = 0;
    barrier_init(&full, 1);
    barrier_init(&vacant, kThreads);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  cluster_sync();
  unsigned x = in[block_number() * kThreads + t];
  for (int round = 0; round < kRounds; round++) {
    if (t == 0) barrier_expect(&full, kThreads * (sizeof(uint4) + sizeof total));
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%1, %2, %3, %4}, "
        "[%5];" ::"r"(remote_address(&inbox[t ^ 1], next)),
        "r"(x), "r"(x >> 3), "r"(rank), "r"(round), "r"(remote_address(&full, next))
        : "memory");
    asm volatile(
        "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], %1, "
        "[%2];" ::"r"(remote_address(&total, next)),
        "r"(x), "r"(remote_address(&full, next))
        : "memory");
    barrier_wait(&full, round % 2);
    x = (inbox[t].x ^ inbox[t].y) + inbox[t].z * inbox[t].w + total;
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(
                     remote_address(&vacant, previous))
                 : "memory");
    barrier_wait(&vacant, round % 2);
  }
  out[block_number() * kThreads + t] = x;
  cluster_sync();
}

void run(dim3 grid, dim3 cluster) {
  const int blocks = grid.x * grid.y * grid.z, size = cluster.x * cluster.y * cluster.z;
  auto values = random_bits<unsigned>(blocks * kThreads);
  unsigned *in = upload(values), *out = zeros<unsigned>(values.size());
  printf("clusters of %u x %u x %u\n", cluster.x, cluster.y, cluster.z);

  Tally* tallies = zeros<Tally>(blocks);
  launch_clusters(scatter, grid, cluster, kThreads, in, tallies);
  vector<Tally> want(blocks, {0, 0, 0, 0, INT32_MIN});
  for (int i = 0; i < blocks * kThreads; i++) {
    Tally& owner = want[i / kThreads / size * size + values[i] % size];
    owner.sum += values[i];
    owner.ticket_sum += owner.tickets++;
    owner.parity ^= values[i];
    owner.highest = std::max(owner.highest, (int)values[i]);
  }
  const auto tallied = report("atomics", tallies, blocks);
  check_each(blocks, [&](int b) { return !memcmp(&tallied[b], &want[b], sizeof(Tally)); });

  launch_clusters(ring, grid, cluster, kThreads, in, out);
  vector<unsigned> totals(blocks);
  for (int round = 0; round < kRounds; round++) {
    const auto sent = values;
    for (int b = 0; b < blocks; b++) {
      const int previous = (b + size - 1) % size;
      const unsigned* x = &sent[(b / size * size + previous) * kThreads];
      for (int t = 0; t < kThreads; t++) totals[b] += x[t];
      for (int t = 0; t < kThreads; t++)
        values[b * kThreads + (t ^ 1)] = (x[t] ^ x[t] >> 3) + previous * round + totals[b];
    }
  }
  const auto got = report("ring", out, values.size());
  check_each(got.size(), [&](int i) { return got[i] == values[i]; });
}

int main() {
  run(9, 3);
  run(12, 6);
  run(dim3(4, 4), dim3(2, 2));
  run(dim3(2, 1, 5), dim3(1, 1, 5));
}
