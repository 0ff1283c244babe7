#include "hardware/sm/parts/part_pace.h"

#include <fmt/format.h>
#include <algorithm>

#include "isa/disassembly.h"
#include "isa/instruction_info.h"

namespace warpsim {

PartPace::PartPace(ClockDomain& domain, uint32_t sm, const LoadedPart& part,
                   const GpuConfig& config)
    : CopyPace(config.tma.latency_cycles),
      lock_step_(config.sim.lock_step),
      bridge_("tma_bridge", domain, part, {sm, 0}, config,
              {.on_free = [this](PartRequest& job) { take_free_cycle(static_cast<Job&>(job)); },
               .on_result = [this](PartRequest& job) { finish(static_cast<Job&>(job), true); },
               .on_abandoned = [this](PartRequest& job,
                                      bool /*is_free*/) { finish(static_cast<Job&>(job), false); }},
              std::string_view("tma"), 0U, 1U, config.sm.schedulers) {}

void PartPace::ask(const Execution& execution, Cycle cycles, const Answer& answer) {
  if (bridge_.dismissed()) {
    CopyPace::ask(execution, cycles, answer);
    return;
  }
  const Instruction& instruction = *execution.instruction;
  Job& job = jobs_.take();
  static_cast<PartRequest&>(job) = {execution.cycle, kNoCycle, kNoCycle};
  job.scheduler = execution.socket;
  job.warp_slot = execution.warp.slot;
  job.instruction = info_of(instruction, execution.pc);
  job.lanes = execution.lanes;
  job.busy_cycles = low_word(cycles);
  job.latency_cycles = latency_cycles_;
  job.values.assign(execution.operands.sources[0],
                    execution.operands.sources[0] + instruction.source_count);
  job.sources = job.values;
  job.mnemonic = mnemonic_at(*execution.warp.launch->program, execution.pc);
  job.answer = answer;
  job.stock_start = take_turn(execution.cycle, cycles);

  const tlm::tlm_sync_enum taken = bridge_.send(job, PartBridge::Answers::kAny);
  if (taken != tlm::TLM_ACCEPTED && !bridge_.dismissed()) take_free_cycle(job);
  if (taken == tlm::TLM_COMPLETED) finish(job, !bridge_.dismissed());
}

void PartPace::take_free_cycle(Job& job) {
  job.held_cycles = job.free_cycle - std::min(std::max(job.cycle, held_until_), job.free_cycle);
  held_until_ = std::max(held_until_, job.free_cycle);
}

void PartPace::finish(Job& job, bool trusted) {
  const Cycle stock_first = job.stock_start + latency_cycles_;
  if (trusted && lock_step_ == LockStep::kCycles &&
      (job.result_cycle != stock_first || job.held_cycles != job.busy_cycles)) {
    bridge_.dismiss(fmt::format(
        "begins {} of warp {} at {} and takes {} cycles, but the stock engine at {} and {}",
        job.mnemonic, job.warp_slot, job.result_cycle, job.held_cycles, stock_first,
        job.busy_cycles));
    trusted = false;
  }
  job.answer(trusted ? job.result_cycle : stock_first, trusted ? job.held_cycles : job.busy_cycles);
  // One that was dismissed or abandoned may not have let go of it.
  if (trusted) jobs_.give_back(job);
}

}  // namespace warpsim
