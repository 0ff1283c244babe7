// What libraries do that looks like a defect, and the defects that look like that.
#pragma once
#include "cases.h"

// One lane learns that its block is the last, and tells the others by a shuffle.
__global__ void last_warp(int* parts, unsigned* tickets, int* out) {
  unsigned ticket = 0;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    ticket = atomicAdd(tickets, 1);
  }
  if (__shfl_sync(kAllLanes, ticket, 0) == kBlocks - 1 && threadIdx.x < kBlocks)
    out[threadIdx.x] = parts[threadIdx.x];
}
CASE(sound_last_warp) {
  const Buffer<> parts(kBlocks), out(kBlocks);
  const Buffer<unsigned> tickets(1, zero);
  last_warp<<<kBlocks, 32>>>(parts, tickets, out);
  out.expect(ramp);
}

// The look before the swap is a guess, although the swap does not use it.
__global__ void claim_slots(int* slots) {
  int* slot = &slots[global_index() % kThreads];
  if (*slot == 0) atomicCAS(slot, 0, 1);
}
CASE(sound_claim_slots) {
  const Buffer<> slots(kThreads, zero);
  claim_slots<<<kBlocks, kThreads>>>(slots);
  slots.expect(all(1));
}

// An atomic on a byte, made of its word as libcu++ makes it. The word's other bytes do not exist.
__global__ void count_in_byte(uint8_t* count) {
  auto* word = reinterpret_cast<unsigned*>(count);
  for (unsigned seen = atomicCAS(word, 0, 0), guess = ~seen; seen != guess;) {
    guess = seen;
    seen = atomicCAS(word, guess, (guess & ~0xffU) | (guess + 1) % 256);
  }
}
CASE(sound_count_in_byte) {
  const Buffer<uint8_t> count(1, zero);
  count_in_byte<<<1, 32>>>(count);
  count.expect(all(32));
}

__global__ void exchange_padded(unsigned long long* slot, const unsigned long long* value) {
  atomicExch(slot, *value);
}
CASE(sound_exchange_padded) {
  const Buffer<unsigned long long> slot(1, zero), value(1);
  CHECK(cudaMemset(value, 0, 5));
  exchange_padded<<<1, 1>>>(slot, value);
}

__global__ void scale_and_add(int* sums, int beta) {
  sums[threadIdx.x] = beta * sums[threadIdx.x] + 1;
}
CASE(sound_unwritten_times_zero) {
  const Buffer<> sums(kThreads);
  scale_and_add<<<1, kThreads>>>(sums, 0);
  sums.expect(all(1));
}

__global__ void set_bits(int* bitmap, int bit) {
  bitmap[threadIdx.x] |= 1 << bit;  // finds bitmap_not_cleared uninitialised
}
CASE(bitmap_not_cleared) {
  const Buffer<> bitmap(kThreads);
  set_bits<<<1, kThreads>>>(bitmap, 3);
}

// The host waits for a stream by polling what a copy in it writes.
CASE(sound_host_polls_copy) {
  const Buffer<> first(kCount), second(kCount);
  const Stream one, other;
  int* flag = nullptr;
  CHECK(cudaMallocHost(&flag, sizeof(int)));
  *flag = -1;
  write_ramp<<<kBlocks, kThreads, 0, one>>>(first);
  CHECK(cudaMemcpyAsync(flag, first, sizeof(int), cudaMemcpyDeviceToHost, one));
  while (*static_cast<volatile int*>(flag) == -1) {
  }
  add_one<<<kBlocks, kThreads, 0, other>>>(first, second);
  second.expect([](int i) { return i + 1; });
  CHECK(cudaFreeHost(flag));
}
