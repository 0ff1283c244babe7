// Correct kernels that look like defects. The repairs of defects lie beside those, as TWINS.
#pragma once
#include "cases.h"

// Barriers and warps

// Threads that have exited do not count: here part of a warp, and a whole one.
__global__ void early_return(int* data, int count) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  if (t >= count) return;
  tile[t] = data[t];
  __syncthreads();
  data[t] = tile[count - 1 - t];
}
CASE(sound_early_return) {
  const Buffer<> data(70, ramp);
  early_return<<<1, kThreads>>>(data, 70);
  data.expect([](int i) { return 69 - i; });
}

// The barrier's vote is all that orders the rounds, and it ends the loop for all threads at once.
__global__ void voting_barrier(int* data) {
  __shared__ int tiles[2][kThreads];
  const int t = threadIdx.x;
  int value = tiles[0][t] = data[t], side = 0;
  while (__syncthreads_or(value != 0)) {
    value = tiles[side][(t + 32) % kThreads] / 2;
    side ^= 1;
    tiles[side][t] = value;
  }
  data[t] = value;
}
CASE(sound_voting_barrier) {
  const Buffer<> data(kThreads, ramp);
  voting_barrier<<<1, kThreads>>>(data);
  data.expect(zero);
}

__global__ void named_barrier_pipeline(const int* in, int* out, int rounds) {
  constexpr int kFull = 1, kEmpty = 2;
  __shared__ int tile[64];
  const int t = threadIdx.x % 64;
  for (int round = 0; round < rounds; round++) {
    if (threadIdx.x < 64) {
      if (round > 0) BARRIER_SYNC(kEmpty);
      tile[t] = in[round * 64 + t];
      BARRIER_ARRIVE(kFull);
    } else {
      BARRIER_SYNC(kFull);
      out[round * 64 + t] = tile[63 - t];
      if (round + 1 < rounds) BARRIER_ARRIVE(kEmpty);
    }
  }
}
CASE(sound_named_barrier_pipeline) {
  const Buffer<> in(5 * 64, ramp), out(5 * 64);
  named_barrier_pipeline<<<1, kThreads>>>(in, out, 5);
  out.expect([](int i) { return i ^ 63; });
}

// The last warp has eight lanes.
__global__ void partial_warp(int* data) {
  const int t = threadIdx.x, lanes = min(32, int(blockDim.x) - t / 32 * 32);
  const unsigned mask = kAllLanes >> (32 - lanes);
  data[t] = __shfl_xor_sync(mask, data[t], 7);
}
CASE(sound_partial_warp) {
  const Buffer<> data(40, ramp);
  partial_warp<<<1, 40>>>(data);
  data.expect([](int i) { return i ^ 7; });
}

// A mask may name lanes that have exited.
__global__ void mask_names_exited_lanes(int* data, int count) {
  const int t = threadIdx.x;
  if (t >= count) return;
  data[t] = __shfl_sync(kAllLanes, data[t], 3);
}
CASE(sound_mask_names_exited_lanes) {
  const Buffer<> data(20, ramp);
  mask_names_exited_lanes<<<1, 32>>>(data, 20);
  data.expect(all(3));
}

// Each tile of a warp goes round a different number of times.
__global__ void tiles_of_a_warp(int* data) {
  __shared__ int slots[kThreads];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const int t = threadIdx.x;
  int value = data[t];
  for (int round = 0; round < 1 + t / 8 % 4 * 2; round++) {
    slots[t] = value;
    tile.sync();
    value = slots[t ^ 7];
    tile.sync();
  }
  data[t] = tile.shfl_xor(value, 1);
}
CASE(sound_tiles_of_a_warp) {
  const Buffer<> data(kThreads, ramp);
  tiles_of_a_warp<<<1, kThreads>>>(data);
  data.expect([](int i) { return i ^ 6; });
}

// One lane reserves places for all those that took the branch with it.
__global__ void aggregated_atomic(const int* in, int* next, int* out) {
  if (in[global_index()] % 4 != 0) return;
  const cg::coalesced_group group = cg::coalesced_threads();
  int first = 0;
  if (group.thread_rank() == 0) first = atomicAdd(next, int(group.size()));
  out[group.shfl(first, 0) + group.thread_rank()] = 1;
}
CASE(sound_aggregated_atomic) {
  const Buffer<> in(kCount, ramp), next(1, zero), out(kCount / 4);
  aggregated_atomic<<<kBlocks, kThreads>>>(in, next, out);
  out.expect(all(1));
}

