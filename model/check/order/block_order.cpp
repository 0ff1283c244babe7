#include "check/order/block_order.h"

#include "isa/matrix/tiles.h"

namespace warpsim {
namespace {

bool is_of_whole_block(const BarrierArrival& arrival) {
  return arrival.warps == 0 && arrival.waits;
}

}  // namespace

void BlockOrder::start(AgentGroup group, std::span<const Warp> warps, const Knowledge& known,
                       BlockOrder& first) {
  group_ = group;
  warps_ = warps;
  members_.resize(warps.size());
  for (uint32_t index = 0; index < warps.size(); ++index) {
    Member& member = members_[index];
    member.order.start(group, index, warps[index].live(), known);
    member.absences.clear();
    member.absent = member.cluster_arrivals = 0;
  }
  barrier_instant_ = 0;
  for (Gathering& gathering : gatherings_) gathering.has_opened = true;
  first_of_cluster_ = &first;
  cluster_phases_ = {};
  loaders_.clear();
  mbarriers.clear();
  flags.clear();
}

BlockOrder::Gathering& BlockOrder::gathering_at(uint32_t barrier) {
  Gathering& gathering = gatherings_[barrier];
  if (gathering.has_opened) gathering = {.has_opened = false};
  return gathering;
}

void BlockOrder::arrive(const Warp& warp, const Instruction& barrier, uint32_t pc, Instant now) {
  const BarrierArrival& arrival = warp.arrival();
  Member& member = members_[warp.id().index_in_block];
  const auto published = [&] {
    return member.order.publish(warp.live(), barrier.access.order.relaxed, barrier_instant_, now);
  };
  if (arrival.barrier == kClusterArrival) {
    first_of_cluster_->cluster_phases_[++member.cluster_arrivals % 2].add(published());
  } else if (arrival.barrier < kBarriersPerBlock) {
    Gathering& gathering = gathering_at(arrival.barrier);
    gathering.pc = pc;
    gathering.awareness.add(is_of_whole_block(arrival) ? member.order.bring(warp.live())
                                                       : published());
  }
}

void BlockOrder::resume(const Warp& warp, Instant now) {
  const BarrierArrival& arrival = warp.arrival();
  Member& member = members_[warp.id().index_in_block];
  if (arrival.barrier >= kFirstWarpgroupBarrier)
    return leave_warpgroup_barrier(warp.id().index_in_block, now);
  if (arrival.barrier == kClusterWait)
    return member.order.learn(kAllLanes,
                              first_of_cluster_->cluster_phases_[member.cluster_arrivals % 2]);
  Gathering& gathering = gatherings_[arrival.barrier];
  const bool is_first = !std::exchange(gathering.has_opened, true);
  if (!is_of_whole_block(arrival)) {
    member.order.meet(warp.live(), now);
    return member.order.learn(kAllLanes, gathering.awareness);
  }
  if (is_first) {
    note_absences(gathering.pc);
    barrier_instant_ = now;
  }
  member.order.leave_barrier(gathering.awareness, now);
}

void BlockOrder::leave_cluster(const Warp& warp, Instant now) {
  const Awareness left =
      members_[warp.id().index_in_block].order.publish(kAllLanes, true, barrier_instant_, now);
  for (Awareness& phase : first_of_cluster_->cluster_phases_) phase.add(left);
}

void BlockOrder::note_absences(uint32_t barrier_pc) {
  for (size_t index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    const LaneMask newly = member.order.threads() & ~warps_[index].live() & ~member.absent;
    if (newly != 0) member.absences.push_back({newly, barrier_instant_, barrier_pc});
    member.absent |= newly;
  }
}

/// It closes a group of wgmma. All four warps have then read their operands, but that is all.
void BlockOrder::leave_warpgroup_barrier(uint32_t index, Instant now) {
  const auto reads_of = [&](uint32_t member) {
    return Fact{now, kAllLanes, agent_of(kFirstWarp, index - index % kWarpgroupWarps + member),
                true};
  };
  Awareness news;
  news.known.add(group_, {reads_of(0), reads_of(1), reads_of(2), reads_of(3)});
  members_[index].order.learn(kAllLanes, news);
  members_[index].order.commit(Token::kMultiply, kAllLanes, now);
}

Agent BlockOrder::loader_for(uint32_t barrier) {
  return loaders_.try_emplace(barrier, agent_of(kFirstLoader, loaders_.size())).first->second;
}

}  // namespace warpsim
