// needs: cc 7.0 - graphs by capture and by hand, changed parameters, host nodes, and stream-ordered
// allocation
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
  static unsigned state = 0x3032836fu;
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

constexpr int kN = 512, kBytes = kN * sizeof(unsigned);

__global__ void step(unsigned* v, unsigned k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = v[i] * k + i;
}

__global__ void combine(const unsigned* a, const unsigned* b, unsigned* c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] += a[i] ^ b[kN - 1 - i];
}

static void describe(const char* name, cudaGraph_t graph) {
  size_t nodes, roots;
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  CHECK(cudaGraphGetRootNodes(graph, nullptr, &roots));
  printf("%s: %zu nodes, %zu roots\n", name, nodes, roots);
}

// A diamond over two streams, with a buffer that lives only inside the graph.
static void captured(cudaStream_t main, cudaStream_t side) {
  unsigned *a = upload(random_bits<unsigned>(kN)), *c = zeros<unsigned>(kN), *scratch;
  CHECK(cudaDeviceSynchronize());
  cudaEvent_t fork, join;
  for (auto* e : {&fork, &join}) CHECK(cudaEventCreateWithFlags(e, cudaEventDisableTiming));
  CHECK(cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal));
  CHECK(cudaMallocAsync(&scratch, kBytes, main));
  CHECK(cudaMemcpyAsync(scratch, a, kBytes, cudaMemcpyDeviceToDevice, main));
  CHECK(cudaEventRecord(fork, main));
  CHECK(cudaStreamWaitEvent(side, fork));
  step<<<4, 128, 0, main>>>(a, 3);
  step<<<2, 256, 0, side>>>(scratch, 5);
  cudaStreamCaptureStatus state;
  CHECK(cudaStreamIsCapturing(side, &state));
  CHECK(cudaEventRecord(join, side));
  CHECK(cudaStreamWaitEvent(main, join));
  combine<<<4, 128, 0, main>>>(a, scratch, c);
  CHECK(cudaFreeAsync(scratch, main));
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(main, &graph));
  printf("the side stream was capturing: %d\n", state == cudaStreamCaptureStatusActive);
  describe("captured", graph);
  report("before any launch", c, kN);
  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph));
  for (int i = 0; i < 3; i++) CHECK(cudaGraphLaunch(exec, main));
  CHECK(cudaStreamSynchronize(main));
  report("after three", c, kN);
  CHECK(cudaGraphExecDestroy(exec));
  CHECK(cudaGraphDestroy(graph));
}

static void by_hand(cudaStream_t stream) {
  unsigned *v = zeros<unsigned>(kN), *host, k = 7;
  CHECK(cudaMallocHost(&host, kBytes));
  cudaGraph_t graph;
  cudaGraphNode_t fill, kernel, copy, call;
  CHECK(cudaGraphCreate(&graph, 0));
  cudaMemsetParams pattern{v, 0, 0x01020304, 4, kN, 1};
  CHECK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
  void* arguments[] = {&v, &k};
  cudaKernelNodeParams launch{(void*)step, dim3(8), dim3(64), 0, arguments, nullptr};
  CHECK(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
  CHECK(
      cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, host, v, kBytes, cudaMemcpyDeviceToHost));
  cudaHostNodeParams print{[](void* p) { show("host node", (unsigned*)p, kN); }, host};
  CHECK(cudaGraphAddHostNode(&call, graph, &copy, 1, &print));
  describe("by hand", graph);
  k = 11;  // The node has its own copy, so the first launch still uses 7.
  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph));
  CHECK(cudaGraphLaunch(exec, stream));
  launch.gridDim = dim3(4);
  CHECK(cudaGraphExecKernelNodeSetParams(exec, kernel, &launch));
  CHECK(cudaGraphLaunch(exec, stream));
  CHECK(cudaStreamSynchronize(stream));
}

static void ordered_allocation(cudaStream_t stream) {
  unsigned *total = zeros<unsigned>(kN), *p;
  for (int round = 1; round <= 3; round++) {
    CHECK(cudaMallocAsync(&p, kBytes * round, stream));
    CHECK(cudaMemsetAsync(p, round, kBytes, stream));
    step<<<4, 128, 0, stream>>>(p, 9);
    combine<<<4, 128, 0, stream>>>(p, p, total);
    CHECK(cudaFreeAsync(p, stream));
  }
  report("stream-ordered", total, kN);
}

int main() {
  cudaStream_t s[2];
  for (auto& x : s) CHECK(cudaStreamCreate(&x));
  captured(s[0], s[1]);
  by_hand(s[1]);
  ordered_allocation(s[0]);

  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(s[0], cudaStreamCaptureModeGlobal));
  printf("synchronising a capture: %s\n", cudaGetErrorName(cudaStreamSynchronize(s[0])));
  printf("ending it: %s\n", cudaGetErrorName(cudaStreamEndCapture(s[0], &graph)));
}