// Neighbouring bytes belong to different warps in shared memory, and to different blocks in global.
__global__ void bytes_of_one_word(uint8_t* out) {
  __shared__ uint8_t bytes[kThreads];
  const int t = threadIdx.x;
  bytes[t % 32 * 4 + t / 32] = t % 32 * 4 + t / 32;
  __syncthreads();
  out[t * kBlocks + blockIdx.x] = bytes[t];
}
CASE(sound_bytes_of_one_word) {
  const Buffer<uint8_t> out(kCount);
  bytes_of_one_word<<<kBlocks, kThreads>>>(out);
  out.expect([](int i) { return i / kBlocks; });
}

// Unwritten memory

struct alignas(16) Padded {
  char tag;
  int value;
  short extra;
};

__global__ void fill_padded(Padded* records) {
  Padded& record = records[threadIdx.x];
  record.tag = 1;
  record.value = threadIdx.x;
  record.extra = 2;
}
__global__ void copy_padded(const Padded* in, Padded* out) {
  __shared__ Padded tile[kThreads];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[kThreads - 1 - threadIdx.x];
}
__global__ void sum_padded(const Padded* records, int* out) {
  const Padded record = records[threadIdx.x];
  out[threadIdx.x] = record.tag + record.value + record.extra;
}
CASE(sound_padding) {
  const Buffer<Padded> records(kThreads), copies(kThreads);
  const Buffer<> out(kThreads);
  fill_padded<<<1, kThreads>>>(records);
  copy_padded<<<1, kThreads>>>(records, copies);
  sum_padded<<<1, kThreads>>>(copies, out);
  out.expect([](int i) { return reversed(i) + 3; });
}

// Setting a field reads the unwritten bits round it, and writes them back.
struct Fields {
  unsigned kind : 3, spare : 6, index : 10, rest : 13;
};

__global__ void fill_fields(Fields* fields) {
  fields[threadIdx.x].kind = 5;
  fields[threadIdx.x].index = threadIdx.x;
}
__global__ void read_fields(const Fields* fields, int* out) {
  const Fields own = fields[threadIdx.x];
  if (own.kind == 5) out[threadIdx.x] = own.index + 1;
}
CASE(sound_bit_fields) {
  const Buffer<Fields> fields(kThreads);
  const Buffer<> out(kThreads);
  fill_fields<<<1, kThreads>>>(fields);
  read_fields<<<1, kThreads>>>(fields, out);
  out.expect([](int i) { return i + 1; });
}

// The tail of a partial tile is loaded, and then dropped by a choice and by a mask.
__global__ void masked_garbage(const int* in, int* out, int count) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x, other = kThreads - 1 - t;
  tile[t] = in[t];
  __syncthreads();
  const int value = static_cast<volatile int*>(tile)[other];
  const int keep = (other - count) >> 31;
  out[t] = (other < count ? value : 0) + (value & keep);
}
CASE(sound_masked_garbage) {
  const Buffer<> in(kThreads), out(kThreads);
  write_ramp<<<1, 100>>>(in);
  masked_garbage<<<1, kThreads>>>(in, out, 100);
  out.expect([](int i) { return reversed(i) < 100 ? 2 * reversed(i) : 0; });
}

// Three written components come with a fourth that is not.
__global__ void vector_with_spare(const int4* in, int* out) {
  const int4 point = in[threadIdx.x];
  out[threadIdx.x] = point.x + point.y + point.z;
}
CASE(sound_vector_with_spare) {
  const Buffer<int4> in(kThreads);
  const Buffer<> out(kThreads);
  CHECK(cudaMemset2D(in, sizeof(int4), 1, 3 * sizeof(int), kThreads));
  vector_with_spare<<<1, kThreads>>>(in, out);
  out.expect(all(3 * 0x01010101));
}

// A variable without an initialiser holds zeros.
__device__ int visits[kThreads];

__global__ void zeroed_variable(int* out) { out[threadIdx.x] = ++visits[threadIdx.x]; }
CASE(sound_zeroed_variable) {
  const Buffer<> out(kThreads);
  zeroed_variable<<<1, kThreads>>>(out);
  out.expect(all(1));
}

