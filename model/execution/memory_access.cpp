#include "execution/memory_access.h"

#include <algorithm>
#include <utility>

#include "execution/atomic_lanes.h"
#include "execution/shared_operations.h"
#include "isa/pick_words.h"

namespace warpsim {
namespace {

/// Silicon maps memory in large pages, so programs that read a little outside an array work on it.
constexpr uint64_t kStrayLoadBytes = 65536;

uint32_t size_of(Space space, const Launch& launch) {
  if (space == Space::kShared) return launch.shared_bytes();
  return space == Space::kLocal ? launch.local_bytes : launch.program->parameter_bytes;
}

LaneMask& lanes_in(Space space, ResolvedAccess& access) {
  switch (space) {
    case Space::kShared:
      return access.shared;
    case Space::kLocal:
      return access.local;
    case Space::kConstant:
      return access.constant;
    case Space::kParameter:
      return access.parameter;
    case Space::kCluster:
      return access.remote;
    default:
      return access.global;
  }
}

bool has_own_window(Space space) {
  return space == Space::kShared || space == Space::kLocal || space == Space::kParameter;
}

/// The commonest shared access: every lane within one line.
WARPSIM_VECTORISED bool resolve_in_shared_line(const WarpId& warp, const MemoryAccess& shape,
                                               const Row& __restrict base, LaneMask lanes,
                                               ResolvedAccess& __restrict access) {
  const uint32_t displacement = static_cast<uint32_t>(shape.offset) - warp.shared_base();
  const uint32_t first = base[0] + displacement;
  uint32_t differing = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane)
    differing |= (access.offsets[lane] = base[lane] + displacement) ^ first;
  // A block's shared memory is whole lines.
  if (differing >= kLineBytes || first >= warp.launch->shared_bytes() ||
      (shape.misalignment(first) | (differing & (shape.bytes_as_written() - 1))) != 0)
    return false;
  access.shared = lanes;
  access.differing_bits = differing;
  return true;
}

/// The usual shared or local access, checked for all lanes at once.
WARPSIM_VECTORISED bool resolve_offsets(const WarpId& warp, const MemoryAccess shape,
                                        const Row& __restrict base, LaneMask lanes,
                                        ResolvedAccess& __restrict access) {
  const uint32_t size = size_of(shape.space, *warp.launch);
  const uint32_t displacement = static_cast<uint32_t>(shape.offset) -
                                (shape.space == Space::kShared ? warp.shared_base() : 0);
  if (size < shape.bytes()) return false;
  const uint32_t last = size - shape.bytes();
  uint32_t wrong = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const uint32_t offset = base[lane] + displacement;
    access.offsets[lane] = offset;
    const uint32_t faults = (std::max(offset, last) - last) | shape.misalignment(offset);
    wrong |= faults & -static_cast<uint32_t>((lanes & kLaneBits[lane]) != 0);
  }
  if (wrong != 0) return false;
  lanes_in(shape.space, access) = lanes;
  return true;
}

/// The commonest global access: an array of words, indexed by thread.
WARPSIM_VECTORISED bool resolve_consecutive(Accessor& accessor, const Instruction& instruction,
                                            const Operands& operands, LaneMask lanes,
                                            ResolvedAccess& access) {
  const MemoryAccess& shape = instruction.access;
  if (shape.space > Space::kGlobal || instruction.operation.opcode >= Opcode::kAtomic ||
      shape.element_bytes != kWordBytes || shape.bytes_as_written() != kWordBytes)
    return false;
  const Row& low = *operands.sources[0];
  const Row& high = *operands.sources[1];
  const uint32_t first = lowest(lanes);
  const uint32_t low_origin = low[first] - first * kWordBytes;
  const uint32_t high_origin = high[first];
  uint32_t wrong = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const uint32_t faults =
        (low[lane] - low_origin - lane * kWordBytes) | (high[lane] ^ high_origin);
    wrong |= faults & -static_cast<uint32_t>((lanes & kLaneBits[lane]) != 0);
  }
  const uint32_t bytes = (static_cast<uint32_t>(std::bit_width(lanes)) - first) * kWordBytes;
  const bool low_word_wraps = low[first] + bytes < bytes;
  if (wrong != 0 || low_word_wraps) return false;
  const uint64_t address =
      join_words(low[first], high_origin) + static_cast<uint64_t>(int64_t{shape.offset});
  const Region* region = accessor.region_of(instruction, address);
  if (region == nullptr || !region->holds(address, bytes) || address % kWordBytes != 0)
    return false;
  access.region = region;
  access.global = lanes;
  access.consecutive = {address - uint64_t{first} * kWordBytes};
  return true;
}

