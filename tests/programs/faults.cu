// Makes the kernel fault that its argument names, and prints how the error surfaces and sticks.
// faults.out was recorded on an H100, one run for each fault.
#include <cuda_runtime.h>

#include <cassert>
#include <cstdio>
#include <cstring>

__global__ void wild_store(int* data) { data[(threadIdx.x == 37 ? 1 << 28 : 0) * blockIdx.x] = 1; }

__global__ void misaligned(int* data) {
  *data = *reinterpret_cast<int*>(reinterpret_cast<char*>(data) + 2);
}

__global__ void shared_overrun(int* data) {
  extern __shared__ int tile[];
  tile[threadIdx.x + *data + (1 << 20)] = 1;
}

__global__ void failed_assert(int* data) { assert(*data == 0 && threadIdx.x != 5); }

__global__ void trap(int* /*data*/) { __trap(); }

__device__ __noinline__ int descend(const int* above, int depth) {
  const int here = *above + 1;
  return depth == 0 ? here : descend(&here, depth - 1) * here + 3;
}

__global__ void stack_overflow(int* data) { *data = descend(data, 100000); }

static void show(const char* what, cudaError_t error) {
  printf("  %s: %d %s (%s)\n", what, static_cast<int>(error), cudaGetErrorName(error),
         cudaGetErrorString(error));
}

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*kernel)(int*);
  } faults[] = {{"wild_store", wild_store},
                {"misaligned", misaligned},
                {"shared_overrun", shared_overrun},
                {"failed_assert", failed_assert},
                {"trap", trap},
                {"stack_overflow", stack_overflow}};
  int* data = nullptr;
  cudaMalloc(&data, 256);
  cudaMemset(data, 0, 256);
  for (const auto& fault : faults) {
    if (argc < 2 || strcmp(argv[1], fault.name) != 0) continue;
    printf("%s\n", fault.name);
    fault.kernel<<<2, 64, 256>>>(data);
  }
  show("launch", cudaGetLastError());
  show("synchronize", cudaDeviceSynchronize());
  printf("  last error: %d", static_cast<int>(cudaGetLastError()));
  printf(", again: %d", static_cast<int>(cudaGetLastError()));
  printf(", malloc: %d", static_cast<int>(cudaMalloc(&data, 4)));
  int count = 0;
  printf(", device count: %d", static_cast<int>(cudaGetDeviceCount(&count)));
  printf(", reset: %d\n", static_cast<int>(cudaDeviceReset()));
}
