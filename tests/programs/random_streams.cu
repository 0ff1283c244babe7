// Seeded random work on several streams, run directly or captured in a graph. Each step waits for
// the last that touched its buffers, so the result must be that of the steps in order.
#include <cuda_runtime.h>

#include <cstdio>
#include <random>
#include <vector>

constexpr int kWords = 96;
constexpr size_t kBytes = kWords * sizeof(unsigned);
constexpr int kBuffers = 6;
constexpr int kStreams = 4;
constexpr int kSteps = 40;

using Words = std::vector<unsigned>;

__host__ __device__ unsigned mixed(unsigned own, unsigned other) { return own * 31 + other + 1; }

/// The delay gives a step that does not wait the time to go wrong.
__global__ void mix(unsigned* to, const unsigned* from, int delay) {
  for (const long long start = clock64(); clock64() - start < delay;) {
  }
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = mixed(to[i], from[kWords - 1 - i]);
}

void bump(void* words) { ++*static_cast<unsigned*>(words); }

struct Buffer {
  unsigned* words = nullptr;
  Words expected = Words(kWords);
  cudaEvent_t touched = nullptr;
};

class Schedule {
 public:
  explicit Schedule(unsigned seed) : random_(seed) {
    for (int i = 0; i < kStreams; ++i)
      cudaStreamCreateWithPriority(&streams_[i], i % 2, -static_cast<int>(random_() % 3));
    for (Buffer& buffer : buffers_) {
      // The first is the host's, for its functions.
      &buffer == buffers_ ? cudaMallocHost(&buffer.words, kBytes)
                          : cudaMalloc(&buffer.words, kBytes);
      cudaMemset(buffer.words, 0, kBytes);
      cudaEventCreate(&buffer.touched);
    }
    cudaDeviceSynchronize();
  }

  bool passes(bool captured) {
    if (captured) cudaStreamBeginCapture(streams_[0], cudaStreamCaptureModeGlobal);
    for (const Buffer& buffer : buffers_) cudaEventRecord(buffer.touched, streams_[0]);
    for (int i = 0; i < kSteps; ++i)
      step(!captured && random_() % 8 == 0 ? nullptr : streams_[random_() % kStreams]);
    for (const Buffer& buffer : buffers_) cudaStreamWaitEvent(streams_[0], buffer.touched);
    if (captured) {
      cudaGraph_t graph = nullptr;
      cudaGraphExec_t exec = nullptr;
      cudaStreamEndCapture(streams_[0], &graph);
      cudaGraphInstantiate(&exec, graph, 0);
      cudaGraphLaunch(exec, streams_[0]);
    }
    bool right = true;
    for (const Buffer& buffer : buffers_) {
      Words words(kWords);
      cudaMemcpyAsync(words.data(), buffer.words, kBytes, cudaMemcpyDefault, streams_[0]);
      right = right && words == buffer.expected;
    }
    return right && cudaGetLastError() == cudaSuccess;
  }

 private:
  void step(cudaStream_t stream) {
    const unsigned first = random_() % kBuffers;
    Buffer& to = buffers_[first];
    Buffer& from = buffers_[(first + 1 + random_() % (kBuffers - 1)) % kBuffers];
    for (const Buffer* buffer : {&to, &from}) cudaStreamWaitEvent(stream, buffer->touched);
    const unsigned kind = random_() % 8;
    if (kind == 0) {
      cudaMemsetAsync(to.words, 1, kBytes / 2, stream);
      std::fill_n(to.expected.begin(), kWords / 2, 0x01010101);
    } else if (kind == 1) {
      cudaMemcpyAsync(to.words, from.words, kBytes, cudaMemcpyDefault, stream);
      to.expected = from.expected;
    } else if (kind <= 3 && first == 0) {
      cudaLaunchHostFunc(stream, bump, to.words);
      bump(to.expected.data());
    } else {
      mix_in(to, from, stream, kind == 4);
    }
    for (const Buffer* buffer : {&to, &from}) cudaEventRecord(buffer->touched, stream);
  }

  void mix_in(Buffer& to, const Buffer& from, cudaStream_t stream, bool through_scratch) {
    unsigned* source = from.words;
    if (through_scratch) {
      cudaMallocAsync(&source, kBytes, stream);
      cudaMemcpyAsync(source, from.words, kBytes, cudaMemcpyDefault, stream);
    }
    mix<<<kWords / 32, 32, 0, stream>>>(to.words, source, static_cast<int>(random_() % 4 * 100));
    if (through_scratch) cudaFreeAsync(source, stream);
    for (int i = 0; i < kWords; ++i)
      to.expected[i] = mixed(to.expected[i], from.expected[kWords - 1 - i]);
  }

  std::mt19937 random_;
  cudaStream_t streams_[kStreams]{};
  Buffer buffers_[kBuffers];
};

int main() {
  for (unsigned seed = 0; seed < 12; ++seed) {
    if (Schedule(seed).passes(seed % 2 != 0)) continue;
    printf("FAIL with seed %u\n", seed);
    return 1;
  }
  puts("PASS");
}
