// Flash attention on tensor cores, for sm_80 and later: O = softmax(Q K' / sqrt(DEPTH)) V in f16.
// A warp owns 16 queries and meets the keys a tile at a time, so the scores never leave its
// registers. cp.async fetches the next tile meanwhile.
// Usage: attention [scale]   (the number of heads is proportional to scale)
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef BASE_HEADS
#define BASE_HEADS 4
#endif
#ifndef LENGTH
#define LENGTH 256
#endif
#define DEPTH 64
#define TILE 64  // queries in a block, and keys in a step

static_assert(LENGTH % TILE == 0, "LENGTH must be a whole number of tiles");

constexpr int kThreads = TILE / 16 * 32;
constexpr float kScale = 1.442695f / 8;  // log2(e) / sqrt(DEPTH), for powers of 2

// The padding puts the eight rows that ldmatrix reads together in different banks.
struct alignas(16) Tile {
  half at[TILE][DEPTH + 8];
};

// A thread's part of 16 x 16 halves: top left, bottom left, top right and bottom right.
struct Fragment {
  unsigned pair[4];
};

// A thread's part of 16 x 8 sums: two neighbours in row lane / 4, and the two that are 8 rows
// below.
using Sums = float[2][2];

static __device__ unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

static __device__ void start_copy(Tile& tile, const half* rows) {
#pragma unroll
  for (int done = 0; done < TILE * DEPTH; done += 8 * kThreads) {
    const unsigned i = done + 8 * threadIdx.x;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                     shared_address(&tile.at[i / DEPTH][i % DEPTH])),
                 "l"(rows + i)
                 : "memory");
  }
}

static __device__ void finish_copies() {
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
}

// Each lane points ldmatrix at one row of one quarter of a fragment.
static __device__ unsigned lane_address(const Tile& tile, int row, int column) {
  const unsigned lane = threadIdx.x % 32;
  return shared_address(&tile.at[row + lane % 16][column + lane / 16 * 8]);
}

static __device__ Fragment load_fragment(const Tile& tile, int row, int column) {
  Fragment f;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(f.pair[0]), "=r"(f.pair[1]), "=r"(f.pair[2]), "=r"(f.pair[3])
               : "r"(lane_address(tile, row, column))
               : "memory");
  return f;
}

// Each quarter is transposed in its place.
static __device__ Fragment load_transposed(const Tile& tile, int row, int column) {
  Fragment f;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(f.pair[0]), "=r"(f.pair[1]), "=r"(f.pair[2]), "=r"(f.pair[3])
               : "r"(lane_address(tile, row, column))
               : "memory");
  return f;
}

// d += a * b, where b is 16 x 8 and comes as its upper and its lower half.
static __device__ void multiply(Sums& d, const Fragment& a, unsigned upper, unsigned lower) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
      " {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0][0]), "+f"(d[0][1]), "+f"(d[1][0]), "+f"(d[1][1])
      : "r"(a.pair[0]), "r"(a.pair[1]), "r"(a.pair[2]), "r"(a.pair[3]), "r"(upper), "r"(lower));
}