/// Constants are read at issue, so they cannot be remote.
bool serves(const Region* region, Space space) {
  return region != nullptr && (space != Space::kConstant || region->data != nullptr);
}

/// The usual global access: every lane inside one allocation.
WARPSIM_VECTORISED bool resolve_in_one_region(Accessor& accessor, const Instruction& instruction,
                                              LaneMask lanes, ResolvedAccess& access) {
  const MemoryAccess& shape = instruction.access;
  const Region* region = accessor.region_of(instruction, access.addresses[lowest(lanes)]);
  if (!serves(region, shape.space) || region->bytes < shape.bytes()) return false;
  const uint64_t first = region->address;
  const uint64_t last = region->bytes - shape.bytes();
  const LaneMask bad = lanes_where([&](uint32_t lane) {
    const uint64_t address = access.addresses[lane];
    return (static_cast<uint32_t>(address - first > last) |
            shape.misalignment(low_word(address))) != 0;
  });
  if ((bad & lanes) != 0) return false;
  access.region = region;
  lanes_in(shape.space, access) = lanes;
  return true;
}

WARPSIM_VECTORISED void form_addresses(const Launch& launch, const MemoryAccess& shape,
                                       const Operands& operands,
                                       LaneAddresses& __restrict addresses) {
  const Row& low = *operands.sources[0];
  const Row& high = *operands.sources[1];
  const auto offset = static_cast<uint64_t>(int64_t{shape.offset});
  if (shape.space == Space::kGlobal || shape.space == Space::kGeneric) {
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
      addresses[lane] = join_words(low[lane], high[lane]) + offset;
    }
    return;
  }
  const uint64_t base = shape.space == Space::kConstant ? launch.program->constant_base : 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    addresses[lane] = base + low_word(low[lane] + offset);
  }
}

/// The space that an address really lies in, and the address within that.
std::pair<Space, uint64_t> place_of(const WarpId& warp, Space space, uint64_t address) {
  if (space == Space::kShared) return {space, low_word(address - warp.shared_base())};
  return seen_from(warp,
                   space == Space::kGeneric ? split_generic(address) : std::pair(space, address));
}

bool resolve_lane(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                  uint32_t lane, ResolvedAccess& access) {
  const Launch& launch = accessor.launch();
  const bool is_load = only_reads(instruction.operation.opcode);
  const uint32_t bytes = instruction.operation.opcode == Opcode::kCopyAsync
                             ? copied_bytes(instruction, operands, lane)
                             : instruction.access.bytes();
  const std::pair place = place_of(accessor.warp, instruction.access.space, access.addresses[lane]);
  const Space space = place.first;
  const uint64_t address = place.second;
  const auto raise = [&](Fault::Kind kind) {
    return accessor.reject(kind, instruction, lane, space,
                           address - instruction.access.split_offset);
  };

  if (instruction.access.misalignment(low_word(address)) != 0)
    return raise(Fault::Kind::kMisalignedAddress);

  if (space == Space::kCluster) {
    if (address / kWindowBytes >= launch.cluster_blocks() ||
        address % kWindowBytes + bytes > launch.shared_bytes())
      return raise(Fault::Kind::kIllegalAddress);
    access.offsets[lane] = low_word(address);
  } else if (has_own_window(space)) {
    if (address + bytes > size_of(space, launch) || (space == Space::kParameter && !is_load)) {
      const bool in_stack = space == Space::kLocal && launch.program->recursive;
      return raise(in_stack ? Fault::Kind::kStackOverflow : Fault::Kind::kIllegalAddress);
    }
    access.offsets[lane] = low_word(address);
  } else if (const Region* region = launch.memory->find(address);
             !serves(region, space) || !region->holds(address, bytes)) {
    raise(Fault::Kind::kIllegalAddress);
    // A platform has no allocations to miss narrowly.
    if (launch.memory->has_remote_regions) return false;
    const Region* nearest = launch.memory->nearest(address);
    const bool in_padding = region != nullptr;
    const bool stray =
        is_load && nearest != nullptr && nearest->distance_to(address) < kStrayLoadBytes;
    if (!in_padding && !stray) return false;
    accessor.let_fault_pass();
    if (!in_padding) {
      access.stray |= lane_bit(lane);
      return true;
    }
  }
  lanes_in(space, access) |= lane_bit(lane);
  return true;
}

