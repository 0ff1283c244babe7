#include "hardware/sm/parts/part_lanes.h"

#include <fmt/format.h>

#include "execution/operands.h"
#include "isa/disassembly.h"
#include "isa/instruction_info.h"

namespace warpsim {

std::string PartLanes::Job::name() const {
  return execution != nullptr ? mnemonic_at(*execution->warp.launch->program, execution->pc) : "";
}

PartLanes::PartLanes(const sc_core::sc_module_name& name, const LaneGroupSite& site,
                     const PipelineShape& shape, const LoadedPart& part, const GpuConfig& config)
    : LanePipeline(name, site.domain, shape, site.group),
      lock_step_(config.sim.lock_step),
      bridge_("bridge", site.domain, part, {site.sm, site.group}, config,
              {.on_free = [this](PartRequest& job) { answer_free(static_cast<Job&>(job)); },
               .on_result =
                   [this](PartRequest& job) {
                     answer_result(static_cast<Job&>(job));
                     jobs_.give_back(static_cast<Job&>(job));
                   },
               .on_abandoned =
                   [this](PartRequest& job, bool is_free) {
                     if (!is_free) answer_free(static_cast<Job&>(job));
                     answer_result(static_cast<Job&>(job));
                   }},
              std::string_view(kUnitNames[static_cast<size_t>(shape.unit)]), site.group,
              shape.width, site.scheduler_count) {}

void PartLanes::finish(Cycle /*cycle*/) {
  finishing_ = true;
  bridge_.abandon_requests();
  finishing_ = false;
}

tlm::tlm_sync_enum PartLanes::nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
  if (bridge_.dismissed()) return LanePipeline::nb_transport_fw(execution, phase, delay);
  Job& job = prepare(execution);
  const tlm::tlm_sync_enum answer = bridge_.send(job, PartBridge::Answers::kAny);
  if (answer != tlm::TLM_ACCEPTED) take_free_cycle(job, execution.cycle);
  if (answer == tlm::TLM_COMPLETED) {
    take_result(job, execution.cycle + 1);
    // One that was dismissed may not have let go of it.
    if (!bridge_.dismissed()) jobs_.give_back(job);
  }
  if (answer == tlm::TLM_UPDATED) phase = tlm::END_REQ;
  return answer;
}

PartLanes::Job& PartLanes::prepare(Execution& execution) {
  Job& job = jobs_.take();
  job.execution = &execution;
  job.turn = take_turn(execution);
  job.stock_free_cycle = execution.free_cycle;
  job.stock_result_cycle = execution.result_cycle;
  static_cast<PartRequest&>(job) = {execution.cycle, kNoCycle, kNoCycle};
  job.scheduler = execution.socket;
  job.warp_slot = execution.warp.slot;
  job.instruction = info_of(*execution.instruction, execution.pc);
  job.lanes = execution.lanes;
  job.busy_cycles = job.turn.held_cycles;
  job.latency_cycles = low_word(execution.result_cycle - job.turn.start);
  copy_operands(job);
  return job;
}

/// Also works out the stock results, since a scheduler's source rows do not last.
void PartLanes::copy_operands(Job& job) {
  Execution& execution = *job.execution;
  const Instruction& instruction = *execution.instruction;
  Operands& operands = execution.operands;
  job.source_rows.clear();
  job.result_rows.clear();
  // A special register is in the first slot without being counted.
  const size_t sources =
      instruction.operation.opcode == Opcode::kReadSpecial ? 1 : instruction.source_count;
  for (size_t i = 0; i < sources; ++i)
    job.source_rows.push_back(source_row(instruction, operands, i));
  for (size_t i = 0; i < instruction.destination_count; ++i)
    job.result_rows.push_back(destination_row(instruction, operands, i));

  const auto destinations = operands.destinations;
  for (size_t i = 0; i < std::min(job.result_rows.size(), kMaxDestinations); ++i)
    operands.destinations[i] = &job.result_rows[i];
  compute(execution);
  operands.destinations = destinations;
  for (size_t i = 0; i < std::min(sources, kMaxSources); ++i)
    operands.sources[i] = &job.source_rows[i];

  const size_t results = job.result_rows.size();
  job.values.assign(job.source_rows.begin(), job.source_rows.end());
  job.values.insert(job.values.end(), job.result_rows.begin(), job.result_rows.end());
  job.values.resize(job.values.size() + results);
  const std::span values(job.values);
  job.sources = values.first(job.source_rows.size());
  job.stock_results = values.subspan(job.source_rows.size(), results);
  job.results = values.last(results);
}

