// Cooperative groups: the grid, the cluster, the block, tiles of a warp, and the lanes that are
// converged.
#pragma once

#include "device_functions.h"
#include "device_launch_parameters.h"

#ifdef __CUDA__
#pragma clang system_header

#include "warpsim/grid_barrier.h"
#include "warpsim/ranks.h"

// So that messages name the line of the call.
#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
namespace cooperative_groups {

/// Any group, for functions that do not care which kind they are given.
class thread_group {
 public:
  __device__ void sync() const {
    if (is_grid_) return __warpsim::sync_grid();
    is_block() ? __syncthreads() : __syncwarp(lanes_);
  }
  __device__ unsigned long long num_threads() const {
    if (is_grid_) return __warpsim::grid_size();
    return is_block() ? __warpsim::block_size() : __popc(lanes_);
  }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ unsigned long long thread_rank() const {
    if (is_grid_) return __warpsim::rank_in_grid();
    return is_block() ? __warpsim::rank_in_block() : __warpsim::rank_among(lanes_);
  }

 protected:
  static constexpr unsigned kWholeBlock = 0;

  __device__ explicit thread_group(unsigned lanes, bool is_grid = false)
      : lanes_(lanes), is_grid_(is_grid) {}
  __device__ bool is_block() const { return lanes_ == kWholeBlock; }

  unsigned lanes_;
  bool is_grid_;