// Bounds

__device__ __noinline__ void fill_range(int* begin, const int* end, int value) {
  while (begin != end) *begin++ = value++;
}

// Each level reads an array in its caller's frame.
__device__ __noinline__ int descend(const int* above, int depth, int pick) {
  int own[4];
  fill_range(own, own + 4, above[pick]);
  return depth == 0 ? own[pick] : descend(own, depth - 1, pick) + own[0];
}

__global__ void recursion(int* out, int depth) {
  int top[4];
  fill_range(top, top + 4, 0);
  out[threadIdx.x] = descend(top, depth, threadIdx.x % 4);
}
CASE(sound_recursion) {
  const Buffer<> out(32);
  recursion<<<1, 32>>>(out, 2);
  out.expect([](int i) { return 7 * (i % 4); });
}

template <class T>
__device__ T* align_up(void* pointer) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(pointer);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the trip through an integer is what is tested.
  return reinterpret_cast<T*>((address + sizeof(T) - 1) & ~(sizeof(T) - 1));
}

__global__ void carved_shared(int* out, int count) {
  extern __shared__ char arena[];
  char* tags = arena;
  long long* wide = align_up<long long>(tags + count);
  short* narrow = reinterpret_cast<short*>(wide + count);
  const int t = threadIdx.x, other = count - 1 - t;
  tags[t] = 1;
  wide[t] = t;
  narrow[t] = 2;
  __syncthreads();
  out[t] = tags[other] + wide[other] + narrow[other];
}
CASE(sound_carved_shared) {
  const Buffer<> out(37);
  carved_shared<<<1, 37, 40 + 37 * (sizeof(long long) + sizeof(short))>>>(out, 37);
  out.expect([](int i) { return 39 - i; });
}

__global__ void swapped_pointers(int* data, int rounds) {
  __shared__ int ping[kThreads], pong[kThreads];
  const int t = threadIdx.x;
  int *from = ping, *to = pong;
  from[t] = data[t];
  for (int round = 0; round < rounds; round++) {
    __syncthreads();
    to[t] = from[(t + 1) % kThreads];
    int* const used = from;
    from = to;
    to = used;
  }
  data[t] = from[t];
}
CASE(sound_swapped_pointers) {
  const Buffer<> data(kThreads, ramp);
  swapped_pointers<<<1, kThreads>>>(data, 5);
  data.expect([](int i) { return (i + 5) % kThreads; });
}

// One load reads either of two shared arrays, or global memory, by lane.
__global__ void chosen_pointers(const int* in, int* out) {
  __shared__ int first[kThreads], second[kThreads];
  const int t = threadIdx.x;
  first[t] = t + 1000;
  second[t] = t + 2000;
  __syncthreads();
  const int* shared = t % 3 == 1 ? first : second;
  out[t] = (t % 3 == 0 ? in : shared)[kThreads - 1 - t];
}
CASE(sound_chosen_pointers) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  chosen_pointers<<<1, kThreads>>>(in, out);
  out.expect([](int i) { return reversed(i) + i % 3 * 1000; });
}

// A pointer to the end of one array may equal the start of the next.
__global__ void end_pointers(const int* in_end, int* out, int count) {
  __shared__ int first[kThreads], second[kThreads];
  const int t = threadIdx.x;
  first[t] = in_end[t - count];
  second[t] = t;
  __syncthreads();
  const int* end = first + count;
  out[t] = end[-1 - t] + second[t ^ 1];
}
CASE(sound_end_pointers) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  end_pointers<<<1, kThreads>>>(static_cast<int*>(in) + kThreads, out, kThreads);
  out.expect([](int i) { return reversed(i) + (i ^ 1); });
}

// The heap may give a thread the block that an unrelated one has just freed.
__global__ void heap_reused(int* out, int count) {
  const int i = global_index();
  int* block = static_cast<int*>(malloc(count * sizeof(int)));
  fill_range(block, block + count, i);
  out[i] = block[count - 1];
  free(block);
}
CASE(sound_heap_reused) {
  const Buffer<> out(kBlocks * 64);
  heap_reused<<<kBlocks, 64>>>(out, 5);
  out.expect([](int i) { return i + 4; });
}