void PartLanes::take_free_cycle(Job& job, Cycle earliest) {
  Execution& execution = *job.execution;
  const Cycle stock_end = job.turn.start + job.turn.held_cycles;
  if (lock_step_ == LockStep::kCycles && !bridge_.dismissed() && !finishing_ &&
      job.free_cycle != stock_end) {
    bridge_.dismiss(fmt::format("is free at {} after {} of warp {}, but the stock unit at {}",
                                job.free_cycle, job.name(), execution.warp.slot, stock_end));
  }
  const Cycle end = std::max(earliest, bridge_.dismissed() || finishing_ ? 0 : job.free_cycle);
  const Cycle start = std::min(std::max(execution.cycle, held_until_), end);
  held_until_ = std::max(held_until_, end);
  recount_busy_cycles(job.turn.held_cycles, end - start);
  // See PipelineShape::stand_in_lead_cycles.
  execution.free_cycle = std::max(earliest, end - std::min(end, stock_end - job.stock_free_cycle));
  const Cycle shown = std::max(start, bridge_.now());
  job.turn = {shown, low_word(std::max(end, shown + 1) - shown)};
  tell_probe(execution, job.turn, 0);
}

void PartLanes::take_result(Job& job, Cycle earliest) {
  Execution& execution = *job.execution;
  if (!bridge_.dismissed() && !finishing_) compare_with_stock(job);
  const bool trusted = !bridge_.dismissed() && !finishing_;
  const Instruction& instruction = *execution.instruction;
  for (size_t i = 0; i < instruction.destination_count; ++i) {
    Row& destination = destination_row(instruction, execution.operands, i);
    const LaneValues& values =
        trusted ? job.values[job.values.size() - job.result_rows.size() + i] : job.result_rows[i];
    for (const uint32_t lane : Bits(execution.lanes)) destination[lane] = values[lane];
  }
  execution.result_cycle = std::max(earliest, trusted ? job.result_cycle : 0);
  tell_probe(execution, job.turn, execution.result_cycle);
  job.execution = nullptr;
}

void PartLanes::compare_with_stock(const Job& job) {
  const Execution& execution = *job.execution;
  const auto what = [&] { return disassemble(*execution.warp.launch->program, execution.pc); };
  if (lock_step_ == LockStep::kCycles && job.result_cycle != job.stock_result_cycle) {
    bridge_.dismiss(fmt::format("has `{}` of warp {} done at {}, but the stock unit at {}", what(),
                                execution.warp.slot, job.result_cycle, job.stock_result_cycle));
  }
  if (lock_step_ == LockStep::kOff) return;
  const std::span given = std::span(job.values).last(job.result_rows.size());
  for (size_t row = 0; row < given.size(); ++row) {
    for (const uint32_t lane : Bits(execution.lanes)) {
      if (given[row][lane] == job.result_rows[row][lane]) continue;
      std::string operands;
      for (const Row& source : job.source_rows) operands += fmt::format(" {:#010x}", source[lane]);
      bridge_.dismiss(fmt::format(
          "gave {:#010x} for `{}` in thread {} of block {}, but the stock unit {:#010x}; the "
          "operands were{} (sim.lock_step=off allows this)",
          given[row][lane], what(), execution.warp.index_in_block * kWarpSize + lane,
          execution.warp.block, job.result_rows[row][lane], operands));
      return;
    }
  }
}

void PartLanes::answer_free(Job& job) {
  take_free_cycle(job, bridge_.now() + 1);
  call_back(schedulers, job.execution->socket, *job.execution, tlm::END_REQ);
}

void PartLanes::answer_result(Job& job) {
  Execution& execution = *job.execution;
  take_result(job, std::max(bridge_.now(), execution.cycle) + 1);
  call_back(schedulers, execution.socket, execution, tlm::BEGIN_RESP);
}

}  // namespace warpsim
