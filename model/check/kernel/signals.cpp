#include "check/kernel/signals.h"

#include <cstring>

#include "isa/mbarrier.h"

namespace warpsim {
namespace {

uint64_t mbarrier_word(const CheckedBlock& block, uint32_t offset) {
  uint64_t word = 0;
  std::memcpy(&word, &block.shared[offset], sizeof word);
  return word;
}

/// Of one instruction.
class FlagPasser {
 public:
  FlagPasser(CheckedGrid& grid, const WarpStep& step, const Located& located)
      : grid_(grid),
        step_(step),
        located_(located),
        order_(step.instruction.access.order),
        reads_(step.instruction.destination_count != 0),
        writes_(step.instruction.operation.opcode != Opcode::kLoad),
        block_(grid.block_of(step).order) {}

  void run() {
    WarpOrder& warp = grid_.order_of(step_);
    if (order_.releases)
      warp.fence(step_.lanes, !order_.block_scope, block_.barrier_instant(),
                 grid_.device.log.now());
    warp.visit_views(located_.shadowed(), true, [this](const View& view, LaneMask lanes) {
      const bool is_idle = view.fenced.empty() && block_.flags.empty();
      for (const uint32_t lane : Bits(lanes)) {
        if (!is_idle || located_.pages[lane]->flags != nullptr) pass(view, lane);
      }
    });
    if (step_.instruction.access.system && located_.global != 0) pass_with_host(warp);
    for (const auto& [lanes, wide, narrow] : news_) {
      Awareness news{wide, wide, wide};
      news.known.add(narrow);
      news.fenced = news.known;
      warp.learn(lanes, order_.relaxed ? Awareness{{}, {}, {}, news.known} : news);
    }
  }

 private:
  struct News {
    LaneMask lanes;
    Knowledge wide;
    Knowledge narrow;
  };

  void pass(const View& view, uint32_t lane) {
    Shadow::Page& page = *located_.pages[lane];
    const Knowledge released = writes_ && !order_.block_scope ? view.flushed : Knowledge{};
    if (page.flags == nullptr && !released.empty())
      page.flags = std::make_unique<Shadow::Flags>(Shadow::Flags{.command = grid_.command});
    News news{lane_bit(lane), {}, {}};
    if (page.flags != nullptr)
      news.wide = exchange(*page.flags, located_.offsets[lane] / kWordBytes, released);
    if (const auto found = block_.flags.find(located_.addresses[lane]); found != block_.flags.end())
      news.narrow = found->second;
    if (writes_ && view.fenced != released) block_.flags[located_.addresses[lane]].add(view.fenced);

    if (!reads_ || (news.wide.empty() && news.narrow.empty())) return;
    if (news_.empty() || news_.back().wide != news.wide || news_.back().narrow != news.narrow) {
      news_.push_back(std::move(news));
    } else {
      news_.back().lanes |= news.lanes;
    }
  }

  /// Returns what the word had.
  Knowledge exchange(Shadow::Flags& flags, uint32_t index, const Knowledge& released) {
    if (flags.command != grid_.command) take_over(flags);
    Knowledge& word = flags.words[index];
    const Knowledge old = word;
    if (flags.contested && reads_) grid_.learned.add(old);
    if (!writes_) return old;
    // An atomic carries on what it finds, and so does a store that leaves part of the word.
    const bool replaces = step_.instruction.operation.opcode == Opcode::kStore &&
                          step_.instruction.access.bytes() >= kWordBytes;
    if (replaces || old != last_old_ || released != last_released_) {
      last_new_ = replaces ? Knowledge{} : old;
      last_new_.add(released);
      last_old_ = old;
      last_released_ = released;
    }
    word = last_new_;
    return old;
  }

  /// What a command before this one released is known anyway, and would only pile up.
  void take_over(Shadow::Flags& flags) {
    const uint32_t earlier = std::exchange(flags.command, grid_.command);
    const CheckedDevice& device = grid_.device;
    flags.contested =
        flags.contested || !device.covers(device.log.commands[grid_.command].before, earlier);
    if (!flags.contested) flags.words = {};
  }

