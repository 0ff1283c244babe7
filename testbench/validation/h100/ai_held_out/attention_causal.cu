// Causal flash attention in bf16 on wgmma, with heads of 128. A warp feeds keys and values by TMA
// to two warpgroups of 64 queries. The weights stay in registers, and V is read transposed.
#include "ptx.h"

constexpr int kHeads = 12, kLength = 1024, kDepth = 128, kRows = kHeads * kLength;
// A tile of 64 rows is two panels of 64 columns. A stage holds a tile of K and one of V.
constexpr int kPanelBytes = 64 * 128, kTileBytes = 2 * kPanelBytes, kStageBytes = 2 * kTileBytes;
constexpr int kStages = 3;
constexpr float kScale = 0.1275f;  // log2(e) / sqrt(kDepth)

__device__ void load_tile(char* to, const CUtensorMap* map, int row, uint64_t* barrier) {
  load_box(to, map, 0, row, barrier);
  load_box(to + kPanelBytes, map, 64, row, barrier);
}

__device__ void score(float (&s)[32], const char* q, const char* k) {
  wgmma_fence();
#pragma unroll
  for (int i = 0; i < 8; i++) {
    const int at = i / 4 * kPanelBytes + i % 4 * 32;
    SM90A(
        "{ .reg .pred add; setp.ne.b32 add, %34, 0;"
        " wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16.bf16 {" REGS32
        "}, %32, %33, add, 1, 1, 0, 0; }"
        : SUMS32("+f", s)
        : "l"(descriptor(q + at)), "l"(descriptor(k + at)), "r"(i)
        : "memory");
  }
  wgmma_commit();
  wgmma_wait<0>();
  pin(s);
}

// A thread's part of two rows of the output. Register i belongs to row i / 2 % 2.
struct Rows {
  float out[64] = {}, highest[2] = {-INFINITY, -INFINITY}, total[2] = {};

  // Turns scores into weights, and rescales what was summed before.
  __device__ void soften(float (&s)[32]) {
#pragma unroll
    for (int r = 0; r < 2; r++) {
      float top = highest[r];
#pragma unroll
      for (int i = 2 * r; i < 32; i += 4) top = fmaxf(top, fmaxf(s[i], s[i + 1]));
      top = lanes_max<4>(top);
      const float shrink = power_of_2((highest[r] - top) * kScale), shift = -top * kScale;
      highest[r] = top;
      total[r] *= shrink;
#pragma unroll
      for (int i = 0; i < 32; i++) out[i / 2 * 4 + 2 * r + i % 2] *= shrink;
#pragma unroll
      for (int i = 0; i < 16; i++) {
        float& x = s[i / 2 * 4 + 2 * r + i % 2];
        x = power_of_2(fmaf(x, kScale, shift));
        total[r] += x;
      }
    }
  }

  __device__ void add(const float (&weights)[32], const char* v) {
    unsigned p[16];
#pragma unroll
    for (int i = 0; i < 16; i++) p[i] = pack_bf16(weights[2 * i], weights[2 * i + 1]);
    pin(p);
    pin(out);
    wgmma_fence();
#pragma unroll
    for (int i = 0; i < 16; i += 4)
      SM90A("wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" REGS64
            "}, {%64, %65, %66, %67}, %68, 1, 1, 1, 1;"
            : SUMS64("+f", out)
            : "r"(p[i]), "r"(p[i + 1]), "r"(p[i + 2]), "r"(p[i + 3]),
              "l"(descriptor(v + i * 4 * 128, kPanelBytes))
            : "memory");
    wgmma_commit();
    wgmma_wait<0>();
    pin(out);
  }

  __device__ void store(uint16_t* to) const {
#pragma unroll
    for (int r = 0; r < 2; r++) {
      const float scale = __fdividef(1, lanes_sum<4>(total[r]));
#pragma unroll
      for (int i = 2 * r; i < 64; i += 4)
        *(unsigned*)&to[r * 8 * kDepth + i / 4 * 8] = pack_bf16(out[i] * scale, out[i + 1] * scale);
    }
  }
};

__global__ void __launch_bounds__(288)
    attention_causal(const __grid_constant__ CUtensorMap q, const __grid_constant__ CUtensorMap k,
                     const __grid_constant__ CUtensorMap v, uint16_t* out) {
  __shared__ Ring<kStages> ring;
  __shared__ uint64_t have_queries;
  char *queries = aligned_shared(), *stages = queries + 2 * kTileBytes;
  const int t = threadIdx.x, group = __shfl_sync(~0u, t / 128, 0);
  const int head = blockIdx.y * kLength, first = blockIdx.x * 128;
  if (t == 0) {
    barrier_init(&have_queries, 1);
    ring.init(8);
  }
  __syncthreads();
  if (group == 2) {
    if (t > 256) return;
    barrier_expect(&have_queries, 2 * kTileBytes);
    for (int g = 0; g < 2; g++)
      load_tile(queries + g * kTileBytes, &q, head + first + g * 64, &have_queries);
    for (int step = 0; step < first / 64 + 2; step++) {
      char* stage = stages + step % kStages * kStageBytes;
      uint64_t* full = ring.acquire(step, kStageBytes);
      load_tile(stage, &k, head + step * 64, full);
      load_tile(stage + kTileBytes, &v, head + step * 64, full);
    }
    return;
  }
  const int row = t / 32 * 16 + t % 32 / 4, diagonal = first / 64 + group;
  Rows rows;
  float s[32] = {};
  barrier_wait(&have_queries, 0);
  for (int step = 0; step <= diagonal; step++) {
    const char* stage = stages + step % kStages * kStageBytes;
    ring.wait(step);
    score(s, queries + group * kTileBytes, stage);
    if (step == diagonal) {
#pragma unroll
      for (int i = 0; i < 32; i++)
        if (i / 4 * 8 + t % 4 * 2 + i % 2 > row % 64 + i / 2 % 2 * 8) s[i] = -INFINITY;
    }
    rows.soften(s);
    rows.add(s, stage + kTileBytes);
    ring.release(step);
  }
  rows.store(out + (head + first + row) * kDepth + t % 4 * 2);
}

int main() {
  const int n = kRows * kDepth;
  const auto q = random_bf16(n, 1, 3), k = random_bf16(n, 2, 3), v = random_bf16(n, 3);
  auto map = [](const vector<uint16_t>& m) {
    return tensor_map(upload(m), {kDepth, kRows}, {64, 64});
  };
  uint16_t* out = device_zeros<uint16_t>(n);
  launch(attention_causal, dim3(kLength / 128, kHeads), 1, 288,
         2 * kTileBytes + kStages * kStageBytes, map(q), map(k), map(v), out);
  const auto got = download(out, n);
  for (int e : samples(n, 100)) {
    const int row = e / kDepth;
    double sum = 0, total = 0;
    for (int key = row - row % kLength; key <= row; key++) {
      double dot = 0;
      for (int i = 0; i < kDepth; i++)
        dot += from_bf16(q[row * kDepth + i]) * from_bf16(k[key * kDepth + i]);
      const double weight = std::exp2(kScale * dot);
      total += weight;
      sum += weight * from_bf16(v[key * kDepth + e % kDepth]);
    }
    expect_near(from_bf16(got[e]), sum / total, 6e-3);
  }
  return verdict();
}
