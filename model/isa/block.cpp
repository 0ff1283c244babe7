#include "isa/block.h"

#include <algorithm>
#include <new>

namespace warpsim {

Block::Block(const Launch& launch, WarpPlace first, size_t register_stride)
    : launch_(&launch), shared_(first.shared) {
  const uint32_t count = launch.warps_per_block();
  const size_t local_bytes_per_warp = size_t{launch.local_bytes} * kWarpSize;
  local_.reset(static_cast<uint8_t*>(std::calloc(count * local_bytes_per_warp + 1, 1)));
  if (local_ == nullptr) throw std::bad_alloc();
  first.local = local_.get();
  warps_.reserve(count);
  for (uint32_t index = 0; index < count; ++index) {
    warps_.emplace_back(launch, index, first);
    ++first.slot;
    first.registers += register_stride;
    first.local += local_bytes_per_warp;
  }
}

void Block::start(uint64_t index_in_grid) {
  const Dim3 coordinates = launch_->grid.coordinates_of(index_in_grid);
  for (Warp& warp : warps_) warp.start(coordinates);
  std::fill_n(shared_, launch_->shared_bytes(), 0);
  for (Barrier& barrier : barriers_) {
    barrier.totals = {};
    barrier.arrived = 0;
  }
  live_warps_ = launch_->warps_per_block();
}

std::span<Warp* const> Block::notify(Warp& warp, Warp::Status status) {
  released_.clear();
  ++launch_->services->events;
  if (status == Warp::Status::kEnded) {
    // Warps that have ended hold up no barrier.
    --live_warps_;
    if (waiting_warps_ != 0) {
      for (Barrier& barrier : barriers_) open_if_complete(barrier);
    }
    return released_;
  }
  const BarrierArrival& arrival = warp.arrival();
  Barrier& barrier = barriers_[arrival.barrier];
  barrier.totals.warps = arrival.warps;
  barrier.totals.ayes += arrival.ayes;
  barrier.totals.noes += arrival.noes;
  ++barrier.arrived;
  if (status == Warp::Status::kAtBarrier) {
    barrier.waiting.push_back(&warp);
    ++waiting_warps_;
  }
  open_if_complete(barrier);
  return released_;
}

bool Block::livelocked() const {
  return std::all_of(warps_.begin(), warps_.end(),
                     [](const Warp& warp) { return warp.active() == 0 || warp.loops_forever(); });
}

void Block::open_if_complete(Barrier& barrier) {
  if (barrier.arrived < (barrier.totals.warps != 0 ? barrier.totals.warps : live_warps_)) return;
  for (Warp* warp : barrier.waiting) {
    warp->leave_barrier(barrier.totals);
    released_.push_back(warp);
    --waiting_warps_;
  }
  barrier.waiting.clear();
  barrier.totals = {};
  barrier.arrived = 0;
}

}  // namespace warpsim
