#include "check/order/warp_order.h"

#include <algorithm>
#include <utility>

#include "isa/matrix/tiles.h"

namespace warpsim {

void WarpOrder::start(AgentGroup block, uint32_t index, LaneMask threads, const Knowledge& known) {
  block_ = block;
  index_ = index;
  threads_ = threads;
  views_.assign(1, View{{known}, threads});
  for (std::vector<Commit>& commits : commits_) commits.clear();
}

void WarpOrder::meet(LaneMask lanes, Instant now) {
  epoch_ = now;
  const Fact met = own_fact(lanes, now, false);
  View joined{{}, lanes, met};
  change_views(lanes, [&](View& view) {
    if (view.copies_until != 0 || ((view.met.lanes | view.shuffled.lanes) & ~met.lanes) != 0)
      view.known.add(block_, {view.met, view.shuffled, copies_fact(view)});
    joined.add(view);
  });
  std::erase_if(views_, [lanes](const View& view) { return (view.lanes & lanes) != 0; });
  views_.push_back(std::move(joined));
}

void WarpOrder::shuffle(LaneMask lanes, Instant now) {
  epoch_ = now;
  const Fact shuffled = own_fact(lanes, now, true);
  Awareness acquired;
  change_views(lanes, [&](View& view) {
    if ((view.shuffled.lanes & ~shuffled.lanes) != 0) view.known.add(block_, {view.shuffled});
    view.shuffled = shuffled;
    if (view.lanes != lanes) acquired.add(view);
  });
  // The value may say that one lane has acquired or fenced something for all.
  acquired.known.add(acquired.fenced);
  if (views_.size() > 1) learn(lanes, acquired);
}

Knowledge WarpOrder::all_of(const View& view, Instant barrier, Instant now) const {
  Knowledge all = view.known;
  all.add(block_, {{barrier, kAllLanes},
                   own_fact(view.lanes, now, false),
                   view.met,
                   view.shuffled,
                   copies_fact(view)});
  return all;
}

void WarpOrder::fence(LaneMask lanes, bool whole_device, Instant barrier, Instant now) {
  epoch_ = now;
  change_views(lanes, [&](View& view) {
    view.fenced = all_of(view, barrier, now);
    if (whole_device) view.flushed = view.fenced;
  });
}

void WarpOrder::claim(LaneMask lanes) {
  if (std::ranges::all_of(views_, [](const View& view) { return view.unclaimed.empty(); })) return;
  change_views(lanes, [](View& view) { view.known.add(std::exchange(view.unclaimed, {})); });
}

Awareness WarpOrder::publish(LaneMask lanes, bool relaxed, Instant barrier, Instant now) {
  epoch_ = now;
  Awareness published;
  for (View view : views_) {
    view.lanes &= lanes;
    if (view.lanes == 0) continue;
    view.known = relaxed ? view.fenced : all_of(view, barrier, now);
    if (relaxed) view.known.add(block_, {own_fact(view.lanes, now, true)});
    published.add(view);
  }
  return published;
}

void WarpOrder::learn(LaneMask lanes, const Awareness& news) {
  change_views(lanes, [&news](View& view) { view.add(news); });
}

Awareness WarpOrder::bring(LaneMask live) const {
  Awareness brought;
  for (const View& view : views_) {
    if ((view.lanes & live) == 0) continue;
    brought.add(view);
    if (view.copies_until != 0) brought.known.add(block_, {copies_fact(view)});
    // The barrier does not speak for lanes that have exited.
    if ((view.met.lanes & threads_ & ~live) != 0) brought.known.add(block_, {view.met});
  }
  return brought;
}

void WarpOrder::leave_barrier(const Awareness& gathered, Instant now) {
  epoch_ = now;
  views_.assign(1, View{gathered, threads_});
}

void WarpOrder::commit(Token token, LaneMask lanes, Instant now) {
  epoch_ = now;
  commits_[static_cast<size_t>(token)].push_back({lanes, now});
}

void WarpOrder::await(Token token, LaneMask lanes, uint32_t left, bool reads_only) {
  std::vector<Commit>& commits = commits_[static_cast<size_t>(token)];
  // Lanes that diverged may have closed different groups.
  Row passed{};
  for (size_t i = commits.size(); i-- > 0 && lanes != 0;) {
    LaneMask done = 0;
    for (const uint32_t lane : Bits(commits[i].lanes & lanes))
      done |= passed[lane]++ == left ? lane_bit(lane) : 0;
    if (done == 0) continue;
    lanes &= ~done;
    complete(token, {done, commits[i].instant}, reads_only);
    for (size_t older = 0; older <= i && !reads_only; ++older) commits[older].lanes &= ~done;
  }
  if (!reads_only) std::erase_if(commits, [](const Commit& commit) { return commit.lanes == 0; });
}

void WarpOrder::complete(Token token, const Commit& group, bool reads_only) {
  change_views(group.lanes, [&](View& view) {
    if (token == Token::kCopy) {
      view.copies_until = group.instant;
    } else if (token == Token::kBulkStore) {
      view.known.add(block_,
                     {{group.instant, group.lanes, agent_of(kFirstStorer, index_), reads_only}});
    } else {
      view.known.add(block_, {{group.instant, kAllLanes,
                               agent_of(kFirstMultiplier, index_ / kWarpgroupWarps)}});
    }
  });
}

Fact WarpOrder::copies_so_far(LaneMask lanes, Instant now) {
  epoch_ = now;
  return {now, lanes, agent_of(kFirstCopier, index_)};
}

}  // namespace warpsim