  friend class coalesced_group;
};

class thread_block : public thread_group {
 public:
  static __device__ void sync() { __syncthreads(); }
  static __device__ unsigned num_threads() { return __warpsim::block_size(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ unsigned thread_rank() { return __warpsim::rank_in_block(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 dim_threads() { return blockDim; }
  static __device__ dim3 group_dim() { return blockDim; }

 private:
  __device__ thread_block() : thread_group(kWholeBlock) {}
  friend __device__ thread_block this_thread_block();
};

__device__ inline thread_block this_thread_block() { return {}; }

/// Any set of lanes of one warp. Ranks, and the bits of the masks returned, count members only.
class coalesced_group : public thread_group {
 public:
  __device__ explicit coalesced_group(unsigned lanes, unsigned sibling_rank = 0,
                                      unsigned siblings = 1)
      : thread_group(lanes), sibling_rank_(sibling_rank), siblings_(siblings) {}

  /// This thread's part when `parent` is cut into runs of `size` ranks.
  static __device__ coalesced_group tile_of(const thread_group& parent, unsigned size) {
    if (size > 32 || __popc(size) != 1)
      __assert_fail("the tile size is a power of two up to 32", __FILE__, __LINE__,
                    "tiled_partition");
    const unsigned tile = unsigned(parent.thread_rank()) / size;
    const unsigned lanes = parent.is_block() ? __warpsim::tile_lanes(size) &
                                                   0xffffffffu >> (32 - block_lanes(parent.size()))
                                             : __match_any_sync(parent.lanes_, tile);
    return coalesced_group(lanes, tile, (unsigned(parent.size()) + size - 1) / size);
  }

  /// The members that pass the same label as this thread.
  template <class Label>
  __device__ coalesced_group with_label(Label label) const {
    return coalesced_group(__match_any_sync(lanes_, label));
  }

  __device__ void sync() const { __syncwarp(lanes_); }
  __device__ unsigned num_threads() const { return __popc(lanes_); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned thread_rank() const { return __warpsim::rank_among(lanes_); }
  __device__ unsigned meta_group_rank() const { return sibling_rank_; }
  __device__ unsigned meta_group_size() const { return siblings_; }

  template <class Value>
  __device__ Value shfl(Value value, unsigned rank) const {
    return from_lane(value, __fns(lanes_, 0, rank % size() + 1));
  }
  template <class Value>
  __device__ Value shfl_down(Value value, unsigned delta) const {
    return from_lane(value, __fns(lanes_, __warpsim::lane(), delta + 1));
  }
  template <class Value>
  __device__ Value shfl_up(Value value, unsigned delta) const {
    return from_lane(value, __fns(lanes_, __warpsim::lane(), -int(delta + 1)));
  }

  __device__ int any(int predicate) const { return __any_sync(lanes_, predicate); }
  __device__ int all(int predicate) const { return __all_sync(lanes_, predicate); }
  __device__ unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(lanes_, predicate));
  }
  template <class Value>
  __device__ unsigned match_any(Value value) const {
    return by_rank(__match_any_sync(lanes_, value));
  }
  template <class Value>
  __device__ unsigned match_all(Value value, int& all_equal) const {
    return by_rank(__match_all_sync(lanes_, value, &all_equal));
  }

 private:
  /// How many lanes of this warp exist, which is below 32 only in a block's last warp.
  static __device__ unsigned block_lanes(unsigned block_size) {
    const unsigned remaining = block_size - (__warpsim::rank_in_block() & ~31u);
    return remaining < 32 ? remaining : 32;
  }

  template <class Value>
  __device__ Value from_lane(Value value, unsigned lane) const {
    const int source = lane < 32 ? lane : __warpsim::lane();
    return __warpsim::exchange_words(value,
                                     [&](int word) { return __shfl_sync(lanes_, word, source); });
  }

  __device__ unsigned by_rank(unsigned lane_bits) const {
    if (lanes_ == 0xffffffff) return lane_bits;
    unsigned rank_bits = 0;
    for (unsigned rest = lanes_, rank = 0; rest != 0; rest &= rest - 1, ++rank) {
      if (lane_bits & rest & -rest) rank_bits |= 1u << rank;
    }
    return rank_bits;
  }

  unsigned sibling_rank_, siblings_;
};

__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

/// An aligned run of `kSize` lanes. The parent's type changes nothing here, so it converts away.
template <unsigned kSize, class Parent = void>
class thread_block_tile : public thread_block_tile<kSize> {
 public:
  using thread_block_tile<kSize>::thread_block_tile;
};

template <unsigned kSize>
class thread_block_tile<kSize, void> : public coalesced_group {
  static_assert(kSize >= 1 && kSize <= 32 && (kSize & (kSize - 1)) == 0,
                "a tile is a power of two up to 32 threads; larger tiles need nvcc");

 public:
  __device__ thread_block_tile(unsigned parent_rank, unsigned parent_size)
      : coalesced_group(__warpsim::tile_lanes(kSize), parent_rank / kSize,
                        (parent_size + kSize - 1) / kSize) {}

  static constexpr __device__ unsigned num_threads() { return kSize; }
  static constexpr __device__ unsigned size() { return kSize; }
  static __device__ unsigned thread_rank() { return __warpsim::lane() % kSize; }

#define WARPSIM_TILE_SHUFFLE(name, Selector)                                              \
  template <class Value>                                                                  \
  __device__ Value name(Value value, Selector selector) const {                           \
    return __warpsim::exchange_words(                                                     \
        value, [&](int word) { return __##name##_sync(lanes_, word, selector, kSize); }); \
  }
  WARPSIM_TILE_SHUFFLE(shfl, int)
  WARPSIM_TILE_SHUFFLE(shfl_up, unsigned)
  WARPSIM_TILE_SHUFFLE(shfl_down, unsigned)
  WARPSIM_TILE_SHUFFLE(shfl_xor, unsigned)
#undef WARPSIM_TILE_SHUFFLE

  __device__ unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(lanes_, predicate));
  }
  template <class Value>
  __device__ unsigned match_any(Value value) const {
    return by_rank(__match_any_sync(lanes_, value));
  }

 private:
  __device__ unsigned by_rank(unsigned lane_bits) const {
    return (lane_bits & lanes_) >> (__warpsim::lane() & ~(kSize - 1));
  }
};

template <unsigned kSize>
__device__ thread_block_tile<kSize, thread_block> tiled_partition(const thread_block& parent) {
  return {parent.thread_rank(), parent.size()};
}

template <unsigned kSize, unsigned kParentSize, class Grandparent>
__device__ auto tiled_partition(const thread_block_tile<kParentSize, Grandparent>& parent) {
  static_assert(kSize <= kParentSize, "a tile cannot be larger than its parent");
  return thread_block_tile<kSize, thread_block_tile<kParentSize, Grandparent>>(parent.thread_rank(),
                                                                               kParentSize);
}

__device__ inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  return coalesced_group::tile_of(parent, size);
}

template <class Label>
__device__ coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return parent.with_label(label);
}

__device__ inline coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return parent.with_label(int(side));
}

__device__ inline thread_block_tile<1> this_thread() { return {0, 1}; }

/// Blocks that run together, and can reach each other's shared memory.
class cluster_group {
 public:
  struct arrival_token {};

