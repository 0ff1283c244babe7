#include "execution/barriers.h"

namespace warpsim {

void Barriers::start(uint32_t warps, uint32_t cluster_blocks) {
  cluster_.start(cluster_blocks, ~uint64_t{0} >> (64 - warps));
  for (Barrier& barrier : barriers_) {
    barrier.totals = {};
    barrier.arrived = 0;
    barrier.waiting.clear();
  }
  live_warps_ = warps;
  waiting_warps_ = 0;
}

std::span<const Barriers::Release> Barriers::notify(uint32_t warp, Warp::Status status,
                                                    const BarrierArrival& arrival) {
  released_.clear();
  const uint64_t bit = uint64_t{1} << warp;
  if (status == Warp::Status::kEnded) {
    // Warps that have ended hold up no barrier.
    --live_warps_;
    cluster_.end(bit);
    if (waiting_warps_ != 0) {
      for (Barrier& barrier : barriers_) open_if_complete(barrier);
    }
    return released_;
  }
  if (arrival.barrier == kClusterArrival || arrival.barrier == kClusterWait) {
    if (arrival.barrier == kClusterArrival) cluster_.arrive(bit);
    if (arrival.barrier == kClusterWait && !cluster_.must_wait(bit))
      released_.push_back({warp, {}});
    return released_;
  }
  if (arrival.barrier >= barriers_.size()) barriers_.resize(arrival.barrier + 1);
  Barrier& barrier = barriers_[arrival.barrier];
  barrier.totals.warps = arrival.warps;
  barrier.totals.ayes += arrival.ayes;
  barrier.totals.noes += arrival.noes;
  ++barrier.arrived;
  if (status == Warp::Status::kAtBarrier) {
    barrier.waiting.push_back(warp);
    ++waiting_warps_;
  }
  open_if_complete(barrier);
  return released_;
}

std::span<const Barriers::Release> Barriers::hear(uint32_t rank, ClusterNews news) {
  released_.clear();
  for (const uint32_t warp : Bits(cluster_.hear(rank, news))) released_.push_back({warp, {}});
  return released_;
}

void Barriers::open_if_complete(Barrier& barrier) {
  if (barrier.arrived < (barrier.totals.warps != 0 ? barrier.totals.warps : live_warps_)) return;
  for (const uint32_t warp : barrier.waiting) released_.push_back({warp, barrier.totals});
  waiting_warps_ -= low_word(barrier.waiting.size());
  barrier.waiting.clear();
  barrier.totals = {};
  barrier.arrived = 0;
}

}  // namespace warpsim
