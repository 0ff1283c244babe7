// Random tensor maps of every rank, type, swizzle and step, loaded, stored and reduced at corners
// in and out of bounds; and what the encoder refuses.
#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr unsigned kTensorBytes = 1 << 16;
constexpr unsigned kTileBytes = 1 << 13;

static unsigned below(unsigned bound) {
  static unsigned state = 0x2545f491;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return (state >> 4) % bound;
}

struct Copy {
  int rank;
  int corner[5];
  unsigned bytes;
  unsigned offset;
  enum Kind : uint8_t { kLoad, kStore, kAdd, kMaximum } kind;
};

#define FOR_RANK(BEFORE, MIDDLE, AFTER)                                                    \
  if (copy.rank == 1) asm volatile(BEFORE "1d" MIDDLE "{%3}" AFTER::OPERANDS);             \
  if (copy.rank == 2) asm volatile(BEFORE "2d" MIDDLE "{%3, %4}" AFTER::OPERANDS);         \
  if (copy.rank == 3) asm volatile(BEFORE "3d" MIDDLE "{%3, %4, %5}" AFTER::OPERANDS);     \
  if (copy.rank == 4) asm volatile(BEFORE "4d" MIDDLE "{%3, %4, %5, %6}" AFTER::OPERANDS); \
  if (copy.rank == 5) asm volatile(BEFORE "5d" MIDDLE "{%3, %4, %5, %6, %7}" AFTER::OPERANDS)
#define OPERANDS                                                                                   \
  "l"(&map), "r"(at), "r"(barrier), "r"(copy.corner[0]), "r"(copy.corner[1]), "r"(copy.corner[2]), \
      "r"(copy.corner[3]), "r"(copy.corner[4]) : "memory"

// It gives up on a barrier that expects other bytes than come.
__device__ bool completes(unsigned barrier) {
  unsigned done = 0;
  for (int tries = 0; tries < 2000 && done == 0; ++tries) {
    asm volatile(
        "{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(barrier)
        : "memory");
  }
  return done != 0;
}

__global__ void move(const __grid_constant__ CUtensorMap map, Copy copy, uint4* tile_out) {
  __shared__ __align__(1024) uint4 tile[kTileBytes / 16];
  __shared__ uint64_t full;
  for (unsigned i = threadIdx.x; i < kTileBytes / 16; i += blockDim.x)
    tile[i] = {0x3c003c00 + i, 0x3f80c000 + i, i * 0x01030507, 0x40000000 - i};
  const auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(&full));
  const auto at = static_cast<unsigned>(__cvta_generic_to_shared(tile)) + copy.offset;
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier));
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0 && copy.kind == Copy::kLoad) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier),
                 "r"(copy.bytes));
    FOR_RANK("cp.async.bulk.tensor.",
             ".shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%0, ", "], [%2];");
    if (!completes(barrier)) printf("  the barrier did not complete\n");
  } else if (threadIdx.x == 0) {
    // NOLINTBEGIN(bugprone-branch-clone): it does not see how the asm statements differ.
    if (copy.kind == Copy::kStore) {
      FOR_RANK("cp.async.bulk.tensor.", ".global.shared::cta.bulk_group [%0, ", "], [%1];");
    } else if (copy.kind == Copy::kAdd) {
      FOR_RANK("cp.reduce.async.bulk.tensor.", ".global.shared::cta.add.bulk_group [%0, ",
               "], [%1];");
    } else {
      FOR_RANK("cp.reduce.async.bulk.tensor.", ".global.shared::cta.max.bulk_group [%0, ",
               "], [%1];");
    }
    // NOLINTEND(bugprone-branch-clone)
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < kTileBytes / 16; i += blockDim.x) tile_out[i] = tile[i];
}

struct Shape {
  unsigned type = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  unsigned rank = 2;
  char* base = nullptr;
  cuuint64_t sizes[5] = {16, 16, 1, 1, 1};
  cuuint64_t strides[4] = {64, 1024, 1024, 1024};
  cuuint32_t box[5] = {8, 8, 1, 1, 1};
  cuuint32_t steps[5] = {1, 1, 1, 1, 1};
  unsigned swizzle = 0;
  unsigned fill = 0;

  int encode(CUtensorMap& map) const {
    decltype(&cuTensorMapEncodeTiled) call = nullptr;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", reinterpret_cast<void**>(&call),
                                     12000, cudaEnableDefault);
    return call(&map, static_cast<CUtensorMapDataType>(type), rank, base, sizes, strides, box,
                steps, CU_TENSOR_MAP_INTERLEAVE_NONE, static_cast<CUtensorMapSwizzle>(swizzle),
                CU_TENSOR_MAP_L2_PROMOTION_L2_128B, static_cast<CUtensorMapFloatOOBfill>(fill));
  }
};

