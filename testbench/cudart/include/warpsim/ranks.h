// Where a thread stands in its warp, its block and its grid.
#pragma once
#pragma clang system_header

#include "../device_launch_parameters.h"
#include "integer_intrinsics.h"

namespace __warpsim {

WARPSIM_INTRINSIC unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
WARPSIM_INTRINSIC unsigned rank_among(unsigned lanes) {
  return __popc(lanes & __nvvm_read_ptx_sreg_lanemask_lt());
}

/// The aligned run of `size` lanes around this one.
WARPSIM_INTRINSIC unsigned tile_lanes(unsigned size) {
  return 0xffffffffu >> (32 - size) << (lane() & ~(size - 1));
}

WARPSIM_INTRINSIC unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
WARPSIM_INTRINSIC unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/// The extent in threads of so many blocks, and this thread's index if its block has that one.
WARPSIM_INTRINSIC dim3 threads_of(dim3 blocks) {
  return {blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z};
}
WARPSIM_INTRINSIC dim3 thread_in(dim3 block) {
  const dim3 first = threads_of(block);
  return {first.x + threadIdx.x, first.y + threadIdx.y, first.z + threadIdx.z};
}

WARPSIM_INTRINSIC unsigned long long grid_blocks() {
  return 1ull * gridDim.x * gridDim.y * gridDim.z;
}
WARPSIM_INTRINSIC unsigned long long block_rank() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
WARPSIM_INTRINSIC unsigned long long grid_size() { return grid_blocks() * block_size(); }
WARPSIM_INTRINSIC unsigned long long rank_in_grid() {
  return block_rank() * block_size() + rank_in_block();
}

}  // namespace __warpsim
