// needs: cc 9.0 - cuda::barrier and cuda::pipeline with memcpy_async: completions, drops and roles
// flags: -arch=sm_90a -cudart shared
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include "common.h"

namespace cg = cooperative_groups;

constexpr int kThreads = 96, kBatches = 7, kCount = kThreads * kBatches;

// The running sum of each round goes into a history, by whichever thread completes the phase.
struct Record {
  unsigned *sum, *history;
  int* round;
  __device__ void operator()() const noexcept { history[(*round)++] = *sum; }
};

// Warp w leaves after round 2w + 2, so later phases need fewer arrivals.
__global__ void shrinking_sum(const unsigned* in, unsigned* history) {
  using Barrier = cuda::barrier<cuda::thread_scope_block, Record>;
  alignas(Barrier) __shared__ char storage[sizeof(Barrier)];
  __shared__ unsigned sum;
  __shared__ int round;
  Barrier* barrier = (Barrier*)storage;
  if (threadIdx.x == 0) {
    sum = round = 0;
    new (barrier) Barrier(kThreads, Record{&sum, history, &round});
  }
  __syncthreads();
  for (int r = 0;; r++) {
    atomicAdd(&sum, in[r * kThreads + threadIdx.x]);
    if (r == threadIdx.x / 32 * 2 + 2) return barrier->arrive_and_drop();
    barrier->wait(barrier->arrive());
  }
}

// An aligned copy by the block, an unaligned one by each thread and one by cooperative groups.
__global__ void three_copies(const unsigned* in, unsigned* out) {
  alignas(16) __shared__ unsigned whole[kThreads], single[kThreads], grouped[kThreads];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const auto block = cg::this_thread_block();
  const int t = threadIdx.x;
  if (t == 0) init(&barrier, kThreads);
  proxy_fence();
  block.sync();
  unsigned total = 0;
  for (int batch = 0; batch < 3; batch++, in += kThreads) {
    cuda::memcpy_async(block, whole, in, cuda::aligned_size_t<16>(sizeof whole), barrier);
    cuda::memcpy_async(&single[t], in + 3 * t + 1, sizeof(unsigned), barrier);
    cg::memcpy_async(block, grouped, in + 2, sizeof grouped);
    barrier.arrive_and_wait();
    cg::wait(block);
    total = 5 * total + whole[kThreads - 1 - t] + (single[t ^ 1] ^ grouped[(t + 40) % kThreads]);
    barrier.arrive_and_wait();
  }
  out[t] = total;
}

// Warp 0 only produces and the others only consume, through three stages.
__global__ void partitioned(const unsigned* in, unsigned* out) {
  alignas(16) __shared__ unsigned stages[3][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 3> state;
  const int t = threadIdx.x - 32;
  const auto role = t < 0 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, role);
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  unsigned total = 0;
  for (int batch = 0; batch < kBatches; batch++) {
    if (t < 0) {
      pipeline.producer_acquire();
      cuda::memcpy_async(warp, stages[batch % 3], in + batch * kThreads, sizeof stages[0],
                         pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      total = 3 * total + stages[batch % 3][(t + batch) % kThreads];
      pipeline.consumer_release();
    }
  }
  if (t >= 0) out[t] = total;
}

// Each thread prefetches for itself, two batches ahead.
__global__ void per_thread(const unsigned* in, unsigned* out) {
  __shared__ unsigned stages[3][kThreads];
  auto pipeline = cuda::make_pipeline();
  const int t = threadIdx.x;
  unsigned total = 0;
  for (int batch = 0; batch < kBatches + 2; batch++) {
    pipeline.producer_acquire();
    if (batch < kBatches)
      cuda::memcpy_async(&stages[batch % 3][t], in + batch * kThreads + (t + batch) % kThreads, 4,
                         pipeline);
    pipeline.producer_commit();
    if (batch < 2) continue;
    cuda::pipeline_consumer_wait_prior<2>(pipeline);
    total = 3 * total + stages[(batch - 2) % 3][t];
    pipeline.consumer_release();
  }
  out[t] = total;
}

int main() {
  const auto in = random_bits<unsigned>(kCount);
  unsigned *device = upload(in), *out = zeros<unsigned>(kThreads), sum = 0;
  shrinking_sum<<<1, kThreads>>>(device, out);
  auto got = report("shrinking sum", out, kBatches);
  check_each(kBatches, [&](int r) {
    for (int t = 0; t < kThreads; t++) sum += r <= t / 32 * 2 + 2 ? in[r * kThreads + t] : 0;
    return got[r] == sum;
  });
  three_copies<<<1, kThreads>>>(device, out);
  got = report("three copies", out, kThreads);
  check_each(kThreads, [&](int t) {
    unsigned total = 0;
    for (const unsigned* p = in.data(); p < &in[3 * kThreads]; p += kThreads)
      total = 5 * total + p[kThreads - 1 - t] + (p[3 * (t ^ 1) + 1] ^ p[(t + 40) % kThreads + 2]);
    return got[t] == total;
  });
  for (const bool roles : {true, false}) {
    out = zeros<unsigned>(kThreads);
    (roles ? partitioned : per_thread)<<<1, kThreads + 32 * roles>>>(device, out);
    got = report(roles ? "partitioned pipeline" : "pipeline of a thread", out, kThreads);
    check_each(kThreads, [&](int t) {
      unsigned total = 0;
      for (int b = 0; b < kBatches; b++) total = 3 * total + in[b * kThreads + (t + b) % kThreads];
      return got[t] == total;
    });
  }
}