[[gnu::noinline]] bool resolve_any(Accessor& accessor, const Instruction& instruction,
                                   const Operands& operands, LaneMask lanes,
                                   ResolvedAccess& access) {
  const Launch& launch = accessor.launch();
  const MemoryAccess& shape = instruction.access;
  const bool windowed = has_own_window(shape.space);
  if (windowed && resolve_offsets(accessor.warp, shape, *operands.sources[0], lanes, access))
    return true;
  form_addresses(launch, shape, operands, access.addresses);
  if (!windowed && shape.space != Space::kCluster &&
      resolve_in_one_region(accessor, instruction, lanes, access))
    return true;
  for (LaneMask left = lanes; left != 0; left &= left - 1) {
    if (!resolve_lane(accessor, instruction, operands, lowest(left), access)) return false;
  }
  return true;
}

template <class Locate>
[[gnu::noinline]] bool update(const Instruction& instruction, const Operands& operands,
                              LaneMask lanes, Space space, RangeAllocator* heap, Locate locate) {
  AtomicLanes atomic;
  atomic.take_operands(instruction, space, operands, lanes, heap);
  bool changed = false;
  for (const uint32_t lane : Bits(lanes)) changed |= atomic.apply_lane(lane, locate(lane));
  atomic.give_results(instruction, operands);
  return changed;
}

template <class Locate>
bool transfer(const Instruction& instruction, const Operands& operands, LaneMask lanes, Space space,
              Locate locate, RangeAllocator* heap = nullptr) {
  if (lanes == 0) return false;
  if (instruction.operation.opcode == Opcode::kAtomic)
    return update(instruction, operands, lanes, space, heap, locate);
  if (only_reads(instruction.operation.opcode)) {
    load_lanes(instruction.access, operands, lanes, locate);
  } else {
    store_lanes(instruction.access, operands, lanes, locate);
  }
  return false;
}

/// Calls `copy(lane, offset, bytes)` for pieces that make up the consecutive words of `lanes`.
template <class Copy>
void for_each_run(LaneMask lanes, Copy copy) {
  if (lanes == kAllLanes) {
    copy(0, 0, sizeof(Row));
    return;
  }
  const uint32_t first = lowest(lanes);
  if (std::has_single_bit((lanes >> first) + 1)) {
    copy(first, 0, count_of(lanes) * size_t{kWordBytes});
    return;
  }
  for (const uint32_t lane : Bits(lanes))
    copy(lane, (lane - first) * size_t{kWordBytes}, kWordBytes);
}

}  // namespace

std::pair<Space, uint64_t> split_generic(uint64_t address) {
  if (address - kSharedWindow < kWindowBytes) return {Space::kShared, address - kSharedWindow};
  if (address - kLocalWindow < kWindowBytes) return {Space::kLocal, address - kLocalWindow};
  if (address - kClusterWindow < kClusterBytes) return {Space::kCluster, address - kClusterWindow};
  if (address - kParameterWindow < kWindowBytes)
    return {Space::kParameter, address - kParameterWindow};
  return {Space::kGlobal, address};
}

bool resolve(Accessor& accessor, const Instruction& instruction, const Operands& operands,
             LaneMask lanes, ResolvedAccess& access) {
  access.clear();
  if (instruction.record.narrows_lanes) [[unlikely]]
    lanes = addressing_lanes(instruction, operands, lanes);
  if (lanes == 0) return true;
  const MemoryAccess& shape = instruction.access;
  const bool is_common =
      shape.space == Space::kShared
          ? resolve_in_shared_line(accessor.warp, shape, *operands.sources[0], lanes, access)
          : resolve_consecutive(accessor, instruction, operands, lanes, access);
  return is_common || resolve_any(accessor, instruction, operands, lanes, access);
}

WARPSIM_VECTORISED void make_physical(const MemoryMap& memory, ResolvedAccess& access) {
  if (access.consecutive) {
    access.consecutive->origin += access.region->physical_offset;
  } else if (access.region != nullptr) {
    const uint64_t offset = access.region->physical_offset;
    for (uint64_t& address : access.addresses) address += offset;
  } else {
    for (const uint32_t lane : Bits(access.global | access.constant))
      access.addresses[lane] += memory.nearest(access.addresses[lane])->physical_offset;
  }
}

