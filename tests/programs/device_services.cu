// Device printf and malloc, virtual calls, named barriers, collectives across diverged lanes and
// mapped host memory. device_services.out was recorded on an H100.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void formats(const char* from_host) {
  char local[] = "local";
  local[threadIdx.x] = 'L';
  const int count =
      printf("%5d|%-6u|%#x|%o|%c|%+.3f|%e|%g|%%|%lld|%hd|%s|%.3s|%8s\n", -42, 7U, 255U, 8U, 'z',
             2.5, 1e-7, 1e21, -(1LL << 40), static_cast<short>(-3), local, from_host, "right");
  printf("that had %d arguments\n", count);
}

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};

struct Square : Shape {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
  int side;
};

struct Triangle : Shape {
  __device__ explicit Triangle(int base) : base(base) {}
  __device__ int area() const override { return base * 3 / 2; }
  int base;
};

__global__ void make_shapes(Shape** shapes) {
  const int i = static_cast<int>(threadIdx.x);
  shapes[i] = i % 3 == 0 ? static_cast<Shape*>(new Square(i)) : new Triangle(i);
}

__global__ void use_shapes(Shape** shapes, int* out) {
  // Volatile, or the compiler may assume that an unused allocation succeeds.
  void* volatile too_large = malloc(size_t{1} << 32);
  out[threadIdx.x] = shapes[63 - threadIdx.x]->area() + (too_large == nullptr ? 1 : 0);
  delete shapes[63 - threadIdx.x];
}

__global__ void producer_and_consumer(int* out) {
  __shared__ int slot[32];
  const unsigned lane = threadIdx.x % 32;
  int sum = 0;
  for (int round = 0; round < 4; ++round) {
    if (threadIdx.x < 32) {
      slot[lane] = round * 100 + static_cast<int>(lane);
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      sum += slot[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  out[threadIdx.x] = sum;
}

__global__ void meet_across_branches(int* out) {
  const int i = static_cast<int>(threadIdx.x);
  int value = i * 7;
  if (i % 3 == 0) {
    value = __shfl_sync(~0U, value + 1000, i + 1) * 2;
  } else {
    value = __shfl_sync(~0U, value, i + 2) - 5;
  }
  const unsigned half = i % 32 < 16 ? 0xffffU : 0xffff0000U;
  out[i] = value + __popc(__ballot_sync(half, value > 200));
}

// PTX leaves open what a shuffle reads from a lane that is not running it, but programs rely on it.
__global__ void shuffle_from_idle_lanes(int* out, int variant) {
  const int lane = static_cast<int>(threadIdx.x) % 32;
  const int value = out[threadIdx.x] + lane + 100;
  int read = -value;
  if (variant == 0 && lane < 8) read = __shfl_down_sync(0xffU, value, 7);
  if (variant == 1 && lane >= 20) return;
  if (variant == 1) read = __shfl_down_sync(~0U, value, 19);
  if (variant == 2) read = __shfl_xor_sync(lane < 16 ? 0xffffU : 0xffff0000U, value, 16);
  out[threadIdx.x] = read;
}

// One flag serves both kinds of chain, and compilers do pass it from one kind to the other.
__global__ void mixed_carry_chains(int* out) {
  const unsigned a = threadIdx.x % 8 * 0x24924924U + 3;
  const unsigned b = threadIdx.x / 8 * 0x24924924U + 3;
  unsigned after_subtract = 0;
  unsigned after_add = 0;
  asm("{ .reg .u32 t; prefetch.L2 [%4]; sub.cc.u32 t, %2, %3; addc.u32 %0, 0, 0; add.cc.u32 t, %2, "
      "%3; subc.u32 %1, 50, 0; }"
      : "=&r"(after_subtract), "=&r"(after_add)
      : "r"(a), "r"(b), "l"(out));
  out[threadIdx.x] = static_cast<int>(after_subtract * 100 + after_add);
}

// Denormal operands: global memory flushes them and shared memory does not.
__global__ void tiny_atomics(int* out) {
  __shared__ float in_shared;
  float* in_global = reinterpret_cast<float*>(out + 1);
  in_shared = *in_global = 1e-40F;
  atomicAdd(&in_shared, 1e-40F);
  atomicAdd(in_global, 1e-40F);
  out[0] = __float_as_int(in_shared);
}

static void report(const char* name, int* mapped) {
  const cudaError_t error = cudaDeviceSynchronize();
  unsigned hash = 0;
  for (int i = 0; i < 64; ++i) hash = hash * 31 + static_cast<unsigned>(mapped[i]);
  printf("%s: %d %08x %d %d %d\n", name, static_cast<int>(error), hash, mapped[0], mapped[1],
         mapped[50]);
  memset(mapped, 0, 64 * sizeof(int));
}

static void CUDART_CB announce(void* text) { printf("%s\n", static_cast<const char*>(text)); }

int main() {
  char* text = nullptr;
  cudaMallocManaged(&text, 16);
  snprintf(text, 16, "managed");
  formats<<<1, 1>>>(text);
  printf("the host prints first\n");
  cudaDeviceSynchronize();
  cudaLaunchHostFunc(nullptr, announce, text);
  cudaDeviceSynchronize();

  static int storage[80];
  int* host = storage + 3;
  int* out = nullptr;
  cudaHostRegister(host, 64 * sizeof(int), cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&out, host, 0);
  Shape** shapes = nullptr;
  cudaMalloc(&shapes, 64 * sizeof(void*));
  make_shapes<<<1, 64>>>(shapes);
  use_shapes<<<1, 64>>>(shapes, out);
  report("virtual calls", host);
  producer_and_consumer<<<1, 64>>>(out);
  report("named barriers", host);
  meet_across_branches<<<1, 64>>>(out);
  report("diverged collectives", host);
  mixed_carry_chains<<<1, 64>>>(out);
  report("mixed carry chains", host);
  for (int variant = 0; variant < 3; ++variant) {
    shuffle_from_idle_lanes<<<1, 64>>>(out, variant);
    report("shuffle from idle lanes", host);
  }

  int* device = nullptr;
  cudaMalloc(&device, 2 * sizeof(int));
  tiny_atomics<<<1, 1>>>(device);
  cudaMemcpy(host, device, 2 * sizeof(int), cudaMemcpyDeviceToHost);
  report("denormal atomics", host);
}
