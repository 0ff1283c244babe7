// Checks CUDA's device intrinsics, half precision and cooperative groups against known answers.
// A failure names the line of the expectation. The PASS line comes from the device's printf.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <math_constants.h>

#include <cassert>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace cg = cooperative_groups;

constexpr int kLines = 512;
constexpr int kThreads = 64;
constexpr unsigned kWarp = 0xffffffff;

static_assert(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(char4) == 4, "");
static_assert(alignof(short2) == 4 && alignof(double2) == 16 && alignof(half2) == 4, "");

/// Zeroed before each kernel.
struct Workspace {
  bool failed[kLines];
  int zero;
  int sum, difference, least, swapped;
  unsigned greatest, up, down, bits[3];
  unsigned long long wide_sum, wide_greatest;
  long long wide_least;
  float float_sum;
  double double_sum;
  unsigned short narrow[2];
  half half_sum;
  half2 pair_sum;
  float4 quads[kThreads];
  double doubles[kThreads];
  signed char bytes[kThreads];
};

#define EXPECT(...)                                 \
  do {                                              \
    static_assert(__LINE__ < kLines, "");           \
    if (!(__VA_ARGS__)) w->failed[__LINE__] = true; \
  } while (0)

// A value the compiler cannot fold, so that the instruction under test really runs.
#define LIVE(value) ((value) + w->zero)

__global__ void integers(Workspace* w) {
  EXPECT(__popc(LIVE(0xf0f1)) == 9 && __popcll(LIVE(-1LL)) == 64);
  EXPECT(__clz(LIVE(0)) == 32 && __clz(LIVE(1)) == 31 && __clzll(LIVE(1LL << 40)) == 23);
  EXPECT(__ffs(LIVE(0)) == 0 && __ffs(LIVE(INT_MIN)) == 32 && __ffsll(LIVE(3LL << 40)) == 41);
  EXPECT(__brev(LIVE(6)) == 0x60000000 && __brevll(LIVE(1)) == 1ull << 63);
  EXPECT(__fns(LIVE(0xa4), 0, 2) == 5 && __fns(LIVE(0xa4), 6, -2) == 2);
  EXPECT(__fns(LIVE(0xa4), 3, 0) == kWarp && __fns(LIVE(0xa4), 0, 4) == kWarp);
  EXPECT(__mul24(LIVE(0x1ffffff), 5) == -5 && __umul24(LIVE(0x1000003), 5) == 15);
  EXPECT(__mulhi(LIVE(-1), 5) == -1 && __umulhi(LIVE(kWarp), 5) == 4);
  EXPECT(__mul64hi(LIVE(-1), 5) == -1 && __umul64hi(LIVE(~0ull), 5) == 4);
  EXPECT(__byte_perm(LIVE(0x33221100), 0x77665544, 0x0527) == 0x00552277);
  EXPECT(__funnelshift_l(LIVE(0xab000000), 1, 40) == 0x1ab &&
         __funnelshift_lc(LIVE(7), 1, 40) == 7);
  EXPECT(__funnelshift_r(LIVE(0x100), 1, 40) == 0x1000001 && __funnelshift_rc(LIVE(7), 1, 40) == 1);
  EXPECT(__sad(LIVE(-3), 4, 10) == 17 && __usad(LIVE(3), 9, 1) == 7);
  EXPECT(__hadd(LIVE(INT_MAX), INT_MAX) == INT_MAX && __hadd(LIVE(-3), 0) == -2);
  EXPECT(__rhadd(LIVE(-3), 0) == -1 && __uhadd(LIVE(kWarp), 0) == INT_MAX);
  EXPECT(__urhadd(LIVE(kWarp), 0) == 0x80000000);
  EXPECT(__dp4a(make_char4(LIVE(1), -2, 3, 4), make_char4(5, 6, 7, 8), 100) == 146);
  EXPECT(__dp2a_hi(make_ushort2(LIVE(1000), 2), make_uchar4(5, 6, 7, 200), 1u) == 7401);
  EXPECT(min(LIVE(-1), 1) == -1 && min(LIVE(-1), 1u) == 1 && max(LIVE(1LL << 40), 1LL) > 1);
}