  static __device__ arrival_token barrier_arrive() {
    __cluster_barrier_arrive();
    return {};
  }
  static __device__ void barrier_wait(arrival_token = {}) { __cluster_barrier_wait(); }
  static __device__ void sync() { barrier_wait(barrier_arrive()); }

  static __device__ dim3 dim_blocks() { return __clusterDim(); }
  static __device__ dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __device__ dim3 dim_threads() { return __warpsim::threads_of(dim_blocks()); }
  static __device__ dim3 thread_index() { return __warpsim::thread_in(block_index()); }
  static __device__ unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __device__ unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __device__ unsigned num_threads() { return num_blocks() * __warpsim::block_size(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ unsigned thread_rank() {
    return block_rank() * __warpsim::block_size() + __warpsim::rank_in_block();
  }

  template <class T>
  static __device__ T* map_shared_rank(T* pointer, int rank) {
    return static_cast<T*>(__cluster_map_shared_rank((const void*)pointer, rank));
  }
  static __device__ unsigned query_shared_rank(const void* pointer) {
    return __cluster_query_shared_rank(pointer);
  }

 private:
  __device__ cluster_group() {}
  friend __device__ cluster_group this_cluster();
};

__device__ inline cluster_group this_cluster() { return {}; }

/// The whole launch. Only that of cudaLaunchCooperativeKernel can synchronize.
class grid_group : public thread_group {
 public:
  using arrival_token = unsigned;

  static __device__ bool is_valid() { return __warpsim::grid_workspace() != nullptr; }
  static __device__ void sync() { __warpsim::sync_grid(); }
  static __device__ arrival_token barrier_arrive() { return __warpsim::arrive_at_grid_barrier(); }
  static __device__ void barrier_wait(arrival_token token) {
    __warpsim::wait_at_grid_barrier(token);
  }

  static __device__ dim3 dim_blocks() { return gridDim; }
  static __device__ dim3 group_dim() { return gridDim; }
  static __device__ dim3 block_index() { return blockIdx; }
  static __device__ dim3 dim_threads() { return __warpsim::threads_of(gridDim); }
  static __device__ dim3 thread_index() { return __warpsim::thread_in(blockIdx); }
  static __device__ unsigned long long num_blocks() { return __warpsim::grid_blocks(); }
  static __device__ unsigned long long block_rank() { return __warpsim::block_rank(); }
  static __device__ unsigned long long num_threads() { return __warpsim::grid_size(); }
  static __device__ unsigned long long size() { return num_threads(); }
  static __device__ unsigned long long thread_rank() { return __warpsim::rank_in_grid(); }

  static __device__ dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static __device__ dim3 cluster_index() { return __clusterIdx(); }
  static __device__ unsigned long long num_clusters() {
    const dim3 all = dim_clusters();
    return 1ull * all.x * all.y * all.z;
  }
  static __device__ unsigned long long cluster_rank() {
    const dim3 all = dim_clusters(), own = cluster_index();
    return (1ull * own.z * all.y + own.y) * all.x + own.x;
  }

 private:
  __device__ grid_group() : thread_group(kWholeBlock, true) {}
  friend __device__ grid_group this_grid();
};

__device__ inline grid_group this_grid() { return {}; }

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}
template <class Group>
__device__ auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__device__ auto group_size(const Group& group) {
  return group.size();
}

}  // namespace cooperative_groups
#pragma clang attribute pop

#endif
