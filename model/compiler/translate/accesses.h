#pragma once

#include <vector>

#include "compiler/translate/handlers.h"

namespace warpsim {

// What the handlers of loads, atomics, mbarriers and copies have in common.

struct Ordering {
  bool coherent = false;
  bool fence_before = false;
  bool fence_after = false;
  bool read_only = false;
  bool system = false;
  MemoryOrder order{};
};

/// In the order of their suffixes.
enum class Reach : uint8_t { kGpu, kSystem, kGlobal, kCluster, kBlock };

Reach take_reach(Suffixes& suffixes, Reach unless_named = Reach::kGpu);
/// Also drops the hints for caches, but for a policy.
Ordering take_ordering(Suffixes& suffixes, Reach unless_named = Reach::kGpu);
/// Gives the shape its order, and says whether the host may be on the other side.
void note_ordering(Translator& translator, const Ordering& ordering, Space space,
                   MemoryAccess& shape);
void fence_if(Builder& builder, bool needed, FenceScope scope = FenceScope::kDevice);

/// Tells the checker that what stands for one instruction of the whole warp begins or ends here.
void meet_if_checked(Translator& translator);

void append_words(std::vector<Operand>& words, Value value, Type type);
Combine take_combine(Suffixes& suffixes);
Address writable_address(Translator& translator, size_t index, Space space);
/// For an operand that must be in shared memory, even if its address is generic.
Address shared_address(Translator& translator, size_t index, Space space);
/// Makes an address of the global, constant or parameter space a generic one.
Value generic_address(Translator& translator, const Address& address);
/// The generic address of address 0 of a space.
uint64_t window_of(Translator& translator, Space space);

/// Appends the atomic that adds to the bytes which an mbarrier expects, and then arrives at it.
Node& emit_arrival(Builder& builder, const Address& barrier, Operand arrivals, Operand bytes,
                   Combine combine = Combine::kArrive);

}  // namespace warpsim
