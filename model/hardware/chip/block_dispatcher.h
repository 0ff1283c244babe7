#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/inbox.h"
#include "hardware/engine/pacer.h"
#include "hardware/protocol/grid_payloads.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// Deals the blocks of a grid, in order, to the SMs in turn: the first SM of each TPC, then the
/// second of each, and so on. An SM holds Launch::blocks_per_sm of them: all blocks are alike, so
/// that one number keeps every limit of the occupancy rule.
class BlockDispatcher final : public sc_core::sc_module, private Clocked {
 public:
  OneWaySocket<SmCommand> commands{"commands"};
  Inbox<SmReport> reports{*this};

  /// A command takes `command_cycles` to reach its SM.
  BlockDispatcher(const sc_core::sc_module_name& name, ClockDomain& domain,
                  const LaunchConfig& config, uint32_t sm_count, uint32_t cluster_sms,
                  uint32_t command_cycles);

  /// `on_end` is told the cycle in which every SM is idle again, in that cycle or before.
  void start(const Grid& grid, std::function<void(Cycle)> on_end);
  /// Stops the grid. Only the first fault is kept.
  void abort(const Fault& fault, Cycle cycle);

  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }
  [[nodiscard]] uint64_t blocks_ended() const { return ended_; }
  /// Those that it has sent a block.
  [[nodiscard]] std::span<const uint32_t> used_sms() const {
    return std::span(turns_).first(std::min<uint64_t>(started_, turns_.size()));
  }
  /// A block waits that an SM has room for.
  [[nodiscard]] bool can_dispatch() const {
    return !fault_ && started_ < blocks_ && total_room_ != 0;
  }

 private:
  Cycle tick(Cycle cycle) override;
  void receive(const SmReport& report);
  void dispatch(Cycle cycle);
  void send(SmCommand::Kind kind, uint32_t sm, Cycle cycle);

  uint32_t interval_cycles_;
  uint32_t command_cycles_;
  Grid grid_;
  std::function<void(Cycle)> on_end_;
  /// By SM: how many more blocks it can take.
  std::vector<uint32_t> room_;
  uint64_t total_room_ = 0;
  std::vector<uint32_t> turns_;
  size_t next_turn_ = 0;
  size_t busy_sms_ = 0;
  uint64_t blocks_ = 0;
  uint64_t started_ = 0;
  uint64_t ended_ = 0;
  Pacer rate_;
  std::optional<Fault> fault_;
  /// It is still to tell the SMs of the fault, in this cycle.
  Cycle abort_cycle_ = kNever;
};

}  // namespace warpsim