__global__ void floats(Workspace* w) {
  const float one = LIVE(1.0f), tiny = 0x1p-30f, above = 1 + 0x1p-23f, below = 1 - 0x1p-24f;
  EXPECT(__float_as_int(one) == 0x3f800000 && __uint_as_float(LIVE(0x7f800000)) == CUDART_INF_F);
  EXPECT(__double2hiint(one) == 0x3ff00000 && __double2loint(__hiloint2double(1, LIVE(7))) == 7);
  EXPECT(__longlong_as_double(__double_as_longlong(one) + 1) == 1 + 0x1p-52);
  EXPECT(__fadd_rn(one, tiny) == 1 && __fadd_ru(one, tiny) == above);
  EXPECT(__fsub_rz(one, tiny) == below && __fadd_rd(-one, -tiny) == -above);
  EXPECT(__fmaf_ru(one, tiny, one) == above && __fma_rd(one, -0x1p-70, one) == 1 - 0x1p-53);
  EXPECT(__fmul_rn(above * one, above) - (1 + 0x1p-22f) == 0);  // a fused product would leave 2^-46
  EXPECT(__fdiv_ru(one, 3) - __frcp_rd(3 * one) == 0x1p-25f && __frsqrt_rn(4 * one) == 0.5f);
  EXPECT(__dsqrt_ru(2 * one) - __dsqrt_rz(2 * one) == 0x1p-52);
  EXPECT(__float2int_rn(2.5f * one) == 2 && __float2int_rd(-0.5f * one) == -1);
  EXPECT(__float2int_rz(1e20f * one) == INT_MAX && __float2uint_ru(-5 * one) == 0);
  EXPECT(__double2ll_ru(0.1 * one) == 1 && __double2float_rz(one - 1e-12) == below);
  EXPECT(__int2float_ru(LIVE(16777217)) == 16777218 && __ull2float_rz(LIVE(~0ull)) < 0x1p64f);
  EXPECT(__saturatef(2 * one) == 1 && __saturatef(-one) == 0 &&
         __saturatef(one * CUDART_NAN_F) == 0);

  const auto near = [](float got, float want) { return fabsf(got - want) < 2e-6f * fabsf(want); };
  EXPECT(near(__sinf(one), 0.84147098f) && near(__cosf(one), 0.54030231f));
  EXPECT(near(__tanf(one), 1.5574077f) && near(__fdividef(one, 3), CUDART_THIRD_F));
  EXPECT(near(__expf(one), 2.7182818f) && near(__exp10f(2 * one), 100));
  EXPECT(near(__logf(10 * one), CUDART_LNT_F) && near(__log10f(1000 * one), 3));
  EXPECT(near(__powf(3 * one, 4), 81));
}

__global__ void warps(Workspace* w) {
  const int lane = threadIdx.x % warpSize;
  EXPECT(__shfl_sync(kWarp, lane, 35) == 3 && __shfl_sync(kWarp, lane, 1, 8) == (lane & 24) + 1);
  EXPECT(__shfl_up_sync(kWarp, float(lane), 3, 16) == (lane % 16 < 3 ? lane : lane - 3));
  EXPECT(__shfl_down_sync(kWarp, lane + 0.1, 2) == (lane < 30 ? lane + 2 : lane) + 0.1);
  EXPECT(__shfl_xor_sync(kWarp, 1LL << (lane + 16), 5) == 1LL << ((lane ^ 5) + 16));
  EXPECT(__ballot_sync(kWarp, lane % 2) == 0xaaaaaaaa && __uni_sync(kWarp, threadIdx.x < 32));
  EXPECT(__any_sync(kWarp, lane == 7) && !__all_sync(kWarp, lane != 7));
  EXPECT(__match_any_sync(kWarp, lane / 8) == 0xffu << (lane & 24));
  int same;
  EXPECT(__match_all_sync(kWarp, 1.5, &same) == kWarp && same);
  EXPECT(__match_all_sync(kWarp, lane, &same) == 0 && !same);
  __syncwarp();
#if defined(__clang__) && !defined(__NVCC__)  // nvcc no longer has the forms without _sync
  if (lane < 12) {
    EXPECT(__activemask() == 0xfff && __ballot(lane > 3) == 0xff0 && __all(lane < 12) && !__any(0));
    EXPECT(__shfl(lane, 4) == 4 && __shfl_xor(lane, 1) == (lane ^ 1));
  }
#endif
  EXPECT(__syncthreads_count(lane < 5) == 10);
  EXPECT(__syncthreads_and(threadIdx.x != 40) == 0);
  EXPECT(__syncthreads_or(threadIdx.x == 40) != 0);
}

