#include "check/kernel/locator.h"

#include <fmt/format.h>

#include "execution/memory_access.h"

namespace warpsim {
namespace {

/// Of an address that is further from every allocation, little can be said.
constexpr uint64_t kNearBytes = uint64_t{1} << 32;

bool lies_in(uint32_t start, uint32_t size, uint32_t offset, uint32_t bytes) {
  return offset - start <= size && bytes <= size - (offset - start);
}

WARPSIM_VECTORISED LaneMask lanes_outside(const Row& bases, uint32_t start, uint32_t last,
                                          uint32_t displacement, uint32_t alignment) {
  return lanes_where([&](uint32_t lane) {
    return (static_cast<uint32_t>(bases[lane] - start > last) |
            ((bases[lane] + displacement) & alignment)) != 0;
  });
}

}  // namespace

template <class Describe>
void Locator::report(CheckFinding::Kind kind, uint32_t lane, uint32_t bytes, Describe describe) {
  strayed = true;
  grid_.device.findings.add(kind, &step_.instruction, nullptr, [&](CheckFinding& finding) {
    finding.message = describe(finding);
    finding.sides = {grid_.side_of(
        fmt::format("{} of {} bytes", action_of(step_.instruction, writes_), bytes), step_, lane)};
  });
}

void Locator::locate(LaneMask lanes, uint32_t bytes, Located& located) {
  const MemoryAccess& shape = step_.instruction.access;
  if (shape.space == Space::kShared && is_plainly_within(lanes, bytes))
    return locate_shared_at_once(lanes, located);
  const Row& low = *step_.operands.sources[0];
  const Row& high = *step_.operands.sources[1];
  const auto displacement = static_cast<uint64_t>(int64_t{shape.offset});
  for (; lanes != 0; lanes &= lanes - 1) {
    const uint32_t lane = lowest(lanes);
    const uint64_t address = join_words(low[lane], high[lane]) + displacement;
    // That is a fault, and the kernel goes no further.
    if (shape.misalignment(low_word(address)) != 0) continue;
    if (shape.space == Space::kGlobal) {
      add_global(lane, address, bytes, located);
      lanes = locate_in_same_page(lanes, bytes, located);
    } else if (shape.space == Space::kGeneric) {
      const auto [space, within] = split_generic(address);
      add_lane(lane, space,
               space == Space::kShared ? within + step_.warp.id().shared_base() : within, bytes,
               located);
    } else {
      add_lane(lane, shape.space, low_word(address), bytes, located);
    }
  }
}

/// The usual global access: the lanes that follow the lowest, just located, lie in its page too.
/// Returns `lanes` without those.
LaneMask Locator::locate_in_same_page(LaneMask lanes, uint32_t bytes, Located& located) const {
  const uint32_t first = lowest(lanes);
  if ((located.global & lane_bit(first)) == 0) return lanes;
  const Row& low = *step_.operands.sources[0];
  const Row& high = *step_.operands.sources[1];
  const uint64_t start = located.addresses[first] - located.offsets[first];
  const uint64_t room =
      std::min<uint64_t>(Shadow::kPageBytes, object_->is.address + object_->is.bytes - start);
  if (start < object_->is.address) return lanes;
  const uint64_t origin = join_words(low[first], high[first]) - located.offsets[first];
  const uint32_t alignment = step_.instruction.access.bytes() - 1;
  Shadow::Page* page = located.pages[first];
  LaneMask left = lanes & (lanes - 1);
  for (; left != 0; left &= left - 1) {
    const uint32_t lane = lowest(left);
    const uint64_t offset = join_words(low[lane], high[lane]) - origin;
    if (offset > room - bytes || (offset & alignment) != 0) break;
    located.addresses[lane] = start + offset;
    located.offsets[lane] = low_word(offset);
    located.pages[lane] = page;
  }
  located.global |= lanes & ~left;
  if (object_->is.host_visible) located.host_visible |= lanes & ~left;
  return left | lane_bit(first);
}

bool Locator::is_plainly_within(LaneMask lanes, uint32_t bytes) const {
  if ((lanes & ~pointer_.lanes) != 0) return false;
  const PointedVariable& variable = grid_.launch.program->variables[pointer_.variable];
  const MemoryAccess& shape = step_.instruction.access;
  if (variable.space != Space::kShared || grid_.size_of(variable) < bytes) return false;
  const uint32_t base = step_.warp.id().shared_base();
  const uint32_t start = base + pointer_.start - static_cast<uint32_t>(shape.offset);
  const uint32_t last = grid_.size_of(variable) - bytes;
  const Row& low = *step_.operands.sources[0];
  const uint32_t alignment = shape.bytes() - 1;
  const auto displacement = static_cast<uint32_t>(shape.offset);
  return (lanes_outside(low, start, last, displacement, alignment) & lanes) == 0;
}

void Locator::locate_shared_at_once(LaneMask lanes, Located& located) {
  const Row& low = *step_.operands.sources[0];
  const auto displacement = static_cast<uint32_t>(step_.instruction.access.offset);
  const uint32_t base = step_.warp.id().shared_base();
  Shadow& shadow = grid_.block_of(step_).shadow;
  located.shared = lanes;
  const uint32_t first = low[lowest(lanes)] + displacement - base;
  Shadow::Page* page = &shadow.page(first);
  for (const uint32_t lane : Bits(lanes)) {
    const uint32_t offset = low[lane] + displacement - base;
    located.addresses[lane] = offset + base;
    located.offsets[lane] = offset % Shadow::kPageBytes;
    located.pages[lane] = (offset ^ first) < Shadow::kPageBytes ? page : &shadow.page(offset);
  }
}

void Locator::add_lane(uint32_t lane, Space space, uint64_t address, uint32_t bytes,
                       Located& located) {
  const uint64_t constants = grid_.launch.program->constant_base;
  if (space == Space::kShared || space == Space::kCluster) {
    add_shared(lane, low_word(address), bytes, located);
  } else if (space == Space::kLocal) {
    if (!is_in_variable(lane, space, low_word(address), bytes) ||
        address + bytes > grid_.launch.local_bytes)
      return;
    located.local |= lane_bit(lane);
    located.addresses[lane] = address;
  } else if (space == Space::kConstant) {
    if (is_in_variable(lane, space, low_word(address), bytes))
      add_global(lane, constants + address, bytes, located);
  } else if (space == Space::kGlobal) {
    const bool may_be_constant = address - constants < kWindowBytes;
    if (!may_be_constant ||
        is_in_variable(lane, Space::kConstant, low_word(address - constants), bytes))
      add_global(lane, address, bytes, located);
  }
}

void Locator::add_shared(uint32_t lane, uint32_t address, uint32_t bytes, Located& located) {
  const Launch& launch = grid_.launch;
  const uint32_t rank = address / kWindowBytes;
  const bool has_block = rank < (launch.program->uses_clusters ? launch.cluster_blocks() : 1);
  const uint32_t offset =
      has_block ? address % kWindowBytes : address - step_.warp.id().shared_base();
  if (!is_in_variable(lane, Space::kShared, offset, bytes)) return;
  located.shared |= lane_bit(lane);
  if (rank != step_.warp.id().rank) located.remote |= lane_bit(lane);
  located.addresses[lane] = address;
  located.pages[lane] = &grid_.block_of(step_, rank).shadow.page(offset);
  located.offsets[lane] = offset % Shadow::kPageBytes;
}

/// In the one that its pointer was made from. A shared one of unknown origin may be in any.
bool Locator::is_in_variable(uint32_t lane, Space space, uint32_t offset, uint32_t bytes) {
  const Program& program = *grid_.launch.program;
  const bool is_known =
      (pointer_.lanes & lane_bit(lane)) != 0 && program.variables[pointer_.variable].space == space;
  if (is_known) {
    const PointedVariable& variable = program.variables[pointer_.variable];
    if (lies_in(pointer_.start, grid_.size_of(variable), offset, bytes)) return true;
    report(CheckFinding::Kind::kOutOfBounds, lane, bytes, [&](CheckFinding& finding) {
      return grid_.name_place(variable, static_cast<int32_t>(offset - pointer_.start), finding);
    });
    return false;
  }
  if (space != Space::kShared ||
      lies_in(program.static_shared_bytes, grid_.launch.dynamic_shared_bytes, offset, bytes))
    return true;
  const auto holds = [&] {
    return variable_ != nullptr && lies_in(variable_->offset, variable_->bytes, offset, bytes);
  };
  if (!holds()) variable_ = grid_.variable_at(space, offset);
  if (holds()) return true;
  report(CheckFinding::Kind::kOutOfBounds, lane, bytes, [&](CheckFinding& finding) {
    return offset < kWindowBytes ? grid_.name_place(space, offset, finding)
                                 : fmt::format("{:#x} is far outside shared memory", offset);
  });
  return false;
}

bool Locator::find_object(uint32_t lane, uint64_t address, uint32_t bytes) {
  TrackedMemory& memory = grid_.device.memory;
  object_ = memory.find(address, bytes);
  if (object_ != nullptr) return true;
  const TrackedObject* nearest = memory.nearest(address);
  // An atomic on the last byte of an allocation is made of its whole word.
  const Instruction& instruction = step_.instruction;
  const bool may_be_part = instruction.access.order.strong &&
                           !instruction.access.order.is_volatile && bytes == kWordBytes &&
                           instruction.operation.opcode != Opcode::kStore &&
                           memory.find(address, 1) != nullptr;
  if (may_be_part) return false;
  const bool is_near = nearest != nullptr && address - nearest->is.address + kNearBytes <
                                                 nearest->is.bytes + 2 * kNearBytes;
  const bool is_stale = is_near && nearest->freed && nearest->holds(address, 1);
  report(is_stale ? CheckFinding::Kind::kUseAfterFree : CheckFinding::Kind::kOutOfBounds, lane,
         bytes, [&](CheckFinding& finding) {
           if (!is_near)
             return fmt::format("{:#x} is {}", address, grid_.device.describe_wild(address));
           return grid_.name_place(*nearest, address, finding) +
                  (nearest->freed ? ", after it was freed" : "");
         });
  return false;
}

}  // namespace warpsim
