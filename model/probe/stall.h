#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "probe/counters.h"

namespace warpsim {

/// Why an issue slot went unused: what held back the instruction that the scheduler issued next.
enum class Stall : uint8_t {
  kWarpInterval,
  kDependency,
  kSharedMemory,
  kBranch,
  kFetch,
  kBarrier,
  kSleep,
  kMemory,
  kAsyncCopy,
  kTensor,
  kSpBusy,
  kSfuBusy,
  kFp64Busy,
  kLoadStoreBusy,
  kTensorBusy,
  kCustomBusy,
  kRegisterConflict,
  kPolicy,
  kNoWarps,
};

struct StallInfo {
  std::string_view name;
  std::string_view meaning;
};

inline constexpr auto kStalls = std::to_array<StallInfo>({
    {"warp_interval", "The warp had issued too recently"},
    {"dependency", "An operand was still in an arithmetic pipeline"},
    {"shared_memory", "An operand was on its way from shared or constant memory"},
    {"branch", "The warp's last branch, or a change of path, was not yet resolved"},
    {"fetch", "The warp's next instruction had missed the instruction cache"},
    {"barrier", "The warp was at a barrier, or tested an mbarrier"},
    {"sleep", "The warp was in nanosleep"},
    {"memory",
     "An operand or fence awaited global or local memory, a texture or a missed constant"},
    {"async_copy", "The warp waited for a group of asynchronous copies"},
    {"tensor", "The warp waited for a tensor core's result"},
    {"sp_busy", "The lane groups were taken"},
    {"sfu_busy", "The special function units were taken"},
    {"fp64_busy", "The double-precision unit was taken"},
    {"lsu_busy", "The load/store unit was taken or its queue full"},
    {"tensor_busy", "The tensor core was taken or its queue full"},
    {"custom_busy", "The unit of new instructions was taken"},
    {"register_conflict", "Operands had shared a bank, or the register file could take no more"},
    {"policy", "A warp was ready, but outside the scheduling policy's active set"},
    {"no_warps", "The scheduler had no warp to run"},
});

/// The names are literals, and so end in a null.
constexpr const char* name_of(Stall cause) {
  return kStalls[static_cast<size_t>(cause)].name.data();
}

/// Stalls are counters whose names start with this.
inline constexpr std::string_view kStallPrefix = "stall.";

inline void add_stall_counter(Counters& counters, Stall cause, uint64_t& slots) {
  const StallInfo& info = kStalls[static_cast<size_t>(cause)];
  counters.add(std::string(kStallPrefix).append(info.name), slots, "issue slots", info.meaning);
}

}  // namespace warpsim
