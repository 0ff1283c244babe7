#include "check/kernel/races.h"

#include <fmt/format.h>

#include "execution/memory_access.h"

namespace warpsim {
namespace {

bool addresses_differ(const Located& located) {
  const uint64_t first = located.addresses[lowest(located.shadowed())];
  for (const uint32_t lane : Bits(located.shadowed())) {
    if (located.addresses[lane] != first) return true;
  }
  return false;
}

const char* name_distance(const Access& a, const Access& b) {
  if (a.command != b.command) return "between streams";
  if (a.block != b.block) return "between blocks";
  if (a.agent >= kFirstCopier) return "before the wait for the first has ended";
  return a.warp != b.warp ? "between warps" : "between lanes of one warp";
}

}  // namespace

/// A thread that has acquired anything stands apart, since it may follow some of the crowd.
Shadow::Crowd Races::crowd_of(const WarpStep& step, AccessKind kind, const Located& located) {
  const Opcode opcode = step.instruction.operation.opcode;
  const bool adds = opcode == Opcode::kAtomic && step.instruction.destination_count == 0 &&
                    !kind.of_mbarrier && !kind.block_scope;
  if (!adds && (opcode != Opcode::kLoad || kind.strong)) return 0;
  const CheckedCommand& command = grid_.device.log.commands[grid_.command];
  const std::vector<View>& views = grid_.order_of(step).views();
  if (located.remote != 0 || (located.global != 0 && located.shared != 0) || views.size() != 1 ||
      views[0].known != command.before)
    return 0;
  const Instant since =
      located.global != 0 ? command.start : grid_.block_of(step).order.barrier_instant() + 1;
  return 2 * since + (adds ? 1 : 0);
}

void Races::drop_settled(const WarpStep& step, AccessKind kind, Located& located) {
  const Shadow::Crowd crowd = crowd_of(step, kind, located);
  if (crowd == 0) return;
  const uint32_t bytes = step.instruction.access.bytes();
  LaneMask settled = 0;
  for (LaneMask left = located.shadowed(); left != 0;) {
    const Shadow::Page* page = located.pages[lowest(left)];
    const bool serves = page->serves(crowd, bytes);
    if (!serves && left == located.shadowed()) return;
    for (; left != 0 && located.pages[lowest(left)] == page; left &= left - 1)
      settled |= static_cast<LaneMask>(serves && page->is_settled(located.offsets[lowest(left)]))
                 << lowest(left);
  }
  located.global &= ~settled;
  located.shared &= ~settled;
}

void Races::check(const WarpStep& step, AccessId id, const Located& located, uint32_t first,
                  uint32_t bytes) {
  const Access access = grid_.device.log[id];
  const AccessKind kind = access.kind;
  CheckedBlock& block = grid_.block_of(step);
  for (const uint32_t lane : Bits(kind.writes ? located.shared & ~located.remote : 0))
    block.deferred.note_write(located.addresses[lane] % kWindowBytes, access.agent >= kFirstCopier);

  std::optional<Access> heard_from;
  grid_.order_of(step).visit_views(
      located.shadowed(), kind.updates, [&](const View& view, LaneMask lanes) {
        RaceFinder finder(grid_.device.log, id, {view, &block.order}, clashes_);
        // A flag is one word, whereas data has a word for each lane.
        finder.suspects_volatile = kind.is_volatile && addresses_differ(located);
        finder.roomy = located.global == 0;
        finder.crowd = crowd_of(step, kind, located);
        finder.spans_blocks = located.global != 0;
        finder.observes = kind.strong && step.instruction.destination_count != 0;
        finder.touch(located.pages, located.offsets, first, bytes, lanes);
        if (finder.heard_from) heard_from = finder.heard_from;
        if (finder.guess_pc)
          grid_.device.findings.excuse(&grid_.launch.program->code[*finder.guess_pc]);
      });
  for (const auto& [earlier, lane, offset] : clashes_)
    judge(step, located,
          {earlier, id + lane, located.space_of(lane),
           located.addresses[lane] - located.offsets[lane] + offset});
  clashes_.clear();
  if (heard_from) hear(step, *heard_from);
}

/// What was before a command has landed without any fence, and so has all of a copy.
void Races::hear(const WarpStep& step, const Access& writer) {
  const CheckedCommand& command = grid_.device.log.commands[writer.command];
  Awareness news{command.before};
  if (command.program == nullptr) news.known.add(command.chain, {{writer.instant, kAllLanes}});
  grid_.order_of(step).learn(step.lanes, news);
  grid_.learned.add(news.known);
}

void Races::judge(const WarpStep& step, const Located& located, const Conflict& conflict) {
  using enum CheckFinding::Kind;
  const Access& other = grid_.device.log[conflict.earlier];
  const Access& own = grid_.device.log[conflict.own];
  const bool in_block = other.command == own.command && other.block == own.block;
  if (swaps_word_around(own, other) || swaps_word_around(other, own))
    return report(kUnjudged, conflict,
                  "the compare-and-swap may stand for an atomic on other bytes of its word");
  if (other.kind.is_volatile && own.kind.is_volatile) {
    if (!in_block || other.warp != own.warp)
      return report(kUnjudged, conflict,
                    "both are volatile, so the program may mean them to meet in any order");
    if (grid_.launch.thread_model == ThreadModel::kIndependent)
      report(conflict.space == Space::kShared ? kRace : kUnjudged, conflict,
             "volatile does not keep lanes in step on this chip");
    return;
  }
  const bool both_store = other.kind.writes && !other.kind.updates && other.pc != kNoPc &&
                          other.agent < kFirstCopier &&
                          step.instruction.operation.opcode == Opcode::kStore;
  if (both_store && stores_same_value(step, located, lane_of(conflict.own)))
    return report(kSameValue, conflict, "their order cannot matter");
  const BlockOrder& order = grid_.block_of(step).order;
  if (in_block && other.agent < kFirstCopier && other.instant <= order.barrier_instant()) {
    for (const BlockOrder::Absence& absence : order.absences(other.warp)) {
      if ((absence.lanes & lane_bit(lane_of(conflict.earlier))) != 0)
        return report(kBarrier, conflict, "the first thread exited without reaching the barrier",
                      absence.barrier_pc);
    }
  }
  report(kRace, conflict, nullptr);
}

/// Atomics on one or two bytes are made of a compare-and-swap of their word.
bool Races::swaps_word_around(const Access& swap, const Access& part) const {
  const auto bytes_of = [this](const Access& access) {
    return grid_.device.log.commands[access.command].program->code[access.pc].access.bytes();
  };
  return swap.kind.swaps && part.pc != kNoPc && bytes_of(swap) == kWordBytes &&
         bytes_of(part) < kWordBytes;
}

/// As memory has, or as it will once the lanes below have stored.
bool Races::stores_same_value(const WarpStep& step, const Located& located, uint32_t lane) const {
  const MemoryAccess& shape = step.instruction.access;
  const auto data_of = [&](uint32_t storer) {
    std::array<uint8_t, kMaxDestinations * kWordBytes> data{};
    store_lanes(shape, step.operands, lane_bit(storer),
                [&data](uint32_t /*lane*/) { return data.data(); });
    return data;
  };
  const uint64_t address = located.addresses[lane];
  for (LaneMask below = located.shadowed() & first_lanes(lane); below != 0;) {
    const auto last = static_cast<uint32_t>(std::bit_width(below)) - 1;
    if (located.addresses[last] == address) return data_of(last) == data_of(lane);
    below &= ~lane_bit(last);
  }
  const uint8_t* memory =
      located.space_of(lane) == Space::kGlobal
          ? grid_.launch.memory->locate(address, shape.bytes())
          : &grid_.block_of(step, address / kWindowBytes).shared[address % kWindowBytes];
  return memory != nullptr && std::memcmp(memory, data_of(lane).data(), shape.bytes()) == 0;
}

void Races::report(CheckFinding::Kind kind, const Conflict& conflict, const char* remark,
                   std::optional<uint32_t> barrier_pc) {
  CheckedDevice& device = grid_.device;
  const Access& other = device.log[conflict.earlier];
  const Access& own = device.log[conflict.own];
  device.findings.add(kind, device.site_of(other), device.site_of(own), [&](CheckFinding& finding) {
    finding.message =
        fmt::format("{}, {}", grid_.name_place(conflict.space, conflict.address, finding),
                    name_distance(other, own));
    if (remark != nullptr) finding.message += fmt::format("; {}", remark);
    finding.sides = {device.side_of(conflict.earlier), device.side_of(conflict.own)};
    // A stale guess only costs a trip. The swap itself shows what else it would race with.
    const Access& reader = own.kind.writes ? other : own;
    const Access& writer = own.kind.writes ? own : other;
    if (!reader.kind.writes && (reader.kind.strong || writer.kind.strong))
      finding.unless_guess = device.site_of(reader);
    if (barrier_pc)
      finding.sides.insert(finding.sides.begin() + 1,
                           grid_.side_of("barrier", *barrier_pc, own.block,
                                         own.warp * kWarpSize + lane_of(conflict.own)));
  });
}

void Races::check_end_of(Shadow& shadow, Space space, uint64_t address, AccessId id,
                         Standpoint from, const std::function<bool(const Access&)>& counts) {
  RaceFinder finder(grid_.device.log, id - lane_of(id), from, clashes_);
  shadow.for_each_used_page([&](Shadow::Page& page, uint64_t offset) {
    finder.touch(page, 0, Shadow::kPageBytes, lane_of(id));
    for (const Clash& clash : clashes_) {
      if (counts(grid_.device.log[clash.earlier]))
        report(CheckFinding::Kind::kRace,
               {clash.earlier, id, space, address + offset + clash.offset}, nullptr);
    }
    clashes_.clear();
  });
}

}  // namespace warpsim
