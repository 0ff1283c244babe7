// needs: cc 9.0 - atomics on vectors and on 128 bits, in global and shared memory, and alloca
// flags: -arch=sm_90a -cudart shared
#include <alloca.h>
#include "common.h"

constexpr int kThreads = 64, kSlots = 8;

// Whole numbers add up exactly, so the order of the threads does not show.
__global__ void add_floats(const int* in, float4* fours, float2* twos) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[t] % 1000;
  asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(fours + t % kSlots), "f"(x),
               "f"(-x), "f"(1.0f), "f"(2 * x)
               : "memory");
  asm volatile(
      "{ .reg .f32 x, y; atom.add.v2.f32 {x, y}, [%0], {%1, %2}; }" ::"l"(twos + t % kSlots),
      "f"(x), "f"((float)t)
      : "memory");
}

// Each thread owns its 16 bytes of `sums`, and all contend for `extremes`.
__global__ void halves(const uint4* in, uint4* sums, uint4* old, uint4* extremes) {
  const int t = threadIdx.x;
  const uint4 x = in[t];
  asm volatile("atom.global.add.noftz.v4.bf16x2 {%0, %1, %2, %3}, [%4], {%5, %6, %7, %8};"
               : "=r"(old[t].x), "=r"(old[t].y), "=r"(old[t].z), "=r"(old[t].w)
               : "l"(sums + t), "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w)
               : "memory");
  const uint16_t* h = (const uint16_t*)&x;
  asm volatile(
      "red.relaxed.gpu.global.min.noftz.v8.bf16 [%0], {%1, %2, %3, %4, %5, %6, %7, %8};" ::"l"(
          extremes + t % kSlots),
      "h"(h[0]), "h"(h[1]), "h"(h[2]), "h"(h[3]), "h"(h[4]), "h"(h[5]), "h"(h[6]), "h"(h[7])
      : "memory");
}

struct alignas(16) Pair {
  uint64_t sum, parity;
};

__device__ Pair compare_and_swap(Pair* target, Pair expected, Pair x) {
  asm volatile(
      "{ .reg .b128 expected, x; mov.b128 expected, {%3, %4}; mov.b128 x, {%0, %1};"
      " atom.cas.b128 x, [%2], expected, x; mov.b128 {%0, %1}, x; }"
      : "+l"(x.sum), "+l"(x.parity)
      : "l"(target), "l"(expected.sum), "l"(expected.parity)
      : "memory");
  return x;
}

__device__ Pair exchange_shared(Pair* target, Pair x) {
  asm volatile(
      "{ .reg .b128 x; mov.b128 x, {%0, %1}; atom.shared.exch.b128 x, [%2], x;"
      " mov.b128 {%0, %1}, x; }"
      : "+l"(x.sum), "+l"(x.parity)
      : "r"(shared_address(target))
      : "memory");
  return x;
}

__device__ void merge(Pair* target, Pair x) {
  for (Pair seen = {};;) {
    const Pair found =
        compare_and_swap(target, seen, Pair{seen.sum + x.sum, seen.parity ^ x.parity});
    if (found.sum == seen.sum && found.parity == seen.parity) return;
    seen = found;
  }
}

// Merges by 128-bit compare-and-swap, within the block and then across blocks.
__global__ void merge_pairs(const int* in, Pair* out) {
  __shared__ Pair partial[kSlots];
  if (threadIdx.x < kSlots) partial[threadIdx.x] = {};
  __syncthreads();
  const uint64_t x = in[blockIdx.x * blockDim.x + threadIdx.x];
  merge(&partial[threadIdx.x % kSlots], {x, x * x});
  __syncthreads();
  if (threadIdx.x < kSlots)
    merge(&out[threadIdx.x], exchange_shared(&partial[threadIdx.x], Pair{}));
}

// Every level keeps a buffer whose size depends on the thread, alive across the next call.
__host__ __device__ __noinline__ unsigned fold(const int* in, int n, int depth) {
  int* buffer = (int*)alloca(n * sizeof(int));
  for (int i = 0; i < n; i++) buffer[i] = in[n - 1 - i] ^ depth;
  unsigned result = depth > 0 ? fold(buffer, (n + 1) / 2, depth - 1) : 0;
  for (int i = 0; i < n; i++) result = 31 * result + buffer[(result + i) % n];
  return result;
}

__global__ void fold_each(const int* in, unsigned* out) {
  out[threadIdx.x] = fold(in + threadIdx.x, 1 + threadIdx.x % 11, threadIdx.x % 4);
}

int main() {
  const int n = 2 * kThreads;
  const auto values = random_bits<int>(n);
  const int* in = upload(values);
  vector<float> want(6 * kSlots);
  vector<Pair> pairs(kSlots);
  for (int t = 0; t < n; t++) {
    const float x = values[t] % 1000, terms[] = {x, -x, 1, 2 * x, x, (float)t};
    for (int i = 0; i < 4; i++) want[t % kSlots * 4 + i] += terms[i];
    for (int i = 0; i < 2; i++) want[4 * kSlots + t % kSlots * 2 + i] += terms[4 + i];
    pairs[t % kSlots].sum += values[t];
    pairs[t % kSlots].parity ^= (uint64_t)values[t] * values[t];
  }
  float* floats = zeros<float>(6 * kSlots);
  add_floats<<<2, kThreads>>>(in, (float4*)floats, (float2*)(floats + 4 * kSlots));
  const auto added = report("float4 and float2", floats, 6 * kSlots);
  check_each(6 * kSlots, [&](int i) { return added[i] == want[i]; });

  const Matrix x = random_matrix(kBf16, kThreads, 8), y = random_matrix(kBf16, kThreads, 8);
  uint4 *sums = (uint4*)upload(y.bytes), *old = zeros<uint4>(kThreads),
        *least = zeros<uint4>(kSlots);
  halves<<<1, kThreads>>>((uint4*)upload(x.bytes), sums, old, least);
  const Matrix sum = report_matrix("bf16x2 sums", sums, kBf16, kThreads, 8);
  const Matrix before = report_matrix("bf16x2 old values", old, kBf16, kThreads, 8);
  check_each(8 * kThreads, [&](int i) {
    return before(0, i) == y(0, i) && std::fabs(sum(0, i) - x(0, i) - y(0, i)) < 2e-2;
  });
  const Matrix minima = report_matrix("bf16 minima", least, kBf16, kSlots, 8);
  check_each(8 * kSlots, [&](int i) {
    double lowest = 0;
    for (int t = i / 8; t < kThreads; t += kSlots) lowest = std::min(lowest, x(t, i % 8));
    return minima(0, i) == lowest;
  });

  Pair* merged = zeros<Pair>(kSlots);
  merge_pairs<<<2, kThreads>>>(in, merged);
  const auto got = report("128-bit pairs", merged, kSlots);
  check_each(kSlots, [&](int i) { return !memcmp(&got[i], &pairs[i], sizeof(Pair)); });

  unsigned* out = zeros<unsigned>(kThreads);
  fold_each<<<1, kThreads>>>(in, out);
  const auto folded = report("alloca", out, kThreads);
  check_each(kThreads, [&](int t) { return folded[t] == fold(&values[t], 1 + t % 11, t % 4); });
}
