// The memory traffic of tiled kernels: SMs that read the same lines, stores of fragments, and
// accesses to other blocks. Global memory is in L2 by the time it is timed.
#include "../ai/hopper.h"
#include "../micro/micro.h"

constexpr int kTileBytes = 16384;
constexpr int kTiles = 8;

// Each args.n blocks read one stream of tiles, each `Lag` tiles behind the one before.
template <int Lag>
struct CommonReads : Body {
  static constexpr int kDepth = 6;
  const char* from;
  char* to;
  uint64_t* full;
  int first;
  int count = 0;

  __device__ CommonReads(Args args)
      : from(static_cast<char*>(args.p) + size_t{blockIdx.x} / args.n * kTiles * kTileBytes),
        first(static_cast<int>(blockIdx.x) % args.n * Lag) {
    // Only the time counts, so all tiles land in one place.
    __shared__ __align__(128) char tiles[kTileBytes];
    __shared__ uint64_t barriers[kDepth];
    to = tiles;
    full = barriers;
    for (uint64_t& barrier : barriers) barrier_init(&barrier, 1);
    proxy_fence();
    for (int i = 0; i < kDepth - 1; ++i) start(i);
  }
  __device__ void start(int i) const {
    barrier_arrive_expect(full + i % kDepth, kTileBytes);
    bulk_load(to, &from[size_t{kTileBytes} * ((first + i) % kTiles)], kTileBytes,
              full + i % kDepth);
  }
  __device__ void await(int i) const { barrier_wait(full + i % kDepth, i / kDepth & 1); }
  __device__ void step(int /*u*/) {
    start(count + kDepth - 1);
    await(count++);
  }
  __device__ unsigned result() const {
    for (int i = 0; i < kDepth - 1; ++i) await(count + i);
    return *to;
  }
};

// Each `Lanes` lanes write neighbouring T of one row of 512 bytes, and the steps go along the rows.
template <class T, int Lanes>
struct FragmentStores : Body {
  T* row;
  T value{};
  int count = 0;
  __device__ FragmentStores(Args args)
      : row(static_cast<T*>(args.p) +
            (blockIdx.x * blockDim.x + threadIdx.x) / Lanes * (512 / sizeof(T)) +
            threadIdx.x % Lanes) {}
  __device__ void step(int /*u*/) { __stcg(row + count++ * Lanes % (512 / sizeof(T)), value); }
  __device__ static unsigned result() { return 0; }
};

template <class T, int Lanes>
void fragment_stores(void* data) {
  for (const int blocks : {1, sm_count()}) {
    report((256.0 * sizeof(T) * blocks /
            per_step<FragmentStores<T, Lanes>, 16>({0, data}, 256, 8, blocks)),
           "store_runs%zu_%s_bytes_per_cycle", sizeof(T) * Lanes,
           blocks == 1 ? "one_sm" : "all_sms");
  }
}

enum Access : uint8_t { kLoad, kStore, kAdd };

// The lanes are args.n words apart in the next block's shared memory.
template <Access A>
struct RemoteWords : Body {
  unsigned at;
  unsigned sum = 0;
  __device__ RemoteWords(Args args) {
    __shared__ unsigned words[4096];
    at = remote_address(words + threadIdx.x % 32 * args.n, static_cast<int>(blockIdx.x ^ 1));
    cluster_sync();
  }
  __device__ void step(int u) {
    unsigned word = 0;
    const unsigned address = at + u % 8 * 1024;
    if (A == kLoad)
      asm volatile("ld.volatile.shared::cluster.u32 %0, [%1];" : "=r"(word) : "r"(address));
    if (A == kStore) asm volatile("st.volatile.shared::cluster.u32 [%0], %0;" ::"r"(address));
    if (A == kAdd) asm volatile("red.shared::cluster.add.u32 [%0], %0;" ::"r"(address));
    sum += word;
  }
  __device__ unsigned result() const {
    cluster_sync();
    return sum;
  }
};

template <Access A>
void remote_words(const char* name) {
  for (const int stride : {1, 2, 9, 33}) {
    CK(launch_clusters(timed<RemoteWords<A>, 8>, 2, 2, 512, 0, Args{stride}, 8, out()));
    const double once = span(2, 512);
    CK(launch_clusters(timed<RemoteWords<A>, 16>, 2, 2, 512, 0, Args{stride}, 8, out()));
    report((span(2, 512) - once) / (8 * 8 * 16), "dsmem_%s_stride%d_cycles_a_warp", name, stride);
  }
}

// Each warp moves 512 bytes a step to or from the next block of its cluster, which has args.n.
template <Access A>
struct RemoteLines : Body {
  unsigned at;
  unsigned sum = 0;
  __device__ RemoteLines(Args args) {
    extern __shared__ uint4 lines[];
    at = remote_address(lines + threadIdx.x, static_cast<int>(blockIdx.x + 1) % args.n);
    cluster_sync();
  }
  __device__ void step(int u) {
    uint4 v{};
    const unsigned address = at + u % 4 * 8192;
    if (A == kLoad)
      asm volatile("ld.volatile.shared::cluster.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                   : "r"(address));
    if (A == kStore)
      asm volatile("st.volatile.shared::cluster.v4.u32 [%0], {%0, %0, %0, %0};" ::"r"(address));
    sum += v.x + v.y + v.z + v.w;
  }
  __device__ unsigned result() const {
    cluster_sync();
    return sum;
  }
};

template <Access A, int U>
double remote_span(int cluster, int blocks) {
  // So much that each block has an SM to itself.
  const int shared = allow_shared(timed<RemoteLines<A>, U>, 128 * 1024);
  CK(launch_clusters(timed<RemoteLines<A>, U>, blocks, cluster, 512, shared, Args{cluster}, 8,
                     out()));
  return span(blocks, 512);
}

// The slowest SM's rate, as the GPCs fill up.
template <Access A>
void remote_lines(const char* name) {
  for (const int cluster : {2, 4, 8}) {
    for (const int blocks : {56, 112}) {
      report((8192 * 8 * 8 /
              (remote_span<A, 16>(cluster, blocks) - remote_span<A, 8>(cluster, blocks))),
             "dsmem_%s_cluster%d_sms%d_each_bytes_per_cycle", name, cluster, blocks);
    }
  }
}

template <int Lag>
void common_reads(void* data, int sharers) {
  const int blocks = 128;
  // The first run brings the data into L2.
  run<CommonReads<Lag>, 8>({sharers, data}, 1, 4, blocks);
  report((kTileBytes * blocks / per_step<CommonReads<Lag>, 8>({sharers, data}, 1, 4, blocks)),
         "read_sharers%d_lag%d_bytes_per_cycle", sharers, Lag);
}

int main() {
  void* data = device_noise<char>(size_t{128} * kTiles * kTileBytes);
  for (const int sharers : {1, 2, 4, 8, 16, 128}) common_reads<0>(data, sharers);
  common_reads<1>(data, 4);
  common_reads<2>(data, 4);
  common_reads<1>(data, 16);
  fragment_stores<unsigned, 4>(data);
  fragment_stores<uint2, 4>(data);
  fragment_stores<uint4, 4>(data);
  fragment_stores<uint4, 8>(data);
  remote_words<kLoad>("load");
  remote_words<kStore>("store");
  remote_words<kAdd>("add");
  remote_lines<kLoad>("load");
  remote_lines<kStore>("store");
}