__global__ void atomics(Workspace* w) {
  __shared__ unsigned shared_least, shared_sum;
  const int id = threadIdx.x;
  if (id == 0) shared_least = kWarp, shared_sum = 0, w->bits[0] = kWarp;
  __syncthreads();
  atomicAdd(&w->sum, id);
  atomicAdd_system(&w->sum, 1);
  atomicSub(&w->difference, 2);
  atomicSub_block(&w->difference, 1);
  atomicMin(&w->least, -id);
  atomicMax_block(&w->greatest, id == 9 ? 0x80000000 : id);
  atomicMin(&shared_least, 0x7ffffff0u + id);
  atomicAdd_block(&shared_sum, 2u);
  atomicInc(&w->up, 9);
  atomicDec(&w->down, 9);
  atomicAnd(&w->bits[0], ~(1u << id % 8));
  atomicOr(&w->bits[1], 1u << id % 8);
  atomicXor_system(&w->bits[2], unsigned(id + 1));
  atomicAdd(&w->wide_sum, 1ull << 32);
  atomicMax(&w->wide_greatest, 1ull << id);
  atomicMin(&w->wide_least, -(1LL << id % 50));
  atomicAdd(&w->float_sum, 0.5f);
  atomicAdd(&w->double_sum, 0.25);
  atomicAdd(&w->half_sum, __float2half(0.5f));
  atomicAdd(&w->pair_sum, __floats2half2_rn(1, 2));
  const int winners = __syncthreads_count(atomicCAS(&w->swapped, 0, id + 1) == 0);
  __threadfence_block();
  __threadfence();
  __threadfence_system();
  if (id != 0) return;
  EXPECT(w->sum == 2080 && w->difference == -192 && w->least == -63 && w->greatest == 0x80000000);
  EXPECT(shared_least == 0x7ffffff0 && shared_sum == 128 && w->up == 4 && w->down == 6);
  EXPECT(w->bits[0] == 0xffffff00 && w->bits[1] == 0xff && w->bits[2] == 64 && winners == 1);
  EXPECT(w->wide_sum == 1ull << 38 && w->wide_greatest == 1ull << 63);
  EXPECT(w->wide_least == -(1LL << 49) && w->double_sum == 16);
  EXPECT(__half2float(w->half_sum) == 32 && __high2float(w->pair_sum) == 128);
  EXPECT(atomicExch(&w->float_sum, 1.5f) == 32 && atomicExch_block(&w->float_sum, 0.0f) == 1.5f);
  EXPECT(atomicCAS_system(&w->wide_sum, 1ull << 38, 5ull) == 1ull << 38 && w->wide_sum == 5);
  EXPECT(atomicCAS(&w->narrow[1], 0, 7) == 0 && w->narrow[0] == 0 && w->narrow[1] == 7);
}

__device__ __noinline__ int* numbers_on_heap(int count) {
  int* numbers = new int[count];
  for (int i = 0; i < count; ++i) numbers[i] = i;
  return numbers;
}

