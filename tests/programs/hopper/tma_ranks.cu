// needs: cc 9.0 - TMA of ranks 1, 3, 4 and 5, with element steps and boxes that overhang
// flags: -arch=sm_90a -cudart shared
#include "common.h"

struct Corner {
  int x[5];
};

#define CORNER "r"(c.x[0]), "r"(c.x[1]), "r"(c.x[2]), "r"(c.x[3]), "r"(c.x[4])
#define LOAD(rank, corner)                                                                   \
  asm volatile("cp.async.bulk.tensor." rank                                                  \
               ".shared::cluster.global.mbarrier::complete_tx::bytes"                        \
               ".L2::cache_hint [%5], [%6, {" corner "}], [%7], %8;" ::CORNER,               \
               "r"(shared_address(tile)), "l"(&map), "r"(shared_address(&full)), "l"(policy) \
               : "memory")
#define STORE(rank, corner)                                                                     \
  asm volatile("cp.async.bulk.tensor." rank ".global.shared::cta.tile.bulk_group [%6, {" corner \
               "}], [%5];" ::CORNER,                                                            \
               "r"(shared_address(tile)), "l"(&map)                                             \
               : "memory")
#define BY_RANK(COPY)                          \
  if (rank == 1) COPY("1d", "%0");             \
  if (rank == 3) COPY("3d", "%0, %1, %2");     \
  if (rank == 4) COPY("4d", "%0, %1, %2, %3"); \
  if (rank == 5) COPY("5d", "%0, %1, %2, %3, %4")

// Both kernels move the box just as it lies in shared memory.
__global__ void load(const __grid_constant__ CUtensorMap map, int rank, Corner c, int bytes,
                     uint4* out) {
  alignas(1024) __shared__ uint4 tile[512];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) {
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_last.b64 %0;" : "=l"(policy));
    barrier_init(&full, 1);
    proxy_fence();
    barrier_expect(&full, bytes);
    BY_RANK(LOAD);
  }
  __syncthreads();
  barrier_wait(&full, 0);
  for (int i = threadIdx.x; i < bytes / 16; i += blockDim.x) out[i] = tile[i];
}

__global__ void store(const __grid_constant__ CUtensorMap map, int rank, Corner c, int bytes,
                      const uint4* in) {
  alignas(1024) __shared__ uint4 tile[512];
  for (int i = threadIdx.x; i < bytes / 16; i += blockDim.x) tile[i] = in[i];
  proxy_fence();
  __syncthreads();
  if (threadIdx.x > 0) return;
  BY_RANK(STORE);
  finish_bulk_stores();
}

// For each byte of the box in shared memory, its offset in the tensor, or -1 if it lies outside.
vector<int> sources(const Tiling& t, Corner corner) {
  vector<int> offsets(t.element_bytes);
  for (int i = 0; i < t.element_bytes; i++) offsets[i] = i;
  int stride = t.element_bytes;
  for (size_t d = 0; d < t.sizes.size(); stride *= t.sizes[d++]) {
    vector<int> wider;
    for (int x = corner.x[d]; x < corner.x[d] + (int)t.box[d]; x += t.steps[d])
      for (const int inner : offsets)
        wider.push_back(inner < 0 || x < 0 || x >= (int)t.sizes[d] ? -1 : inner + x * stride);
    offsets = wider;
  }
  vector<int> placed(offsets.size());
  for (size_t i = 0; i < offsets.size(); i++) placed.at(swizzled(i, t.swizzle_bytes)) = offsets[i];
  return placed;
}

void run(const char* name, const Tiling& t, Corner from, Corner to) {
  int size = t.element_bytes;
  for (const int extent : t.sizes) size *= extent;
  auto tensor = random_bits<uint8_t>(size);
  uint8_t* device = upload(tensor);
  const CUtensorMap map = tensor_map(device, t);

  auto offsets = sources(t, from);
  const int bytes = offsets.size(), rank = t.sizes.size();
  uint8_t* box = zeros<uint8_t>(bytes);
  load<<<1, 64>>>(map, rank, from, bytes, (uint4*)box);
  printf("%s, ", name);
  const auto loaded = report("load", box, bytes);
  check_each(bytes, [&](int i) {
    return offsets[i] >= 0 ? loaded[i] == tensor[offsets[i]] : (loaded[i] != 0) == t.nan_fill;
  });

  store<<<1, 64>>>(map, rank, to, bytes, (uint4*)box);
  offsets = sources(t, to);
  for (int i = 0; i < bytes; i++)
    if (offsets[i] >= 0) tensor[offsets[i]] = loaded[i];
  printf("%s, ", name);
  const auto stored = report("store", device, size);
  check_each(size, [&](int i) { return stored[i] == tensor[i]; });
}

int main() {
  const auto u8 = CU_TENSOR_MAP_DATA_TYPE_UINT8, s32 = CU_TENSOR_MAP_DATA_TYPE_INT32;
  const auto bf16 = CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, f64 = CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
  run("1-D bytes", {u8, 1, {1008}, {208}}, {-48}, {896});
  run("1-D f64, NaN fill", {f64, 8, {90}, {40}, {1}, 16, true}, {64}, {2});
  run("3-D", {s32, 4, {20, 9, 6}, {12, 5, 3}}, {12, -2, 4}, {4, 6, 1});
  run("3-D, steps", {s32, 4, {24, 17, 11}, {8, 7, 8}, {1, 2, 3}}, {-4, 12, -3}, {8, 1, 5});
  run("3-D bf16, swizzle 64, NaN fill", {bf16, 2, {72, 10, 5}, {32, 6, 4}, {1, 1, 1}, 64, true},
      {48, 7, -1}, {8, 0, 2});
  run("4-D bytes, steps, swizzle 32", {u8, 1, {48, 9, 9, 3}, {32, 8, 6, 2}, {1, 2, 2, 1}, 32},
      {16, -1, -1, 1}, {32, 2, 3, 0});
  run("5-D", {bf16, 2, {16, 3, 4, 3, 5}, {8, 2, 3, 2, 3}}, {8, 2, -1, 1, 3}, {0, 0, 2, 2, 1});
  run("5-D f64, steps, swizzle 128",
      {f64, 8, {20, 4, 7, 2, 9}, {16, 2, 5, 2, 8}, {1, 1, 2, 1, 4}, 128}, {6, 3, 1, 0, -2},
      {0, 1, 4, 1, 3});
}
