// Seeded random 3-D copies, fills and advice, against the same done on the host.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr size_t kSide = 6;
constexpr size_t kVolumeBytes = kSide * kSide * kSide;
constexpr size_t kPages = 8;
constexpr size_t kPageBytes = 4096;

static size_t below(size_t limit) { return static_cast<size_t>(lrand48()) % limit; }

static void check(bool holds, const char* what) {
  if (holds) return;
  printf("FAIL: %s\n", what);
  exit(1);
}

template <class Work>
static float milliseconds_of(Work work) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  work();
  cudaEventRecord(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  return milliseconds;
}

static size_t offset_of(cudaPos corner, size_t y, size_t z) {
  return ((corner.z + z) * kSide + corner.y + y) * kSide + corner.x;
}

static void copy_and_fill(char* device, char* spare, char* expected) {
  char source[kVolumeBytes];
  for (char& byte : source) byte = static_cast<char>(below(100));
  const cudaExtent box = {1 + below(4), 1 + below(4), 1 + below(4)};
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(source, kSide, kSide, kSide);
  copy.dstPtr = make_cudaPitchedPtr(device, kSide, kSide, kSide);
  copy.srcPos = {below(3), below(3), below(3)};
  copy.dstPos = {below(5), below(5), below(5)};
  copy.extent = box;
  copy.kind = cudaMemcpyHostToDevice;
  if (copy.dstPos.x + box.width > kSide || copy.dstPos.y + box.height > kSide ||
      copy.dstPos.z + box.depth > kSide) {
    check(cudaMemcpy3D(&copy) == cudaErrorInvalidValue, "a box outside its volume");
    return;
  }
  const size_t bytes = box.width * box.height * box.depth;
  check(milliseconds_of([&] { cudaMemset3D(copy.dstPtr, 7, box); }) ==
            milliseconds_of([&] { cudaMemset(spare, 7, bytes); }),
        "a fill's time");
  check(milliseconds_of([&] { cudaMemcpy3D(&copy); }) ==
            milliseconds_of([&] { cudaMemcpy(spare, source, bytes, copy.kind); }),
        "a copy's time");
  for (size_t row = 0; row < box.height * box.depth; ++row)
    memset(expected + offset_of({}, row % box.height, row / box.height), 7, box.width);
  for (size_t row = 0; row < box.height * box.depth; ++row) {
    memcpy(expected + offset_of(copy.dstPos, row % box.height, row / box.height),
           source + offset_of(copy.srcPos, row % box.height, row / box.height), box.width);
  }
}

static void advise_and_ask(const char* managed, bool* read_mostly) {
  size_t first = below(kPages * kPageBytes);
  size_t bytes = 1 + below(kPages * kPageBytes - first);
  const bool wanted = below(3) != 0;
  cudaMemAdvise(managed + first, bytes,
                wanted ? cudaMemAdviseSetReadMostly : cudaMemAdviseUnsetReadMostly,
                {cudaMemLocationTypeDevice, 0});
  for (size_t page = first / kPageBytes; page * kPageBytes < first + bytes; ++page)
    read_mostly[page] = wanted;

  first = below(kPages * kPageBytes);
  bytes = 1 + below(kPages * kPageBytes - first);
  bool all = true;
  for (size_t page = first / kPageBytes; page * kPageBytes < first + bytes; ++page)
    all = all && read_mostly[page];
  int found = -1;
  cudaMemRangeGetAttribute(&found, sizeof found, cudaMemRangeAttributeReadMostly, managed + first,
                           bytes);
  check(found == (all ? 1 : 0), "advice read back");
}

/// A volume goes into a 3-D array whole, and a box of it comes back.
static void copy_through_array(cudaArray_t array) {
  char source[kVolumeBytes];
  char found[kVolumeBytes] = {};
  for (char& byte : source) byte = static_cast<char>(below(100));
  cudaMemcpy3DParms in = {};
  in.srcPtr = make_cudaPitchedPtr(source, kSide, kSide, kSide);
  in.dstArray = array;
  in.extent = {kSide / 2, kSide, kSide};
  in.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3DParms out = {};
  out.srcArray = array;
  out.srcPos = {below(2), below(3), below(3)};
  out.dstPtr = make_cudaPitchedPtr(found, kSide, kSide, kSide);
  out.extent = {2, 4, 4};
  out.kind = cudaMemcpyDeviceToHost;
  check(cudaMemcpy3D(&in) == cudaSuccess && cudaMemcpy3D(&out) == cudaSuccess, "an array's copies");
  const cudaPos corner = {2 * out.srcPos.x, out.srcPos.y, out.srcPos.z};
  for (size_t row = 0; row < 16; ++row) {
    check(memcmp(found + offset_of({}, row % 4, row / 4),
                 source + offset_of(corner, row % 4, row / 4), 4) == 0,
          "an array's texels");
  }
}

static void copy_a_batch(char* device) {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  void* const to[] = {device + 3, device};
  const void* const from[] = {"defg", "abc"};
  const size_t sizes[] = {5, 3};
  cudaMemcpyAttributes attributes = {};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  size_t first = 0;
  cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, stream);
  char found[8] = {};
  cudaMemcpy(found, device, sizeof found, cudaMemcpyDeviceToHost);
  check(strcmp(found, "abcdefg") == 0, "a batch of copies");
}

int main() {
  srand48(13);
  char* device = nullptr;
  char* spare = nullptr;
  char* managed = nullptr;
  cudaMalloc(&device, kVolumeBytes);
  cudaMalloc(&spare, kVolumeBytes);
  cudaMallocManaged(&managed, kPages * kPageBytes);
  cudaMemset(device, 0, kVolumeBytes);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<short>();
  cudaArray_t array = nullptr;
  cudaMalloc3DArray(&array, &format, {kSide / 2, kSide, kSide});
  copy_a_batch(spare);
  char expected[kVolumeBytes] = {};
  bool read_mostly[kPages] = {};
  for (int round = 0; round < 500; ++round) {
    copy_and_fill(device, spare, expected);
    char found[kVolumeBytes];
    cudaMemcpy(found, device, kVolumeBytes, cudaMemcpyDeviceToHost);
    check(memcmp(found, expected, kVolumeBytes) == 0, "the volume's bytes");
    copy_through_array(array);
    advise_and_ask(managed, read_mostly);
  }
  printf("PASS\n");
}
