#include "hardware/chip/block_dispatcher.h"

#include <algorithm>
#include <utility>

namespace warpsim {

BlockDispatcher::BlockDispatcher(const sc_core::sc_module_name& name, ClockDomain& domain,
                                 const LaunchConfig& config, uint32_t sm_count,
                                 uint32_t cluster_sms, uint32_t command_cycles)
    : sc_module(name),
      Clocked(domain),
      interval_cycles_(config.block_interval_cycles),
      command_cycles_(command_cycles),
      room_(sm_count),
      rate_(config.blocks_per_interval, config.blocks_per_interval) {
  for (uint32_t place = 0; place < cluster_sms; ++place) {
    for (uint32_t sm = place; sm < sm_count; sm += cluster_sms) turns_.push_back(sm);
  }
}

void BlockDispatcher::start(const Grid& grid, std::function<void(Cycle)> on_end) {
  reports.clear();
  grid_ = grid;
  on_end_ = std::move(on_end);
  std::ranges::fill(room_, grid.launch->blocks_per_sm);
  total_room_ = uint64_t{grid.launch->blocks_per_sm} * room_.size();
  blocks_ = grid.launch->grid.volume();
  next_turn_ = busy_sms_ = started_ = ended_ = 0;
  fault_.reset();
  rate_.restart(grid.start_cycle);
  wake_at(grid.start_cycle);
}

void BlockDispatcher::abort(const Fault& fault, Cycle cycle) {
  if (fault_) return;
  fault_ = fault;
  wake_at(abort_cycle_ = cycle);
}

Cycle BlockDispatcher::tick(Cycle cycle) {
  while (reports.next_cycle() <= cycle) receive(reports.pop());
  if (abort_cycle_ <= cycle) {
    abort_cycle_ = kNever;
    for (const uint32_t sm : used_sms()) send(SmCommand::Kind::kAbort, sm, cycle);
    if (started_ == 0) on_end_(cycle + 2 * Cycle{command_cycles_});
  }
  while (can_dispatch() && rate_.free_cycle() <= cycle) dispatch(cycle);
  return std::min(
      {reports.next_cycle(), abort_cycle_, can_dispatch() ? rate_.free_cycle() : kNever});
}

void BlockDispatcher::dispatch(Cycle cycle) {
  uint32_t sm = 0;
  do {
    sm = turns_[next_turn_];
    next_turn_ = (next_turn_ + 1) % turns_.size();
  } while (room_[sm] == 0);
  --room_[sm];
  --total_room_;
  // Every SM has room in the first round.
  if (started_ < turns_.size()) {
    ++busy_sms_;
    send(SmCommand::Kind::kOpen, sm, cycle);
  }
  send(SmCommand::Kind::kStartBlock, sm, cycle);
  rate_.book(cycle, interval_cycles_);
  if (++started_ != blocks_) return;
  for (const uint32_t used : used_sms()) send(SmCommand::Kind::kFinish, used, cycle);
}

void BlockDispatcher::send(SmCommand::Kind kind, uint32_t sm, Cycle cycle) {
  SmCommand command{kind, cycle + command_cycles_, sm, started_, grid_};
  commands.send(command);
}

void BlockDispatcher::receive(const SmReport& report) {
  switch (report.kind) {
    case SmReport::Kind::kBlockEnded:
      ++ended_;
      ++room_[report.sm];
      ++total_room_;
      break;
    case SmReport::Kind::kFault:
      abort(*report.fault, report.cycle);
      break;
    case SmReport::Kind::kIdle:
      if (--busy_sms_ == 0) on_end_(report.cycle);
      break;
  }
}

}  // namespace warpsim