__global__ void __launch_bounds__(kThreads) memory(Workspace* w, const Workspace* read_only) {
  __shared__ int shared_word;
  const int id = threadIdx.x, other = id ^ 33;
  __stcg(&w->quads[id], make_float4(id, 1, 2, -id));
  __stwt(&w->doubles[id], id + 0.1);
  __stcs(&w->bytes[id], static_cast<signed char>(-id));
  __syncthreads();
  EXPECT(__ldcg(&w->quads[other]).w == -other && __ldcv(&w->doubles[other]) == other + 0.1);
  EXPECT(__ldcs(&w->bytes[other]) == -other && __ldca(&w->quads[other].x) == other);
  EXPECT(__ldg(&read_only->quads[id]).y == id && __ldg(&read_only->doubles[id]) == 0.5 * id);
  EXPECT(__ldg(&read_only->bytes[id]) == -id && __ldg(&read_only->quads[id].w) == 3);
  EXPECT(__isShared(&shared_word) && !__isGlobal(&shared_word) && __isGlobal(w));
  EXPECT(__cvta_shared_to_generic(__cvta_generic_to_shared(&shared_word)) == &shared_word);

  int* numbers = numbers_on_heap(LIVE(8));
  int* copy = static_cast<int*>(malloc(8 * sizeof(int)));
  assert(copy != nullptr);
  memset(copy, 0xff, LIVE(8) * sizeof(int));
  memcpy(copy, numbers + 2, LIVE(3) * sizeof(int));
  EXPECT(copy[0] == 2 && copy[2] == 4 && copy[3] == -1);
  free(copy);
  delete[] numbers;

  const long long start = clock64();
  __nanosleep(20);
  EXPECT(clock64() >= start && clock() >= 0);
}

__global__ void halves(Workspace* w) {
  const half one = LIVE(1.0f), three = LIVE(3), nan = __ushort_as_half(LIVE(0x7e00));
  EXPECT(__half_as_ushort(one) == 0x3c00 && __half_as_ushort(one / three) == 0x3555);
  EXPECT(__hadd(one, three) == half(4) && __hfma(three, three, -one) == half(8));
  EXPECT(__hsub_sat(one, three) == half(0) && __habs(one - three) == half(2));
  EXPECT(__hlt(one, three) && !__hne(nan, one) && __hneu(nan, one) && __hisnan(nan));
  EXPECT(__hisinf(__float2half(LIVE(-7e4f))) == -1 && __hmax(nan, one) == one);
  EXPECT(__half2float(__float2half_rz(LIVE(7e4f))) == 65504 && hsqrt(three * three) == three);
  EXPECT(__half2int_rd(-one / three) == -1 && __half2float(__int2half_ru(LIVE(2049))) == 2050);
  const half2 pair = __halves2half2(one, three);
  const float2 result = __half22float2(__hfma2(pair, pair, __lowhigh2highlow(pair)));
  EXPECT(result.x == 4 && result.y == 10 && __hbeq2(pair + pair, pair * __float2half2_rn(2)));
  EXPECT(__hbeq2(__hgt2(pair, __half2half2(one)), __floats2half2_rn(0, 1)));
  EXPECT(__half2float(__shfl_xor_sync(kWarp, half(threadIdx.x), 1)) == (threadIdx.x ^ 1));
}

__device__ unsigned rank_after_sync(cg::thread_group group) {
  group.sync();
  return group.thread_rank();
}