/// False if the tensor or the box has come out too large.
static bool draw(Shape& shape, Copy& copy) {
  constexpr unsigned kElementBytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  copy.kind = static_cast<Copy::Kind>(std::max(below(6), 2U) - 2);
  constexpr unsigned kAdded[] = {2, 3, 4, 6, 7, 8, 9, 10};
  constexpr unsigned kCompared[] = {2, 3, 4, 5, 6, 9};
  shape.type = copy.kind == Copy::kAdd       ? kAdded[below(8)]
               : copy.kind == Copy::kMaximum ? kCompared[below(6)]
                                             : below(13);
  const unsigned element = kElementBytes[shape.type];
  copy.rank = static_cast<int>(shape.rank = 1 + below(5));
  shape.swizzle = below(4);
  shape.fill = shape.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16 ? below(2) : 0;
  const unsigned span = 16U << shape.swizzle;
  const unsigned row = shape.swizzle == 0 ? 16 * (1 + below(12))
                       : below(4) != 0    ? span
                                          : 16 * (1 + below(span / 16));
  const bool stepped = below(3) == 0;
  uint64_t extent = element;
  unsigned rows = 1;
  copy.bytes = element;
  for (unsigned axis = 0; axis < shape.rank; ++axis) {
    shape.sizes[axis] = axis == 0 ? 1 + below(300 / element) : 1 + below(20 / shape.rank + 1);
    if (axis != 0) shape.strides[axis - 1] = extent;
    extent = (extent * shape.sizes[axis] + 15) / 16 * 16 + uint64_t{16} * below(3);
    shape.box[axis] = axis == 0 ? row / element : 1 + below(16 / shape.rank + 1);
    shape.steps[axis] = stepped && axis != 0 ? 1 + below(3) : 1;
    const unsigned count = (shape.box[axis] + shape.steps[axis] - 1) / shape.steps[axis];
    copy.bytes *= count;
    rows *= axis == 0 ? 1 : count;
    const int unit = axis == 0 ? static_cast<int>(16 / element) : 1;
    const int early = copy.kind == Copy::kLoad && below(4) == 0 ? 2 : 0;
    copy.corner[axis] =
        (static_cast<int>(below(static_cast<unsigned>(shape.sizes[axis]))) / 2 / unit - early) *
        unit;
  }
  copy.offset = 128 * below(8);
  return extent <= kTensorBytes && rows * std::max(row, span) + 2048 <= kTileBytes;
}

static void show_refusals(char* memory) {
  const auto show = [memory](const char* what, void (*spoil)(Shape&)) {
    Shape shape;
    shape.base = memory;
    spoil(shape);
    CUtensorMap map;
    printf("%s: %d\n", what, shape.encode(map));
  };
  show("nothing wrong", [](Shape&) {});
  show("rank 0", [](Shape& s) { s.rank = 0; });
  show("odd base", [](Shape& s) { s.base += 8; });
  show("null base", [](Shape& s) { s.base = nullptr; });
  show("empty size", [](Shape& s) { s.sizes[1] = 0; });
  show("size 2^32", [](Shape& s) { s.sizes[1] = 1ULL << 32; });
  show("larger size", [](Shape& s) { s.sizes[1] = (1ULL << 32) + 1; });
  show("odd stride", [](Shape& s) { s.strides[0] = 72; });
  show("short stride", [](Shape& s) { s.strides[0] = 16; });
  show("no stride", [](Shape& s) { s.strides[0] = 0; });
  show("long stride", [](Shape& s) { s.strides[0] = 1ULL << 40; });
  show("empty box", [](Shape& s) { s.box[1] = 0; });
  show("long box", [](Shape& s) { s.box[1] = 257; });
  show("box of 256 KiB", [](Shape& s) { s.box[0] = s.box[1] = 256; });
  show("box of 228 KiB", [](Shape& s) { s.box[0] = 256, s.box[1] = 228; });
  show("box of 229 KiB", [](Shape& s) { s.box[0] = 256, s.box[1] = 229; });
  show("odd box", [](Shape& s) { s.box[0] = 6; });
  show("no step", [](Shape& s) { s.steps[1] = 0; });
  show("long step", [](Shape& s) { s.steps[1] = 9; });
  show("box wider than its swizzle", [](Shape& s) { s.swizzle = 1, s.box[0] = 12; });
  show("swizzle of a later chip", [](Shape& s) { s.swizzle = 4; });
  show("NaN among integers", [](Shape& s) { s.fill = 1; });
  show("type of a later chip", [](Shape& s) { s.type = 13; });
}

int main() {
  std::vector<unsigned> first((kTensorBytes + kTileBytes) / 4);
  for (unsigned& word : first) word = below(1 << 16) << 16 | below(1 << 16);
  std::vector<unsigned> last = first;
  char* memory = nullptr;
  cudaMalloc(&memory, 4 * first.size());
  for (int number = 0; number < 160;) {
    Shape shape;
    shape.base = memory;
    Copy copy{};
    if (!draw(shape, copy)) continue;
    CUtensorMap map;
    const int refusal = shape.encode(map);
    cudaMemcpy(memory, first.data(), 4 * first.size(), cudaMemcpyHostToDevice);
    if (refusal == 0) move<<<1, 128>>>(map, copy, reinterpret_cast<uint4*>(memory + kTensorBytes));
    const cudaError_t error =
        cudaMemcpy(last.data(), memory, 4 * last.size(), cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (const unsigned word : last) hash = (hash ^ hash >> 15 ^ word) * 0x01000193;
    printf("%d: kind %d, rank %u, type %u, swizzle %u, box %u: %d %d %08x\n", number++, copy.kind,
           shape.rank, shape.type, shape.swizzle, shape.box[0], refusal, error, hash);
  }
  show_refusals(memory);
}