static __device__ unsigned pack(float low, float high) {
  unsigned pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

static __device__ float power_of_2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// Four neighbouring lanes share a row.
static __device__ float row_max(float x) {
  x = fmaxf(x, __shfl_xor_sync(~0u, x, 1));
  return fmaxf(x, __shfl_xor_sync(~0u, x, 2));
}

static __device__ float row_sum(float x) {
  x += __shfl_xor_sync(~0u, x, 1);
  return x + __shfl_xor_sync(~0u, x, 2);
}

// scores += queries * keys'
static __device__ void score(Sums (&scores)[TILE / 8], const Fragment (&queries)[DEPTH / 16],
                             const Tile& keys) {
#pragma unroll
  for (int d = 0; d < DEPTH / 16; d++) {
#pragma unroll
    for (int j = 0; j < TILE / 8; j += 2) {
      const Fragment k = load_fragment(keys, 8 * j, 16 * d);
      multiply(scores[j], queries[d], k.pair[0], k.pair[2]);
      multiply(scores[j + 1], queries[d], k.pair[1], k.pair[3]);
    }
  }
}

// The weighted sum of the values so far, for a thread's two rows. Weights are relative to the row's
// highest score so far, so what has been summed shrinks whenever that rises.
struct Average {
  Sums sums[DEPTH / 8] = {};
  float highest[2] = {-INFINITY, -INFINITY}, total_weight[2] = {};

  // Turns the scores of row r into weights.
  __device__ void weigh(Sums (&scores)[TILE / 8], int r) {
    float top = highest[r];
#pragma unroll
    for (const Sums& s : scores) top = fmaxf(top, fmaxf(s[r][0], s[r][1]));
    top = row_max(top);
    const float shrink = power_of_2((highest[r] - top) * kScale);
    highest[r] = top;
    total_weight[r] *= shrink;
#pragma unroll
    for (Sums& s : sums)
      for (float& x : s[r]) x *= shrink;
#pragma unroll
    for (Sums& s : scores) {
      for (float& x : s[r]) x = power_of_2(fmaf(x, kScale, -top * kScale));
      total_weight[r] += s[r][0] + s[r][1];
    }
  }

  // Two neighbouring results of one product are laid out just as the next one takes its A.
  __device__ void add(const Sums (&weights)[TILE / 8], const Tile& values) {
#pragma unroll
    for (int j = 0; j < TILE / 8; j += 2) {
      Fragment w;
      for (int i = 0; i < 4; i++)
        w.pair[i] = pack(weights[j + i / 2][i % 2][0], weights[j + i / 2][i % 2][1]);
#pragma unroll
      for (int d = 0; d < DEPTH / 8; d += 2) {
        const Fragment v = load_transposed(values, 8 * j, 8 * d);
        multiply(sums[d], w, v.pair[0], v.pair[1]);
        multiply(sums[d + 1], w, v.pair[2], v.pair[3]);
      }
    }
  }

  __device__ void store(half* row, int r) const {
    const float scale = 1 / row_sum(total_weight[r]);
#pragma unroll
    for (int d = 0; d < DEPTH / 8; d++)
      *(unsigned*)&row[8 * d + threadIdx.x % 4 * 2] =
          pack(sums[d][r][0] * scale, sums[d][r][1] * scale);
  }
};

__global__ void __launch_bounds__(kThreads)
    attention(const half* q, const half* k, const half* v, half* o) {
  __shared__ Tile query_tile, keys[2], values[2];
  const int head = blockIdx.y * LENGTH, first = head + blockIdx.x * TILE, warp = threadIdx.x / 32;
  auto fetch = [&](int step) {
    start_copy(keys[step % 2], k + (head + step * TILE) * DEPTH);
    start_copy(values[step % 2], v + (head + step * TILE) * DEPTH);
  };
  start_copy(query_tile, q + first * DEPTH);
  fetch(0);
  finish_copies();
  Fragment queries[DEPTH / 16];
#pragma unroll
  for (int d = 0; d < DEPTH / 16; d++) queries[d] = load_fragment(query_tile, 16 * warp, 16 * d);

  Average average;
#pragma unroll 1
  for (int step = 0; step < LENGTH / TILE; step++) {
    if (step + 1 < LENGTH / TILE) fetch(step + 1);
    Sums scores[TILE / 8] = {};
    score(scores, queries, keys[step % 2]);
    average.weigh(scores, 0);
    average.weigh(scores, 1);
    average.add(scores, values[step % 2]);
    finish_copies();
  }
  const int row = first + 16 * warp + threadIdx.x % 32 / 4;
  average.store(o + row * DEPTH, 0);
  average.store(o + (row + 8) * DEPTH, 1);
}

static int fail(const char* why) {
  printf("FAIL attention: %s\n", why);
  return 1;
}
#define CHECK(call)                                \
  do {                                             \
    if ((call) != cudaSuccess) return fail(#call); \
  } while (0)

static unsigned next(unsigned& s) {
  s = s * 1664525u + 1013904223u;
  return s >> 16;
}

// Compares one row of the output with the definition, given its query and its head's keys and
// values.
static bool is_right(const half* got, const half* query, const half* keys, const half* values) {
  double sums[DEPTH] = {}, total_weight = 0;
  for (int j = 0; j < LENGTH; j++) {
    double dot = 0;
    for (int d = 0; d < DEPTH; d++) dot += (float)query[d] * (float)keys[j * DEPTH + d];
    const double weight = std::exp(dot / std::sqrt(DEPTH));
    total_weight += weight;
    for (int d = 0; d < DEPTH; d++) sums[d] += weight * (float)values[j * DEPTH + d];
  }
  for (int d = 0; d < DEPTH; d++)
    if (!(std::fabs((float)got[d] - sums[d] / total_weight) < 3e-3)) return false;
  return true;
}

int main(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  if (scale < 1 || scale > 1000) return fail("scale must be 1 to 1000");
  const int heads = BASE_HEADS * scale, n = heads * LENGTH * DEPTH;
  const size_t bytes = n * sizeof(half);

  std::vector<half> inputs(3 * n), o(n);
  unsigned seed = 1;
  for (half& x : inputs) x = (float)next(seed) / 16384 - 2;
  const half *q = inputs.data(), *k = q + n, *v = k + n;

  half *in, *out;
  CHECK(cudaMalloc(&in, 3 * bytes));
  CHECK(cudaMalloc(&out, bytes));
  CHECK(cudaMemcpy(in, inputs.data(), 3 * bytes, cudaMemcpyHostToDevice));
  attention<<<dim3(LENGTH / TILE, heads), kThreads>>>(in, in + n, in + 2 * n, out);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(o.data(), out, bytes, cudaMemcpyDeviceToHost));

  // Every 13th row: that reaches every warp, and every place in a warp.
  for (int row = 0; row < heads * LENGTH; row += 13) {
    const int at = row * DEPTH, head = row / LENGTH * LENGTH * DEPTH;
    if (!is_right(&o[at], q + at, k + head, v + head)) return fail("wrong output");
  }
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
  printf("PASS attention heads=%d length=%d depth=%d\n", heads, LENGTH, DEPTH);
  return 0;
}
