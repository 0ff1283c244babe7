// Tensor cores fed by TMA, for sm_90a: C (M x N) = A (M x K) * B' (B is N x K), f16 into f32.
// One thread keeps a ring of STAGES buffers full, and a warpgroup multiplies each 64 rows of a
// tile. Inputs are small integers, so every float result is exact in any order. Usage:
// gemm_pipelined [scale]   (M is proportional to scale)
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef BASE_M
#define BASE_M 1024
#endif
#ifndef SIZE_N
#define SIZE_N 1024
#endif
#ifndef SIZE_K
#define SIZE_K 1024
#endif
#ifndef TILE_M
#define TILE_M 128  // 64, 128 or 256
#endif
#ifndef TILE_N
#define TILE_N 128  // 64, 128 or 256
#endif
#ifndef STAGES
#define STAGES 4
#endif
#define TILE_K 64  // 128 bytes, the width of the swizzle

constexpr int kConsumers = TILE_M / 64 * 128, kThreads = kConsumers + 32;
constexpr int kSums = TILE_N / 2, kSteps = SIZE_K / TILE_K;

struct Stage {
  half a[TILE_M][TILE_K], b[TILE_N][TILE_K];
};

// The swizzle repeats every 1024 bytes, and the stages must start where it does.
constexpr int kAlignment = 1024, kSharedBytes = STAGES * sizeof(Stage) + kAlignment;

static_assert(TILE_M == 64 || TILE_M == 128 || TILE_M == 256, "TILE_M must be 64, 128 or 256");
static_assert(TILE_M * TILE_N <= 128 * 256, "the tile must fit in the registers");
static_assert(STAGES >= 1 && kSharedBytes < 227 * 1024, "the stages must fit in shared memory");
static_assert(BASE_M % TILE_M == 0 && SIZE_N % TILE_N == 0 && SIZE_K % TILE_K == 0,
              "the sizes must be whole numbers of tiles");

// nvcc's -arch=sm_90a also makes PTX for plain sm_90, which may not hold wgmma.
#if defined(__NVCC__) && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define SM90A(...) __trap()
#else
#define SM90A(...) asm volatile(__VA_ARGS__)
#endif

// A wgmma names every one of its accumulators, and then the descriptors of A and B.
#define REGS32                                                           \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15" \
  ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define REGS64                                                                       \
  REGS32                                                                             \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
  ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define REGS128                                                                          \
  REGS64                                                                                 \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77"               \
  ", %78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91"               \
  ", %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105"         \
  ", %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119" \
  ", %120, %121, %122, %123, %124, %125, %126, %127"
#define SUMS4(i) "+f"(sum[i]), "+f"(sum[(i) + 1]), "+f"(sum[(i) + 2]), "+f"(sum[(i) + 3])
#define SUMS16(i) SUMS4(i), SUMS4((i) + 4), SUMS4((i) + 8), SUMS4((i) + 12)
#define SUMS32(i) SUMS16(i), SUMS16((i) + 16)
#if TILE_N == 64
#define WGMMA "m64n64k16.f32.f16.f16 {" REGS32 "}, %32, %33"
#define SUMS SUMS32(0)
#elif TILE_N == 128
#define WGMMA "m64n128k16.f32.f16.f16 {" REGS64 "}, %64, %65"
#define SUMS SUMS32(0), SUMS32(32)
#elif TILE_N == 256
#define WGMMA "m64n256k16.f32.f16.f16 {" REGS128 "}, %128, %129"
#define SUMS SUMS32(0), SUMS32(32), SUMS32(64), SUMS32(96)
#else
#error "TILE_N must be 64, 128 or 256"
#endif

static __device__ unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

// An mbarrier. A phase ends when all its arrivals and all the bytes it expects have come.
struct Barrier {
  uint64_t state;

  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals)
                 : "memory");
  }
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }
  __device__ void arrive_and_expect(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }
  __device__ void wait(unsigned phase) {
    asm volatile(
        "{ .reg .pred done; retry: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
        " @!done bra retry; }" ::"r"(shared_address(this)),
        "r"(phase % 2)
        : "memory");
  }
};

static __device__ void load_tile(void* tile, const CUtensorMap* map, int row, int column,
                                 Barrier* arrived) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(tile)),
      "l"(map), "r"(column), "r"(row), "r"(shared_address(arrived))
      : "memory");
}

// Tells wgmma where an operand starts, that it is swizzled, and how far apart its groups of 8 rows
// are.
inline __device__ uint64_t descriptor(const half* start) {
  const uint64_t swizzle_128 = 1, group_bytes = 8 * sizeof(half[TILE_K]);
  return swizzle_128 << 62 | group_bytes / 16 << 32 | shared_address(start) % 0x40000 / 16;
}

