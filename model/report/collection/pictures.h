#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <vector>
#include "probe/events.h"
#include "trace/context.h"

namespace warpsim::report_data {

/// In the order of kWarpStates in report/palette.js.
enum class WarpState : uint8_t {
  kIssuing,
  kReady,
  kDependency,
  kSharedMemory,
  kMemory,
  kControl,
  kBarrier,
  kFinishing,
};

/// Warp cycles in each state, in bins that double in width whenever the launch outgrows them.
class Overview {
 public:
  using Bin = std::array<uint64_t, static_cast<size_t>(WarpState::kFinishing) + 1>;

  /// Cycles count from the launch's first.
  void add(WarpState state, Cycle from, Cycle to);
  [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }
  [[nodiscard]] Cycle bin_cycles() const { return Cycle{1} << shift_; }

 private:
  void merge_pairs();

  std::vector<Bin> bins_;
  uint32_t shift_ = 0;
};

/// What the warps and SPs of one SM did in one launch: all of it in outline, and a window of it
/// exactly. The window closes early once it holds as much as a page can carry.
class Pictures {
 public:
  Pictures(const TraceContext& context, uint32_t sm, const event::LaunchStarted& start);

  void add(const event::WarpChanged& change);
  void add(const event::WarpWaits& wait);
  void add(const event::Issued& issue);
  void add(const event::OnLanes& use);
  /// Ends the warps that a fault or an interruption cut short, and gives the pictures' data.
  nlohmann::ordered_json finish(Cycle cycle);

 private:
  /// Spans of time, flattened: each is its distance from the end of the one before, its length,
  /// and then its fields.
  struct Track {
    std::vector<uint64_t> numbers;
    Cycle end = 0;
  };

  struct Slot {
    bool occupied = false;
    uint64_t block = 0;
    uint32_t index_in_block = 0;
    Cycle started = 0;
    /// Its states are known up to here.
    Cycle known = 0;
    WarpState wait{};
    Cycle wait_until = 0;
    uint32_t pc = 0;
    Track states;
    Track warps;
  };

  void append(Track& track, Cycle from, Cycle to, std::initializer_list<uint64_t> fields);
  void extend(Slot& slot, WarpState state, Cycle to);
  void wait_through(Slot& slot, Cycle cycle);
  void vacate(Slot& slot, Cycle cycle);

  const TraceContext* context_;
  uint32_t sm_;
  event::LaunchStarted start_;
  /// The window; `to_` is not in it.
  Cycle from_;
  Cycle to_;
  bool cut_ = false;
  size_t spans_ = 0;
  std::vector<Slot> slots_;
  std::vector<Track> lane_groups_;
  Overview overview_;
};

}  // namespace warpsim::report_data
