#pragma once

#include <array>
#include <cstring>
#include <optional>

#include "execution/accessor.h"
#include "execution/local_memory.h"

// What a load, store or atomic means: where each lane points, and how its data moves.
namespace warpsim {

using LaneAddresses = std::array<uint64_t, kWarpSize>;

/// The addresses of a warp whose lanes each take the word after their neighbour's.
struct ConsecutiveWords {
  /// Lane 0's, whether or not it takes part.
  uint64_t origin = 0;

  uint64_t operator[](uint32_t lane) const { return origin + uint64_t{lane} * kWordBytes; }
};

/// The lanes of one access, sorted by the memory that they reach. All are aligned and in bounds.
struct ResolvedAccess {
  LaneMask global = 0;
  LaneMask shared = 0;
  LaneMask local = 0;
  LaneMask constant = 0;
  LaneMask parameter = 0;
  /// In the shared memory of other blocks. Their offsets are addresses in the cluster.
  LaneMask remote = 0;
  /// Loads that just miss an allocation. They read zero.
  LaneMask stray = 0;
  /// The offsets of the shared lanes differ in no other bits than these.
  uint32_t differing_bits = ~0U;
  /// The region of all the global and constant lanes, if they share one.
  const Region* region = nullptr;
  /// Set for a global load or store of that pattern, in place of `addresses`.
  std::optional<ConsecutiveWords> consecutive;
  /// For global and constant lanes.
  LaneAddresses addresses;
  /// For shared, local and parameter lanes.
  Row offsets;

  void clear() {
    global = shared = local = constant = parameter = remote = stray = 0;
    differing_bits = ~0U;
    region = nullptr;
    consecutive = decltype(consecutive)();
  }
};

/// False, with a fault raised, if a lane's address is bad.
bool resolve(Accessor& accessor, const Instruction& instruction, const Operands& operands,
             LaneMask lanes, ResolvedAccess& access);

/// The space that a generic address lies in, and the address within that.
std::pair<Space, uint64_t> split_generic(uint64_t address);
/// Narrows an address in the cluster to one in shared memory, if it is the warp's own block's.
inline std::pair<Space, uint64_t> seen_from(const WarpId& warp, std::pair<Space, uint64_t> place) {
  const uint64_t offset = place.second - warp.shared_base();
  return place.first == Space::kCluster && offset < kWindowBytes ? std::pair(Space::kShared, offset)
                                                                 : place;
}

/// Turns the addresses of the global and constant lanes into those that caches and DRAM see. The
/// functions below cannot serve those lanes afterwards.
void make_physical(const MemoryMap& memory, ResolvedAccess& access);

// Each of these performs the access for some of its lanes at once, and returns whether that was an
// atomic which changed memory.
/// The lanes that an AtomicMethod::kOnePerBank serves.
LaneMask first_on_each_bank(const ResolvedAccess& access);
bool access_shared(uint8_t* shared, const Instruction& instruction, const Operands& operands,
                   const ResolvedAccess& access);
/// Local, constant, parameter and stray lanes, whose data no other thread can change.
bool access_private(const Launch& launch, LocalMemory& local, const Instruction& instruction,
                    const Operands& operands, const ResolvedAccess& access);
/// Straight to the memory map, past every cache.
bool access_global(const Launch& launch, const Instruction& instruction, const Operands& operands,
                   const ResolvedAccess& access);

// For ConsecutiveWords. `memory` is where the data of the lowest of `lanes` lies.
void load_consecutive(const Operands& operands, LaneMask lanes, const uint8_t* memory);
void store_consecutive(const Operands& operands, LaneMask lanes, uint8_t* memory);

/// `locate(lane)` is where the lane's data lies.
template <class Element, class Locate>
void load_elements(const MemoryAccess& shape, const Operands& operands, LaneMask lanes,
                   Locate locate) {
  for (size_t i = 0; i < shape.elements; ++i) {
    Row& destination = *operands.destinations[i];
    for_each_lane(lanes, [&destination, locate, i](uint32_t lane) {
      Element element;
      std::memcpy(&element, locate(lane) + i * sizeof element, sizeof element);
      destination[lane] = static_cast<uint32_t>(int64_t{element});
    });
  }
}

template <class Locate>
void load_lanes(const MemoryAccess& shape, const Operands& operands, LaneMask lanes,
                Locate locate) {
  if (shape.element_bytes == 4) {
    load_elements<uint32_t>(shape, operands, lanes, locate);
  } else if (shape.element_bytes == 2) {
    shape.sign_extend ? load_elements<int16_t>(shape, operands, lanes, locate)
                      : load_elements<uint16_t>(shape, operands, lanes, locate);
  } else {
    shape.sign_extend ? load_elements<int8_t>(shape, operands, lanes, locate)
                      : load_elements<uint8_t>(shape, operands, lanes, locate);
  }
}

template <class Element, class Locate>
void store_elements(const MemoryAccess& shape, const Operands& operands, LaneMask lanes,
                    Locate locate) {
  for (size_t i = 0; i < shape.elements; ++i) {
    const Row& source = *operands.sources[kFirstDataSource + i];
    for_each_lane(lanes, [&source, locate, i](uint32_t lane) {
      const auto element = static_cast<Element>(source[lane]);
      std::memcpy(locate(lane) + i * sizeof element, &element, sizeof element);
    });
  }
}

/// Of several lanes on one address, the highest wins.
template <class Locate>
void store_lanes(const MemoryAccess& shape, const Operands& operands, LaneMask lanes,
                 Locate locate) {
  if (shape.element_bytes == 4) {
    store_elements<uint32_t>(shape, operands, lanes, locate);
  } else if (shape.element_bytes == 2) {
    store_elements<uint16_t>(shape, operands, lanes, locate);
  } else {
    store_elements<uint8_t>(shape, operands, lanes, locate);
  }
}

}  // namespace warpsim