__global__ void groups(Workspace* w) {
  const cg::thread_block block = cg::this_thread_block();
  const unsigned id = threadIdx.y * blockDim.x + threadIdx.x, lane = id % 32;
  EXPECT(block.size() == kThreads && block.thread_rank() == id && rank_after_sync(block) == id);
  EXPECT(cg::this_grid().thread_rank() == id && block.thread_index().y == threadIdx.y);
  cg::sync(block);

  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  EXPECT(rank_after_sync(tile) == id % 8 && tile.meta_group_rank() == id / 8);
  EXPECT(tile.meta_group_size() == 8 && tile.shfl(id, 2) == id / 8 * 8 + 2);
  unsigned sum = id;
  for (unsigned step = tile.size() / 2; step > 0; step /= 2) sum += tile.shfl_down(sum, step);
  EXPECT(tile.shfl(sum, 0) == id / 8 * 64 + 28 && tile.ballot(id % 2) == 0xaa);
  EXPECT(tile.any(id == 3) == (id < 8) && tile.all(id != 3) == (id >= 8));
  EXPECT(cg::tiled_partition<2>(tile).meta_group_rank() == id % 8 / 2);
  EXPECT(rank_after_sync(cg::tiled_partition(block, 16)) == id % 16);

  const auto warp = cg::tiled_partition<32>(block);
  EXPECT(cg::labeled_partition(warp, int(lane % 4)).thread_rank() == lane / 4);
  warp.sync();
  if (lane % 3 != 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  EXPECT(active.size() == 11 && active.thread_rank() == lane / 3 && active.shfl(lane, 4) == 12);
  EXPECT(active.shfl_down(lane, 2) == lane + 6 || lane >= 27);
  EXPECT(active.shfl_up(lane, 1) == lane - 3 || lane == 0);
  EXPECT(active.ballot(lane >= 24) == 0x700);
}

__global__ void announce(int kernels) {
  printf("PASS %s kernels=%d\n", "device_intrinsics", kernels);
}

static void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  printf("FAIL device_intrinsics: CUDA error %d\n", int(status));
  exit(1);
}

static Workspace* copy_to_device(const Workspace& workspace) {
  Workspace* copy;
  require(cudaMalloc(&copy, sizeof workspace));
  require(cudaMemcpy(copy, &workspace, sizeof workspace, cudaMemcpyHostToDevice));
  return copy;
}

static int kernels_run = 0, failures = 0;

template <class... Extra>
static void run(void (*kernel)(Workspace*, Extra...), dim3 block, Extra... extra) {
  const auto workspace = std::make_unique<Workspace>();
  Workspace* on_device = copy_to_device(*workspace);
  kernel<<<1, block>>>(on_device, extra...);
  require(cudaGetLastError());
  require(cudaMemcpy(workspace.get(), on_device, sizeof(Workspace), cudaMemcpyDeviceToHost));
  require(cudaFree(on_device));
  ++kernels_run;
  for (int line = 0; line < kLines; ++line) {
    if (!workspace->failed[line]) continue;
    printf("FAIL device_intrinsics: line %d\n", line);
    ++failures;
  }
}

/// Every half must survive the trip through float, and each midpoint must round to the even side.
static void check_host_halves() {
  for (unsigned short bits = 0; bits < 0x7bff; ++bits) {
    const float value = __half2float(__ushort_as_half(bits));
    const float midpoint = (value + __half2float(__ushort_as_half(bits + 1))) / 2;
    if (__half_as_ushort(__float2half(-value)) == (bits | 0x8000) &&
        __half_as_ushort(__float2half(midpoint)) == bits + bits % 2 &&
        __half_as_ushort(__float2half_rz(midpoint)) == bits &&
        __half_as_ushort(__float2half_ru(midpoint)) == bits + 1)
      continue;
    printf("FAIL device_intrinsics: host conversion of half %#x\n", bits);
    ++failures;
    return;
  }
}

int main() {
  Workspace inputs = {};
  for (int i = 0; i < kThreads; ++i) {
    inputs.quads[i] = make_float4(0, i, 2, 3);
    inputs.doubles[i] = 0.5 * i;
    inputs.bytes[i] = -i;
  }
  Workspace* read_only = copy_to_device(inputs);

  run(integers, 1);
  run(floats, 1);
  run(warps, kThreads);
  run(atomics, kThreads);
  run<const Workspace*>(memory, kThreads, read_only);
  run(halves, kThreads);
  run(groups, dim3(16, kThreads / 16));
  check_host_halves();
  require(cudaFree(read_only));
  if (failures > 0) return 1;

  announce<<<1, 1>>>(kernels_run);
  require(cudaDeviceSynchronize());
  return 0;
}
