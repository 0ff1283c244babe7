#include "hardware/sm/parts/part_registers.h"

#include <fmt/format.h>

namespace warpsim {

PartRegisters::PartRegisters(RegisterFile& stock, ClockDomain& domain, uint32_t sm,
                             const LoadedPart& part, const GpuConfig& config)
    : stock_(stock),
      schedulers_(config.sm.schedulers),
      lock_step_(config.sim.lock_step),
      bridge_("register_bridge", domain, part, {sm, 0}, config,
              {.on_free =
                   [this](PartRequest& job) {
                     stock_.release(static_cast<Job&>(job).scheduler, job.free_cycle);
                   },
               .on_result = [this](PartRequest& job) { jobs_.give_back(static_cast<Job&>(job)); },
               .on_abandoned =
                   [this](PartRequest& job, bool /*is_free*/) {
                     stock_.release(static_cast<Job&>(job).scheduler, bridge_.now() + 1);
                   }},
              config.sm.schedulers, config.sm.partitions(), config.registers.banks,
              config.registers.read_ports, config.registers.read_window_cycles,
              config.registers.operand_collectors) {
  stock.overrule = [this](RegisterAccess& access, Cycle asked) { overrule(access, asked); };
}

void PartRegisters::overrule(RegisterAccess& access, Cycle asked) {
  if (bridge_.dismissed()) return;
  Job& job = jobs_.take();
  asked = std::max(asked, bridge_.now());
  static_cast<RegisterRequest&>(job) = {{asked, asked, asked}};
  job.warp_slot = access.warp_slot;
  job.scheduler = access.warp_slot % schedulers_;
  job.numbers.clear();
  job.rows.clear();
  if (access.kind == RegisterAccess::Kind::kRead) {
    read(access, job);
  } else if (access.kind == RegisterAccess::Kind::kWrite) {
    for_each_destination_row(*access.instruction,
                             [&job](uint32_t row) { job.numbers.push_back(row); });
    job.rows.assign(access.rows, access.rows + job.numbers.size());
    job.lanes = access.lanes;
    send(job, RegisterRequest::Kind::kWrite);
  } else {
    job.count = access.program->rows_per_warp();
    job.banked_count = access.program->registers;
    send(job, RegisterRequest::Kind::kClear);
  }
}

/// The job stays as it is until the next is taken.
tlm::tlm_sync_enum PartRegisters::send(Job& job, RegisterRequest::Kind kind) {
  using enum PartBridge::Answers;
  job.kind = kind;
  job.registers = job.numbers;
  job.values = job.rows;
  const tlm::tlm_sync_enum answer =
      bridge_.send(job, kind == RegisterRequest::Kind::kRead ? kResultAtOnce : kAtOnce);
  if (answer == tlm::TLM_COMPLETED) jobs_.give_back(job);
  return answer;
}

void PartRegisters::read(RegisterAccess& access, Job& job) {
  const Instruction& instruction = *access.instruction;
  job.guarded = instruction.guard != Guard::kAlways;
  job.streamed = instruction.unit == Unit::kTensor;
  if (job.guarded) job.numbers.push_back(instruction.guard_register);
  for_each_source_row(instruction, [&job](uint32_t row) { job.numbers.push_back(row); });
  job.rows.resize(job.numbers.size());
  const bool is_free = send(job, RegisterRequest::Kind::kRead) == tlm::TLM_COMPLETED;
  if (!bridge_.dismissed()) compare_with_stock(access, job, is_free);
  if (bridge_.dismissed()) return;
  for (size_t i = 0; i < job.rows.size(); ++i)
    static_cast<LaneValues&>(access.rows[i]) = job.rows[i];
  access.cycle = job.result_cycle;
  access.free_cycle = is_free ? job.free_cycle : kNever;
}

void PartRegisters::compare_with_stock(const RegisterAccess& access, const Job& job, bool is_free) {
  const Cycle stock_free = std::max(access.free_cycle, job.cycle);
  if (lock_step_ == LockStep::kCycles &&
      (job.result_cycle != access.cycle || !is_free || job.free_cycle != stock_free)) {
    bridge_.dismiss(fmt::format(
        "has the operands of warp {} at {} and is free {}, but the stock file at {} and at {}",
        access.warp_slot, job.result_cycle,
        is_free ? fmt::format("at {}", job.free_cycle) : "later", access.cycle, stock_free));
  }
  for (size_t i = 0; i < job.rows.size() && lock_step_ != LockStep::kOff; ++i) {
    const auto [given, kept] = std::ranges::mismatch(job.rows[i], access.rows[i]);
    if (given == job.rows[i].end()) continue;
    bridge_.dismiss(fmt::format(
        "read {:#010x} from register {} of warp {} in lane {}, but the stock file {:#010x} "
        "(sim.lock_step=off allows this)",
        *given, job.numbers[i], access.warp_slot, given - job.rows[i].begin(), *kept));
    return;
  }
}

}  // namespace warpsim
