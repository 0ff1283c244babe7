// The source of kernels.ptx, which stays as nvcc 13.0 made it for compute_75. Each kernel takes
// 16 MiB of zeros, and leans on another part of the chip.

__device__ unsigned thread_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 2654435761U;
  return x ^ x >> 13;
}

extern "C" __global__ void stream(float4* data) {
  const float4 a = data[thread_id()];
  const float4 b = data[thread_id() + 262144];
  data[thread_id() + 524288] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

extern "C" __global__ void gather(unsigned* data) {
  unsigned at = thread_id();
  for (int i = 0; i < 4; ++i) at = scramble(at + data[at % 4194304] + i);
  reinterpret_cast<unsigned char*>(data)[at % 16777216] = 0;
}

extern "C" __global__ void multiply(float* data) {
  __shared__ float a[16][16];
  __shared__ float b[16][16];
  const unsigned x = threadIdx.x % 16;
  const unsigned y = threadIdx.x / 16;
  const unsigned row = blockIdx.x / 8 * 16 + y;
  const unsigned column = blockIdx.x % 8 * 16 + x;
  float sum = 0;
  for (unsigned tile = 0; tile < 64; tile += 16) {
    a[y][x] = data[row * 128 + tile + x];
    b[y][x] = data[65536 + (tile + y) * 128 + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  data[131072 + row * 128 + column] = sum;
}

extern "C" __global__ void transpose(float* data) {
  __shared__ float tile[32][32];
  const unsigned x = threadIdx.x % 32;
  const unsigned left = blockIdx.x % 16 * 32;
  const unsigned top = blockIdx.x / 16 * 32;
  for (unsigned y = threadIdx.x / 32; y < 32; y += 8) tile[y][x] = data[(top + y) * 512 + left + x];
  __syncthreads();
  for (unsigned y = threadIdx.x / 32; y < 32; y += 8)
    data[1048576 + (left + y) * 512 + top + x] = tile[x][y];
}

extern "C" __global__ void reduce(float* data) {
  float sum = 0;
  for (unsigned i = thread_id(); i < 131072; i += gridDim.x * blockDim.x) sum += data[i];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(&data[1048576], sum);
  __threadfence();
  data[2097152 + thread_id()] = sum;
}

extern "C" __global__ void histogram(unsigned* data) {
  __shared__ unsigned bins[64];
  if (threadIdx.x < 64) bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = 0; i < 4; ++i) atomicAdd(&bins[scramble(thread_id() * 4 + i) % 64], 1);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&data[threadIdx.x], bins[threadIdx.x]);
}

extern "C" __global__ void diverge(unsigned* data) {
  unsigned steps = 0;
  for (unsigned x = thread_id() + 1; x != 1 && steps < 40; ++steps) {
    if (x % 2 == 0) {
      x /= 2;
    } else {
      x = 3 * x + 1;
      data[thread_id()] = x;
    }
  }
  data[thread_id()] = steps;
}

__constant__ float weights[64] = {1, 2, 3};

extern "C" __global__ void transcend(float* data) {
  float x = data[thread_id()] + weights[threadIdx.x % 4] + 1;
  double sum = 0;
  for (unsigned i = 0; i < 4; ++i) {
    x = sqrtf(x + weights[blockIdx.x % 8 * 4 + i]) / (2 + __sinf(x));
    sum = sum * 0.5 + x;
  }
  data[thread_id()] = static_cast<float>(sum);
}

__device__ __noinline__ unsigned descend(unsigned depth, unsigned seed) {
  unsigned kept[8];
  for (unsigned i = 0; i < 8; ++i) kept[i] = seed + i;
  if (depth == 0) return seed;
  return kept[descend(depth - 1, scramble(seed)) % 8];
}

extern "C" __global__ void recurse(unsigned* data) {
  data[thread_id()] = descend(threadIdx.x % 3, thread_id());
}