// Starts sum += (64 rows of A) * B', and does not wait for it.
static __device__ void start_product(float (&sum)[kSums], const Stage& stage, int row) {
  SM90A("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int k = 0; k < TILE_K; k += 16)
    SM90A("wgmma.mma_async.sync.aligned." WGMMA ", 1, 1, 1, 0, 0;"
          : SUMS
          : "l"(descriptor(&stage.a[row][k])), "l"(descriptor(&stage.b[0][k]))
          : "memory");
  SM90A("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int Pending>
static __device__ void wait_for_products() {
  SM90A("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Keeps the compiler from moving its own use of the sums in among the products.
static __device__ void pin(float (&sum)[kSums]) { asm volatile("" : SUMS::"memory"); }

static __device__ void produce(Stage* stages, Barrier* full, Barrier* empty, const CUtensorMap* a,
                               const CUtensorMap* b) {
  for (unsigned step = 0; step < kSteps; step++) {
    const unsigned s = step % STAGES, lap = step / STAGES;
    if (lap > 0) empty[s].wait(lap - 1);
    full[s].arrive_and_expect(sizeof(Stage));
    load_tile(stages[s].a, a, blockIdx.y * TILE_M, step * TILE_K, &full[s]);
    load_tile(stages[s].b, b, blockIdx.x * TILE_N, step * TILE_K, &full[s]);
  }
}

static __device__ void consume(const Stage* stages, Barrier* full, Barrier* empty, int warp,
                               float* c) {
  // Given a second stage, one product runs on while the next is started.
  constexpr int kRunning = STAGES > 1 ? 1 : 0;
  const int lane = threadIdx.x % 32;
  float sum[kSums] = {};
  pin(sum);
#pragma unroll 1
  for (int step = 0; step < kSteps; step++) {
    full[step % STAGES].wait(step / STAGES);
    start_product(sum, stages[step % STAGES], warp / 4 * 64);
    wait_for_products<kRunning>();
    const int finished = step - kRunning;
    if (finished >= 0 && lane == 0) empty[finished % STAGES].arrive();
  }
  wait_for_products<0>();
  pin(sum);

  // Of every 8 columns, a thread holds two neighbours in each of two rows that are 8 apart.
  c += (blockIdx.y * TILE_M + warp * 16 + lane / 4) * SIZE_N + blockIdx.x * TILE_N + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < kSums; i += 4) {
    *(float2*)&c[2 * i] = make_float2(sum[i], sum[i + 1]);
    *(float2*)&c[2 * i + 8 * SIZE_N] = make_float2(sum[i + 2], sum[i + 3]);
  }
}

__global__ void __launch_bounds__(kThreads)
    gemm_pipelined(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                   float* c) {
  extern __shared__ char memory[];
  __shared__ Barrier full[STAGES], empty[STAGES];
  Stage* stages = (Stage*)(memory + -shared_address(memory) % kAlignment);
  if (threadIdx.x < STAGES) {
    full[threadIdx.x].init(1);
    empty[threadIdx.x].init(kConsumers / 32);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // shows the barriers to TMA
  }
  __syncthreads();
  // The shuffle lets the compiler see that the lanes of a warp agree.
  const int warp = __shfl_sync(~0u, threadIdx.x / 32, 0);
  if (warp < kConsumers / 32)
    consume(stages, full, empty, warp, c);
  else if (threadIdx.x == kConsumers)
    produce(stages, full, empty, &a, &b);
}

static int fail(const char* why) {
  printf("FAIL gemm_pipelined: %s\n", why);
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

// Describes a matrix with SIZE_K columns to TMA, in tiles of `tile_rows` x TILE_K.
static bool describe(CUtensorMap* map, half* matrix, unsigned rows, unsigned tile_rows) {
  decltype(&cuTensorMapEncodeTiled) encode = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void**)&encode, 12000,
                                   cudaEnableDefault);
  const cuuint64_t sizes[] = {SIZE_K, rows}, row_bytes = SIZE_K * sizeof(half);
  const cuuint32_t tile[] = {TILE_K, tile_rows}, steps[] = {1, 1};
  return encode && encode(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, sizes, &row_bytes, tile,
                          steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                          CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                          CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}

int main(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  if (scale < 1 || scale > 64) return fail("scale must be 1 to 64");
  const int m = BASE_M * scale, n = SIZE_N, k = SIZE_K;
  const size_t sa = sizeof(half) * m * k, sb = sizeof(half) * n * k, sc = sizeof(float) * m * n;

  std::vector<half> a(m * k), b(n * k);
  std::vector<float> c(m * n);
  unsigned seed = 1;
  for (half& x : a) x = (float)(next(seed) % 17) - 8.0f;
  for (half& x : b) x = (float)(next(seed) % 17) - 8.0f;

  half *da, *db;
  float* dc;
  CHECK(cudaMalloc(&da, sa));
  CHECK(cudaMalloc(&db, sb));
  CHECK(cudaMalloc(&dc, sc));
  CHECK(cudaMemcpy(da, a.data(), sa, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(db, b.data(), sb, cudaMemcpyHostToDevice));
  CUtensorMap map_a, map_b;
  if (!describe(&map_a, da, m, TILE_M) || !describe(&map_b, db, n, TILE_N))
    return fail("cuTensorMapEncodeTiled");
  CHECK(cudaFuncSetAttribute(gemm_pipelined, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             kSharedBytes));
  gemm_pipelined<<<dim3(n / TILE_N, m / TILE_M), kThreads, kSharedBytes>>>(map_a, map_b, dc);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(c.data(), dc, sc, cudaMemcpyDeviceToHost));

  // Quadratic-time check that touches every element: C x == A (B' x) for a random x > 0.
  std::vector<double> x(n), bx(k);
  for (int j = 0; j < n; j++) {
    x[j] = 1 + next(seed);
    for (int i = 0; i < k; i++) bx[i] += (float)b[j * k + i] * x[j];
  }
  for (int i = 0; i < m; i++) {
    double want = 0, got = 0;
    for (int j = 0; j < k; j++) want += (float)a[i * k + j] * bx[j];
    for (int j = 0; j < n; j++) got += c[i * n + j] * x[j];
    if (got != want) return fail("wrong product");
  }
  CHECK(cudaFree(da));
  CHECK(cudaFree(db));
  CHECK(cudaFree(dc));
  printf("PASS gemm_pipelined m=%d n=%d k=%d tile=%dx%d stages=%d\n", m, n, k, TILE_M, TILE_N,
         STAGES);
  return 0;
}
