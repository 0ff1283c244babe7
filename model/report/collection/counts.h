#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include "probe/stall.h"

// What the report's collector and its page agree on. The collector sends one JSON object a launch:
//   symbol, launch   the kernel, and the launch's number
//   chosen           the ranges of --wave-launch
//   length, counts   its number of instructions, and [pc, InstructionCounts] for each that ran
//   listing          with a kernel's first launch: [text, origin, Arithmetic, operations] by pc
//   pictures         with a launch that makes better ones than any of the kernel's before it
//   merit            with those: two numbers, which are greater for better ones
// And one for each copy or fill:
//   copy             the members of its event::Transfer, in order
namespace warpsim::report_data {

/// Kernels after these have only their statistics.
inline constexpr size_t kMaxKernels = 256;

enum Count : size_t {
  kExecutions,
  kThreads,
  /// Likewise, but a guard that is a branch's, or is false for the whole warp, turns no thread off.
  kThreadsOnPath,
  kConflictPasses,
  kTransactions,
  kRequestedBytes,
  kMovedBytes,
  /// Idle slots follow, by Stall.
  kFirstStall,
};
inline constexpr std::array<std::string_view, kFirstStall> kCountNames{
    "executions", "threads", "on_path", "conflicts", "transactions", "requested", "moved"};

/// A slot in which a scheduler has no warp is no instruction's doing.
inline constexpr auto kChargedStalls = static_cast<size_t>(Stall::kNoWarps);
using InstructionCounts = std::array<uint64_t, kFirstStall + kChargedStalls>;

/// The tensor cores' kinds follow these, one for each width of a factor from 1 bit to 64.
enum class Arithmetic : uint8_t { kOther, kFp32, kFp64, kTensor };
inline constexpr auto kArithmeticNames =
    std::to_array<std::string_view>({"other", "fp32", "fp64", "tensor1", "tensor2", "tensor4",
                                     "tensor8", "tensor16", "tensor32", "tensor64"});

}  // namespace warpsim::report_data
