// needs: cc 9.0a - multicast to some blocks of a cluster, and bulk and tensor reductions
// flags: -arch=sm_90a -cudart shared
#include "common.h"

constexpr int kWords = 256, kBytes = 4 * kWords;

// In a 2 x 2 cluster, a block gets a box shared with its row and a run of words shared with its
// column. It mixes them, and all four results are added up in block 0.
__global__ void mix(const __grid_constant__ CUtensorMap map, const unsigned* runs, unsigned* out) {
  alignas(128) __shared__ unsigned box[kWords], run[kWords], total[kWords];
  __shared__ uint64_t full, added;
  const int t = threadIdx.x, rank = cluster_rank(), x = rank % 2, y = rank / 2;
  total[t] = t;
  if (t == 0) {
    barrier_init(&full, 1);
    barrier_init(&added, 1);
    barrier_expect(&full, 2 * kBytes);
    barrier_expect(&added, rank == 0 ? 3 * kBytes : 0);
  }
  proxy_fence();
  cluster_sync();
  if (t == 0 && x == y)
    SM90A(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(box)),
        "l"(&map), "r"(8), "r"(y * 4), "r"(blockIdx.z), "r"(shared_address(&full)),
        "h"(uint16_t(3 << 2 * y))
        : "memory");
  if (t == 0 && x != y)
    SM90A(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
        " [%0], [%1], %2, [%3], %4;" ::"r"(shared_address(run)),
        "l"(runs + x * kWords), "n"(kBytes), "r"(shared_address(&full)), "h"(uint16_t(5 << x))
        : "memory");
  barrier_wait(&full, 0);
  box[t] *= run[t];
  proxy_fence();
  __syncthreads();
  if (t == 0 && rank > 0)
    asm volatile(
        "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"
        ".add.u32 [%0], [%1], %2, [%3];" ::"r"(remote_address(total, 0)),
        "r"(shared_address(box)), "n"(kBytes), "r"(remote_address(&added, 0))
        : "memory");
  barrier_wait(&added, 0);
  if (rank == 0) out[blockIdx.z * kWords + t] = total[t] + box[t];
  cluster_sync();  // the sources must outlive the copies
}

#define TENSOR(op)                                                     \
  asm volatile("cp.reduce.async.bulk.tensor.3d.global.shared::cta." op \
               ".bulk_group [%0, {%1, %1, %1}], [%2];" ::"l"(&map),    \
               "r"(0), "r"(shared_address(tile))                       \
               : "memory")
#define BULK(op)                                                        \
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." op \
               " [%0], [%1], %2;" ::"l"(target),                        \
               "r"(shared_address(tile)), "n"(kBytes)                   \
               : "memory")

enum Op { kTensorAdd, kTensorMin, kTensorMax, kAddF16, kAddF64, kMinS32, kMaxBf16 };

__global__ void reduce(const __grid_constant__ CUtensorMap map, void* target, const unsigned* in,
                       Op op) {
  alignas(128) __shared__ unsigned tile[kWords];
  tile[threadIdx.x] = in[threadIdx.x];
  proxy_fence();
  __syncthreads();
  if (threadIdx.x > 0) return;
  if (op == kTensorAdd) TENSOR("add");
  if (op == kTensorMin) TENSOR("min");
  if (op == kTensorMax) TENSOR("max");
  if (op == kAddF16) BULK("add.noftz.f16");
  if (op == kAddF64) BULK("add.f64");
  if (op == kMinS32) BULK("min.s32");
  if (op == kMaxBf16) BULK("max.bf16");
  finish_bulk_stores();
}

// The tensor has three of the box's four planes, so a tensor reduction leaves the last alone.
void run(const char* name, Op op, Type type, CUtensorMapDataType code, double tolerance = 0) {
  const int size = type.bits / 8, n = kBytes / size;
  const unsigned width = 64 / size;
  const Matrix before = random_matrix(type, 1, n), in = random_matrix(type, 1, n);
  uint8_t* target = upload(before.bytes);
  const CUtensorMap map = tensor_map(target, {code, size, {width, 4, 3}, {width, 4, 4}});
  reduce<<<1, kWords>>>(map, target, (unsigned*)upload(in.bytes), op);
  const Matrix after = report_matrix(name, target, type, 1, n);
  check_each(n, [&](int i) {
    const double a = before(0, i), b = in(0, i), got = after(0, i);
    if (op <= kTensorMax && i >= n / 4 * 3) return got == a;
    if (op == kTensorMin || op == kMinS32) return got == std::min(a, b);
    if (op == kTensorMax || op == kMaxBf16) return got == std::max(a, b);
    return std::fabs(got - (a + b)) <= tolerance;
  });
}

int main() {
  const auto tensor = random_bits<unsigned>(48 * 11 * 2), runs = random_bits<unsigned>(2 * kWords);
  const Tiling tiling = {CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, {48, 11, 2}, {32, 8, 1}};
  unsigned* out = zeros<unsigned>(2 * kWords);
  launch_clusters(mix, dim3(2, 2, 2), dim3(2, 2), kWords, tensor_map(upload(tensor), tiling),
                  upload(runs), out);
  const auto got = report("multicast", out, 2 * kWords);
  check_each(2 * kWords, [&](int i) {
    const int t = i % kWords;
    unsigned want = t;
    for (int row = t / 32; row <= t / 32 + 4 && row < 11; row += 4)
      want += tensor[(i / kWords * 11 + row) * 48 + 8 + t % 32] * (runs[t] + runs[kWords + t]);
    return got[i] == want;
  });
  run("tensor add f32", kTensorAdd, kF32, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 1e-6);
  run("tensor add bf16", kTensorAdd, kBf16, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2e-2);
  run("tensor min f16", kTensorMin, kF16, CU_TENSOR_MAP_DATA_TYPE_FLOAT16);
  run("tensor max s32", kTensorMax, kS32, CU_TENSOR_MAP_DATA_TYPE_INT32);
  run("bulk add f16", kAddF16, kF16, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2e-3);
  run("bulk add f64", kAddF64, kF64, CU_TENSOR_MAP_DATA_TYPE_FLOAT64);
  run("bulk min s32", kMinS32, kS32, CU_TENSOR_MAP_DATA_TYPE_INT32);
  run("bulk max bf16", kMaxBf16, kBf16, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16);
}
