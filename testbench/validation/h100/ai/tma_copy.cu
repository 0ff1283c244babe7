// Copies 16 MB through shared memory, one thread to a block and four 8 KB buffers: as 2-D tiles,
// then as 1-D bulk copies.
#include "../kernels/common.h"
#include "hopper.h"

const int SIDE = 2048, BYTES = 8192, PIECES = SIDE * SIDE * 4 / BYTES;

template <bool Tiles>
__global__ void tma_copy(const __grid_constant__ CUtensorMap from,
                         const __grid_constant__ CUtensorMap to, const char* in, char* out) {
  __shared__ uint64_t full[4];
  char* buffers = aligned_shared();
  for (uint64_t& b : full) barrier_init(&b, 1);
  proxy_fence();
  int count = PIECES / gridDim.x;
  for (int i = 0; i < count + 2; i++) {
    if (i < count) {
      int piece = i * gridDim.x + blockIdx.x;
      bulk_wait_read<1>();
      barrier_arrive_expect(full + i % 4, BYTES);
      if (Tiles)
        tile_load(buffers + i % 4 * BYTES, &from, piece % 64 * 32, piece / 64 * 64, full + i % 4);
      else
        bulk_load(buffers + i % 4 * BYTES, in + piece * BYTES, BYTES, full + i % 4);
    }
    if (int j = i - 2; j >= 0) {
      int piece = j * gridDim.x + blockIdx.x;
      barrier_wait(full + j % 4, j / 4 & 1);
      if (Tiles)
        tile_store(&to, piece % 64 * 32, piece / 64 * 64, buffers + j % 4 * BYTES);
      else
        bulk_store(out + piece * BYTES, buffers + j % 4 * BYTES, BYTES);
      bulk_commit();
    }
  }
  bulk_wait<0>();
}

int main() {
  auto data = random_words(SIDE * SIDE, 1);
  unsigned* in = upload(data);
  auto map = [](unsigned* base) {
    return tensor_map(base, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, {SIDE, SIDE}, {32, 64}, 128);
  };
  for (auto kernel : {tma_copy<true>, tma_copy<false>}) {
    unsigned* out = device_zeros<unsigned>(SIDE * SIDE);
    kernel<<<128, 1, 4 * BYTES + 1024>>>(map(in), map(out), (char*)in, (char*)out);
    expect(download(out, SIDE * SIDE) == data);
  }
  return verdict();
}
