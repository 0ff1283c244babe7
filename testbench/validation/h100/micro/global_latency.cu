// Global memory: cycles per load of one thread chasing 64-bit pointers, one node to a 128-byte
// line.
#include "micro.h"

typedef unsigned long long u64;
const int LINE = 128 / sizeof(u64), LOADS = 512;
enum Kind { CACHE_ALL, CACHE_L2, READ_ONLY };

template <Kind K>
__device__ u64 load(u64 p) {
  if (K == CACHE_ALL) asm volatile("ld.global.u64 %0, [%0];" : "+l"(p) : : "memory");
  if (K == CACHE_L2) asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(p) : : "memory");
  if (K == READ_ONLY) asm volatile("ld.global.nc.u64 %0, [%0];" : "+l"(p) : : "memory");
  return p;
}

// Four lanes fill each node's 32-byte sector: reading a partly written sector would cost a DRAM
// access.
__global__ void link_ring(u64* ring, int lines, int hop) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, i = t / 4;
  if (i < lines) ring[i * LINE + t % 4] = (u64)&ring[(i + hop) % lines * LINE];
}

// The block touches `warm_lines` lines, then thread 0 times LOADS hops. A first pass of 32 hops
// fetches the code.
template <Kind K>
__global__ void chase(u64* ring, int warm_lines, Out o) {
  u64 sum = 0;
  for (int i = threadIdx.x; i < warm_lines; i += blockDim.x) sum += load<K>((u64)&ring[i * LINE]);
  if (__syncthreads_or(sum == 1) || threadIdx.x != 0) return;
  u64 p = (u64)ring;
  long long t0 = 0, t1 = 0;
#pragma unroll 1
  for (int pass = 0; pass < 2; pass++) {
    int left = pass ? LOADS / 32 : 1;
    t0 = clock64();
#pragma unroll 1
    do {
#pragma unroll
      for (int u = 0; u < 32; u++) p = load<K>(p);
    } while (--left);
    t1 = clock64();
  }
  o.put(t0, t1, (unsigned)p);
}

__global__ void evict(const uint4* p, int n, unsigned* sink) {
  unsigned sum = 0;
#pragma unroll 4
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    uint4 v = p[i];
    sum |= v.x | v.y | v.z | v.w;
  }
  if (sum) *sink = sum;
}

// Lays a ring over `kb` KiB, with hops long enough to sample all of it and never to repeat a line
// of a large one.
int make_ring(u64* ring, int kb) {
  int lines = kb * 8;
  link_ring<<<(lines + 63) / 64, 256>>>(ring, lines, (lines / LOADS) | 1);
  return lines;
}

template <Kind K>
double latency(u64* ring, int warm_lines) {
  chase<K><<<1, 256>>>(ring, warm_lines, out());
  return span(1, 1) / LOADS;
}

int main() {
  u64* ring = device_zeros<u64>((16 << 20) / sizeof(u64));
  report(latency<CACHE_ALL>(ring, make_ring(ring, 16)), "l1_hit");
  report(latency<READ_ONLY>(ring, make_ring(ring, 16)), "l1_hit_read_only");
  report(latency<CACHE_L2>(ring, make_ring(ring, 1024)),
         "l2_hit");  // lines this SM has read before
  for (int kb : {64, 128, 192, 224, 256, 320, 512, 1024, 4096, 16384})
    report(latency<CACHE_ALL>(ring, make_ring(ring, kb)), "footprint%dk", kb);

  const int EVICT = (128 << 20) / sizeof(uint4);
  uint4* other = device_zeros<uint4>(EVICT);
  make_ring(ring, 1024);
  evict<<<sm_count(), 1024>>>(other, EVICT, out().sink);
  report(latency<CACHE_ALL>(ring, 0), "dram");

  u64* fresh = &ring[(8 << 20) / sizeof(u64)];
  make_ring(fresh, 1024);
  report(latency<CACHE_ALL>(fresh, 0), "l2_hit_written_by_other_sms");
}