  /// What the host does with a flag is not seen, so it is taken to pass on all that it can.
  void pass_with_host(const WarpOrder& warp) {
    CheckedDevice& device = grid_.device;
    const uint32_t lane = lowest(located_.global);
    const TrackedObject& object = *device.memory.nearest(located_.addresses[lane]);
    if (!object.is.host_visible) return;
    const Knowledge& before = device.log.commands[grid_.command].before;
    Knowledge heard = before;
    if (reads_) heard.add(device.host_known);
    bool matters = heard != before;
    if (matters) news_.push_back({step_.lanes, heard, {}});
    if (matters) grid_.learned.add(heard);
    for (const View& view : warp.views()) {
      if (!writes_ || (view.lanes & step_.lanes) == 0) continue;
      device.host_known.add(before);
      device.host_known.add(view.flushed);
      matters = matters || !view.flushed.empty();
    }
    if (!matters) return;
    device.findings.add(
        CheckFinding::Kind::kUnjudged, &step_.instruction, nullptr, [&](CheckFinding& finding) {
          finding.message = grid_.name_place(object, located_.addresses[lane], finding) +
                            "; the host may pass on order through it unseen, and is taken to";
          finding.sides = {grid_.side_of(action_of(step_.instruction, writes_), step_, lane)};
        });
  }

  CheckedGrid& grid_;
  const WarpStep& step_;
  const Located& located_;
  MemoryOrder order_;
  bool reads_;
  bool writes_;
  BlockOrder& block_;
  std::vector<News> news_;
  /// Words that had the same get the same, and so go on sharing it.
  Knowledge last_old_;
  Knowledge last_released_;
  Knowledge last_new_;
};

}  // namespace

void pass_flags(CheckedGrid& grid, const WarpStep& step, const Located& located) {
  FlagPasser(grid, step, located).run();
}

BlockOrder::Mbarrier& mbarrier_at(CheckedBlock& block, uint32_t offset) {
  BlockOrder::Mbarrier& barrier = block.order.mbarriers[offset];
  barrier.note_phase(phase_of(mbarrier_word(block, offset)));
  return barrier;
}

void arrive_at_mbarriers(CheckedGrid& grid, const WarpStep& step, const Located& located) {
  const Instruction& instruction = step.instruction;
  const BlockOrder& own = grid.block_of(step).order;
  const Instant now = grid.device.log.now();
  WarpOrder& warp = grid.order_of(step);
  Awareness published =
      warp.publish(step.lanes, !instruction.access.order.releases, own.barrier_instant(), now);
  if (instruction.access.after_copies)
    published.known.add(own.group(), {warp.copies_so_far(step.lanes, now)});

  // The lanes may end several phases between them, which the word afterwards would not show.
  for (LaneMask left = located.shared; left != 0;) {
    const uint64_t address = located.addresses[lowest(left)];
    CheckedBlock& block = grid.block_of(step, address / kWindowBytes);
    BlockOrder::Mbarrier& barrier = mbarrier_at(block, address % kWindowBytes);
    uint64_t word = mbarrier_word(block, address % kWindowBytes);
    barrier.arrived.add(published);
    for (const uint32_t lane : Bits(left)) {
      if (located.addresses[lane] != address) continue;
      left &= ~lane_bit(lane);
      word = after_arrival(word, (*step.operands.sources[kFirstDataSource])[lane],
                           (*step.operands.sources[kFirstDataSource + 1])[lane],
                           instruction.operation.variant_as<Combine>() == Combine::kArriveAndDrop);
      barrier.note_phase(phase_of(word));
    }
  }
}

void test_mbarriers(CheckedGrid& grid, const WarpStep& step, const Located& located) {
  for (LaneMask left = located.shared; left != 0;) {
    const uint64_t address = located.addresses[lowest(left)];
    const BlockOrder::Mbarrier& barrier = mbarrier_at(grid.block_of(step), address % kWindowBytes);
    const LaneMask there =
        left & lanes_where([&](uint32_t lane) {
          return (left & lane_bit(lane)) != 0 && located.addresses[lane] == address;
        });
    const Row& parities = *step.operands.sources[kFirstDataSource];
    grid.order_of(step).learn(
        there & lanes_where([&](uint32_t lane) { return parities[lane] % 2 != barrier.phase; }),
        barrier.completed);
    left &= ~there;
  }
}

}  // namespace warpsim
