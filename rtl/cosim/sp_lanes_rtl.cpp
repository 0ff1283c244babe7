#include "rtl/cosim/sp_lanes_rtl.h"

#include <fmt/format.h>

#include <algorithm>

#include "isa/disassembly.h"

namespace warpsim::rtl {

SpLanesRtl::SpLanesRtl(const LaneGroupSite& site, const LaneLibrary& library, bool count_mismatches,
                       Tallies& tallies)
    : LanePipeline(site.name, site.domain, {Unit::kSp, site.width}, site.group,
                   site.scheduler_count),
      Clocked(site.domain),
      sm_(site.sm),
      width_(site.width),
      count_mismatches_(count_mismatches),
      tallies_(tallies),
      outputs_(site.width),
      inputs_(site.width) {
  for (uint32_t lane = 0; lane < width_; ++lane) lanes_.push_back(library.make());
}

tlm::tlm_sync_enum SpLanesRtl::nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  const Instruction& instruction = *execution.instruction;
  const std::optional<LaneOperation> operation =
      instruction.routine != nullptr ? decode(instruction.operation) : LaneOperation{};
  latest_ = tallies_.of(*execution.warp.launch);
  if (!operation) {
    latest_->left_in_cpp.add(execution.pc);
    return LanePipeline::nb_transport_fw(execution, phase, delay);
  }
  accept(execution, *operation);
  execution.forecast = true;
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

void SpLanesRtl::accept(Execution& execution, const LaneOperation& operation) {
  Job& job = jobs_.take();
  job.execution = &execution;
  job.tally = latest_;
  job.turn = take_turn(execution);
  job.check.start(*execution.instruction, operation, execution.operands, execution.lanes);
  tell_probe(execution, job.turn, 0);
  ++(job.check.computes() ? job.tally->computed : job.tally->timed_only);

  // The beats spread over the turn, as far as the last can still be out before the result is due.
  const uint32_t beats = kWarpSize / width_;
  const auto room =
      static_cast<uint32_t>(execution.result_cycle - job.turn.start) - kStockDepth - 1;
  job.cycles_per_beat = std::min(job.turn.held_cycles / beats, room / std::max(beats - 1, 1U));
  for (uint32_t beat = 0; beat < beats; ++beat) {
    waiting_.push(
        {&job, beat * width_, job.turn.start + Cycle{beat} * job.cycles_per_beat, next_tag_++});
  }
  wake_at(job.turn.start);
}

Cycle SpLanesRtl::next_busy_cycle() const {
  if (fault_) return kNever;
  if (!in_flight_.empty() || just_out_) return next_cycle_;
  return waiting_.empty() ? kNever : std::max(waiting_.front().cycle, next_cycle_);
}

Cycle SpLanesRtl::tick(Cycle cycle) {
  if (next_busy_cycle() <= cycle) {
    clock_lanes(cycle);
    if (fault_) on_fault(*fault_, cycle);
  }
  return next_busy_cycle();
}

/// With no more to come in, the lanes need not keep in step with the rest of the SM.
void SpLanesRtl::finish(Cycle cycle) {
  while (next_busy_cycle() != kNever) clock_lanes(next_busy_cycle());
  if (!fault_) return;
  on_fault(*fault_, cycle);
  for (const auto& lane : lanes_) reset(*lane);
  waiting_.clear();
  in_flight_.clear();
  just_out_ = false;
  fault_.reset();
}

void SpLanesRtl::clock_lanes(Cycle cycle) {
  next_cycle_ = cycle + 1;
  const bool valid = !waiting_.empty() && waiting_.front().cycle <= cycle;
  if (valid) {
    Beat beat = waiting_.pop();
    beat.cycle = cycle;
    in_flight_.push(beat);
    for (uint32_t lane = 0; lane < width_; ++lane) {
      inputs_[lane].tag = beat.tag;
      beat.job->check.drive(beat.first_thread + lane, inputs_[lane]);
    }
  }
  for (uint32_t lane = 0; lane < width_; ++lane) {
    inputs_[lane].valid = valid;
    outputs_[lane] = lanes_[lane]->clock(inputs_[lane]);
  }
  probe_.tell_detail(sm_, [this, cycle] {
    return event::RtlClocked{sm_, group_, cycle, [this](std::vector<uint64_t>& values) {
                               for (const auto& lane : lanes_) lane->sample(values);
                             }};
  });
  check_protocol(cycle);
  just_out_ = false;
  if (!fault_ && outputs_[0].valid) collect(cycle);
  const KernelLog::Stamp stamp{cycle, sm_};
  if (fault_ && stamp < latest_->first_fatal.stamp) latest_->first_fatal = {stamp, fault_};
}

void SpLanesRtl::check_protocol(Cycle cycle) {
  for (uint32_t lane = 0; lane < width_ && !fault_; ++lane) {
    const LaneOutputs& out = outputs_[lane];
    const auto broke = [&](const std::string& rule) {
      fault_ = fault_of(in_flight_.front(), lane, cycle, "protocol error", rule);
    };
    if (in_flight_.empty()) {
      if (!out.valid) continue;
      fault_ = {Fault::Kind::kCoSimulation};
      fault_->detail = fmt::format(
          "RTL protocol error in cycle {}, SM {}: valid_o is high, with tag {}, and nothing is in "
          "flight",
          cycle, sm_, out.tag);
    } else if (out.valid != outputs_[0].valid) {
      broke("valid_o differs from that of the group's first lane");
    } else if (out.valid && out.tag != in_flight_.front().tag) {
      broke(fmt::format("tag_o is {} where {} is due", out.tag, in_flight_.front().tag));
    } else if (!out.valid && cycle - in_flight_.front().cycle >= kMaxDepth) {
      broke(fmt::format("no valid_o within {} cycles of valid_i", kMaxDepth));
    }
  }
}

void SpLanesRtl::collect(Cycle cycle) {
  const Beat beat = in_flight_.pop();
  just_out_ = true;
  for (uint32_t lane = 0; lane < width_ && !fault_; ++lane) {
    if (!beat.job->check.take(beat.first_thread + lane, outputs_[lane]))
      note_mismatch(beat, lane, cycle);
  }
  if (beat.job->check.computes())
    beat.job->tally->results +=
        count_of(beat.job->execution->lanes >> beat.first_thread & first_lanes(width_));
  if (!fault_ && beat.first_thread + width_ == kWarpSize) complete(*beat.job, cycle);
}

void SpLanesRtl::complete(Job& job, Cycle cycle) {
  Execution& execution = *job.execution;
  const Cycle last_beat = job.turn.start + Cycle{kWarpSize / width_ - 1} * job.cycles_per_beat;
  const Cycle cycles_round_lane = execution.result_cycle - (last_beat + kStockDepth);
  execution.result_cycle = cycle + cycles_round_lane;
  execution.values = job.check.computes() ? job.check.results() : nullptr;
  if (job.check.computes()) {
    for (size_t row = 0; row < execution.instruction->destination_count; ++row)
      execution.operands.destinations[row] = job.check.results() + row;
  }
  tell_probe(execution, job.turn, execution.result_cycle);
  call_back(schedulers[execution.socket], execution, tlm::BEGIN_RESP);
  jobs_.give_back(job);
}

void SpLanesRtl::note_mismatch(const Beat& beat, uint32_t lane, Cycle cycle) {
  Tally& tally = *beat.job->tally;
  tally.mismatches.add(beat.job->execution->pc);
  const KernelLog::Stamp stamp{cycle, sm_};
  if (count_mismatches_ && tally.first_counted.stamp <= stamp) return;
  const Fault fault =
      fault_of(beat, lane, cycle, "mismatch", beat.job->check.describe(beat.first_thread + lane));
  if (count_mismatches_) {
    tally.first_counted = {stamp, fault};
  } else {
    fault_ = fault;
  }
}

Fault SpLanesRtl::fault_of(const Beat& beat, uint32_t lane, Cycle cycle, const char* kind,
                           const std::string& detail) const {
  const Execution& execution = *beat.job->execution;
  const uint32_t thread = beat.first_thread + lane;
  const Tally& tally = *beat.job->tally;
  Fault fault{.kind = Fault::Kind::kCoSimulation,
              .pc = execution.pc,
              .block = tally.grid.coordinates_of(execution.warp.block),
              .thread = tally.block.coordinates_of(
                  uint64_t{execution.warp.index_in_block} * kWarpSize + thread),
              .program = tally.program};
  fault.detail = fmt::format("RTL {} in cycle {}, SM {}, warp {}, lane {}, pc {} (`{}`): {}", kind,
                             cycle, sm_, execution.warp.slot, thread, execution.pc,
                             disassemble(*tally.program, execution.pc), detail);
  return fault;
}

}  // namespace warpsim::rtl