LaneMask first_on_each_bank(const ResolvedAccess& access) {
  LaneMask first = 0;
  uint32_t taken = 0;
  for (const uint32_t lane : Bits(access.shared)) {
    const uint32_t bank = 1U << access.offsets[lane] % kLineBytes / kWordBytes;
    if ((std::exchange(taken, taken | bank) & bank) == 0) first |= lane_bit(lane);
  }
  return first;
}

bool access_shared(uint8_t* shared, const Instruction& instruction, const Operands& operands,
                   const ResolvedAccess& access) {
  const MemoryAccess& shape = instruction.access;
  if (access.differing_bits < kLineBytes && access.shared == kAllLanes &&
      instruction.operation.opcode == Opcode::kLoad && shape.element_bytes == kWordBytes) {
    const uint8_t* line = shared + access.offsets[0] / kLineBytes * size_t{kLineBytes};
    pick_words(std::span(operands.destinations).first(shape.elements), line, access.offsets);
    return false;
  }
  if (const Opcode opcode = instruction.operation.opcode;
      moves_matrices(opcode) || opcode > Opcode::kAtomic) [[unlikely]]
    return operate_on_shared(shared, instruction, operands, access);
  LaneMask lanes = access.shared;
  if (shape.atomic_method == AtomicMethod::kOnePerBank) [[unlikely]] {
    lanes = first_on_each_bank(access);
    // Any value but the expected one says that the swap failed.
    for (const uint32_t lane : Bits(access.shared & ~lanes))
      (*operands.destinations[0])[lane] = ~(*operands.sources[kFirstDataSource])[lane];
  }
  return transfer(instruction, operands, lanes, Space::kShared,
                  [shared, &access](uint32_t lane) { return shared + access.offsets[lane]; });
}

bool access_private(const Launch& launch, LocalMemory& local, const Instruction& instruction,
                    const Operands& operands, const ResolvedAccess& access) {
  if (const LaneMask read_only = access.constant | access.parameter | access.stray) {
    static constexpr std::array<uint8_t, kMaxDestinations * kWordBytes> kZeros{};
    load_lanes(instruction.access, operands, read_only, [&](uint32_t lane) {
      if ((access.parameter & lane_bit(lane)) != 0) return &launch.parameters[access.offsets[lane]];
      const uint64_t offset = access.addresses[lane] - launch.program->constant_base;
      const bool in_bank =
          (access.constant & lane_bit(lane)) != 0 && offset < launch.constants.size();
      return in_bank ? &launch.constants[offset] : kZeros.data();
    });
  }
  return transfer(instruction, operands, access.local, Space::kLocal,
                  [&](uint32_t lane) { return local.at(lane, access.offsets[lane]); });
}

bool access_global(const Launch& launch, const Instruction& instruction, const Operands& operands,
                   const ResolvedAccess& access) {
  if (!access.consecutive) {
    const auto locate = [&](uint32_t lane) {
      const uint64_t address = access.addresses[lane];
      return (access.region != nullptr ? access.region : launch.memory->find(address))->at(address);
    };
    return transfer(instruction, operands, access.global, Space::kGlobal, locate,
                    &launch.services->heap);
  }
  uint8_t* memory = access.region->at((*access.consecutive)[lowest(access.global)]);
  if (instruction.operation.opcode == Opcode::kLoad) {
    load_consecutive(operands, access.global, memory);
  } else {
    store_consecutive(operands, access.global, memory);
  }
  return false;
}

void load_consecutive(const Operands& operands, LaneMask lanes, const uint8_t* memory) {
  Row& row = *operands.destinations[0];
  for_each_run(lanes, [&](uint32_t lane, size_t offset, size_t bytes) {
    std::memcpy(&row[lane], memory + offset, bytes);
  });
}

void store_consecutive(const Operands& operands, LaneMask lanes, uint8_t* memory) {
  const Row& row = *operands.sources[kFirstDataSource];
  for_each_run(lanes, [&](uint32_t lane, size_t offset, size_t bytes) {
    std::memcpy(memory + offset, &row[lane], bytes);
  });
}

}  // namespace warpsim
