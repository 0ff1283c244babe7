// needs: cc 7.0 - two kernels in different streams that need each other, and a kernel that waits
// for the host through mapped memory
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

using std::vector;

#define CHECK(call)                                        \
  do {                                                     \
    cudaError_t status = (call);                           \
    if (status != cudaSuccess) {                           \
      printf("%s: %s\n", #call, cudaGetErrorName(status)); \
      exit(1);                                             \
    }                                                      \
  } while (0)

static unsigned next_random() {
  static unsigned state = 0x430fd644u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

template <class T>
vector<T> random_bits(int n) {
  vector<T> v(n);
  for (auto& x : v) x = (T)next_random();
  return v;
}

template <class T>
T* zeros(int n) {
  T* p;
  CHECK(cudaMalloc(&p, n * sizeof(T)));
  CHECK(cudaMemset(p, 0, n * sizeof(T)));
  return p;
}

template <class T>
T* upload(const vector<T>& v) {
  T* p;
  CHECK(cudaMalloc(&p, v.size() * sizeof(T)));
  CHECK(cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice));
  return p;
}

// Prints an FNV-1a hash of the array and the bits of up to six evenly spaced elements.
template <class T>
void show(const char* name, const T* host, int n) {
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < n * sizeof(T); i++)
    hash = (hash ^ ((const unsigned char*)host)[i]) * 16777619u;
  printf("%s: n=%d hash=%08x", name, n, hash);
  for (int k = 0, samples = n < 6 ? n : 6; k < samples; k++) {
    int i = samples > 1 ? k * (n - 1) / (samples - 1) : 0;
    unsigned long long bits = 0;
    memcpy(&bits, &host[i], sizeof(T));
    printf(" [%d]=%llx", i, bits);
  }
  printf("\n");
}

template <class T>
vector<T> report(const char* name, const T* device, int n) {
  CHECK(cudaGetLastError());
  vector<T> host(n);
  CHECK(cudaMemcpy(host.data(), device, n * sizeof(T), cudaMemcpyDeviceToHost));
  show(name, host.data(), n);
  return host;
}

constexpr int kRounds = 8, kPatience = 1 << 22;

// Every thread returns whether the flag reached the value in time.
__device__ bool await(volatile int* flag, int value) {
  int tries = 0;
  while (threadIdx.x == 0 && *flag < value && ++tries < kPatience) __nanosleep(200);
  __threadfence_system();
  return !__syncthreads_or(tries == kPatience);
}

__device__ void raise_to(volatile int* flag, int value) {
  __threadfence_system();
  __syncthreads();
  if (threadIdx.x == 0) *flag = value;
}

// The mailbox holds one message, so neither kernel can finish before the other starts.
__global__ void producer(volatile unsigned* mailbox, int* flags) {
  for (int round = 0; round < kRounds && await(flags + 1, round); round++) {
    mailbox[threadIdx.x] = mailbox[threadIdx.x] * 5 + threadIdx.x + round;
    raise_to(flags, round + 1);
  }
}

__global__ void consumer(volatile unsigned* mailbox, int* flags, unsigned* out) {
  for (int round = 0; round < kRounds && await(flags, round + 1); round++) {
    out[threadIdx.x] = out[threadIdx.x] * 33 + mailbox[63 - threadIdx.x];
    raise_to(flags + 1, round + 1);
  }
}

struct Channel {
  int asked, answered;
  unsigned data[64];
};

__global__ void server(volatile Channel* channel) {
  for (int round = 1; round <= 3 && await(&channel->asked, round); round++) {
    channel->data[threadIdx.x] = channel->data[threadIdx.x] * 3 + threadIdx.x;
    raise_to(&channel->answered, round);
  }
}

int main() {
  // Loading a kernel lazily may wait for running ones, so all are loaded first.
  cudaFuncAttributes attributes;
  for (auto f : {(void*)producer, (void*)consumer, (void*)server})
    CHECK(cudaFuncGetAttributes(&attributes, f));
  cudaStream_t s[2];
  for (auto& x : s) CHECK(cudaStreamCreateWithFlags(&x, cudaStreamNonBlocking));
  unsigned *mailbox = upload(random_bits<unsigned>(64)), *out = zeros<unsigned>(64);
  int* flags = zeros<int>(2);
  CHECK(cudaDeviceSynchronize());
  consumer<<<1, 64, 0, s[0]>>>(mailbox, flags, out);
  producer<<<1, 64, 0, s[1]>>>(mailbox, flags);
  CHECK(cudaDeviceSynchronize());
  report("rounds", flags, 2);
  report("consumed", out, 64);

  Channel *host, *device;
  CHECK(cudaHostAlloc(&host, sizeof(Channel), cudaHostAllocMapped));
  CHECK(cudaHostGetDevicePointer(&device, host, 0));
  memset(host, 0, sizeof(Channel));
  volatile Channel* channel = host;
  server<<<1, 64, 0, s[0]>>>(device);
  printf("while it waits: %s\n", cudaGetErrorName(cudaStreamQuery(s[0])));
  auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  for (int round = 1; round <= 3; round++) {
    for (auto& x : host->data) x ^= next_random();
    std::atomic_thread_fence(std::memory_order_seq_cst);
    channel->asked = round;
    while (channel->answered < round && std::chrono::steady_clock::now() < deadline) {
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
    printf("answer %d, ", channel->answered);
    show("data", host->data, 64);
  }
  CHECK(cudaStreamSynchronize(s[0]));
}
