#include "rtl/cosim/sp_lanes_rtl.h"

#include <algorithm>
#include <utility>

#include "rtl/cosim/lane_fault.h"

namespace warpsim::rtl {
namespace {

/// When a job's result is due if its last beat comes out in cycle `out`, as told in cycle `now`.
Cycle result_cycle_of(const LaneJob& job, Cycle out, Cycle now) {
  return static_cast<Cycle>(
      std::max(static_cast<int64_t>(out) + job.cycles_round_lane, static_cast<int64_t>(now) + 1));
}

}  // namespace

SpLanesRtl::SpLanesRtl(const LaneGroupSite& site, const LaneSetup& setup, SharedByLanes& shared,
                       VectorFolder* vectors)
    : LanePipeline(site.name, site.domain, {Unit::kSp, site.width}, site.group),
      Clocked(site.domain),
      sm_(site.sm),
      width_(site.width),
      shared_(shared),
      vectors_(vectors),
      lanes_(shared.library, setup, site.width) {}

tlm::tlm_sync_enum SpLanesRtl::nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                               sc_core::sc_time& /*delay*/) {
  if (vectors_ != nullptr) vectors_->add(execution);
  if (behind_) {
    held_.emplace_back(execution);
    return tlm::TLM_ACCEPTED;
  }
  if (!start(execution)) return tlm::TLM_COMPLETED;
  execution.forecast = true;
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

bool SpLanesRtl::start(Execution& execution) {
  latest_ = shared_.tallies.of(*execution.warp.launch);
  const std::optional<LaneOperation> operation = shared_.repertoire.find(*execution.instruction);
  if (!operation) {
    latest_->left_in_cpp.add(execution.pc);
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    LanePipeline::nb_transport_fw(execution, phase, delay);
    return false;
  }
  const Turn turn = take_turn(execution);
  tell_probe(execution, turn, 0);
  LaneJob& job = jobs_.take();
  job.execution = &execution;
  job.warp = execution.warp;
  job.pc = execution.pc;
  job.tally = latest_;
  job.start = turn.start;
  job.held_cycles = turn.held_cycles;
  job.check.start(*execution.instruction, *operation, execution.operands, execution.lanes);
  ++(job.check.computes() ? job.tally->computed : job.tally->timed_only);
  const Opcode opcode = execution.instruction->operation.opcode;
  job.tally->control += is_control(opcode) || opcode == Opcode::kMarkRejoin ? 1U : 0U;
  send_beats(job);
  job.scouted_depth.reset();
  if (job.cycles_round_lane <= 0) {
    if (!scout_) scout_.emplace(shared_.library.make());
    job.scouted_depth = scout_->run(job.check, job.start);
  }
  return true;
}

/// The beats spread over the turn, as far as the last can still be out before the result is due.
void SpLanesRtl::send_beats(LaneJob& job) {
  const int64_t gaps = kWarpSize / width_ - 1;
  const auto room = static_cast<int64_t>(job.execution->result_cycle - job.start) - kStockDepth;
  const int64_t cycles_per_beat =
      std::clamp<int64_t>((room - 1) / std::max<int64_t>(gaps, 1), 1, job.held_cycles / (gaps + 1));
  job.cycles_round_lane = room - gaps * cycles_per_beat;
  Cycle cycle = job.start;
  for (uint32_t thread = 0; thread < kWarpSize; thread += width_) {
    waiting_.push({&job, thread, next_tag_++, thread + width_ == kWarpSize, cycle});
    cycle += static_cast<Cycle>(cycles_per_beat);
  }
  wake_at(job.start);
}

void SpLanesRtl::start_held_work() {
  for (const HeldWork& held : std::exchange(held_, {})) {
    Execution& execution = held.execution();
    const bool in_rtl = start(execution);
    call_back(schedulers, execution.socket, execution, tlm::END_REQ);
    if (!in_rtl) call_back(schedulers, execution.socket, execution, tlm::BEGIN_RESP);
  }
}

Cycle SpLanesRtl::next_busy_cycle() const {
  if (fault_) return kNever;
  if (lanes_.need_clock()) return next_cycle_;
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
  abandon_work(std::max(cycle, next_cycle_));
  fault_.reset();
}

void SpLanesRtl::clock_lanes(Cycle cycle) {
  next_cycle_ = cycle + 1;
  const bool offers = !waiting_.empty() && waiting_.front().cycle <= cycle;
  const LaneArray::Step step = lanes_.clock(cycle, offers ? &waiting_.front() : nullptr);
  probe_.tell_detail(sm_, [this, cycle] {
    return event::RtlClocked{sm_, group_, cycle,
                             [this](std::vector<uint64_t>& values) { lanes_.sample(values); }};
  });
  if (offers) note_offer(step.taken, cycle);
  if (step.failure) {
    tell_of_failure(step.failure->lane, cycle, false);
    stop(*step.failure, cycle);
  }
  if (step.out) collect(*step.out, step.mismatches, cycle);
  if (!fault_) answer_scouted_jobs(cycle);
}

void SpLanesRtl::note_offer(bool taken, Cycle cycle) {
  if (!taken) {
    Beat& beat = waiting_.front();
    if (!std::exchange(beat.refused, true)) beat.cycle = cycle;
    behind_ = true;
    return;
  }
  waiting_.pop();
  if (!behind_ || !waiting_.empty()) return;
  behind_ = false;
  hold_until(cycle + 1);
  start_held_work();
}

void SpLanesRtl::collect(const Beat& beat, LaneMask mismatches, Cycle cycle) {
  LaneJob& job = *beat.job;
  for (const uint32_t lane : Bits(mismatches)) {
    if (!fault_) note_mismatch(beat, lane, cycle);
  }
  job.tally->results +=
      count_of(job.check.checked_lanes() >> beat.first_thread & first_lanes(width_));
  if (!beat.last) return;
  if (job.execution != nullptr) answer(job, result_cycle_of(job, cycle, cycle));
  jobs_.give_back(job);
}

/// While the lanes are slower than the scout was, results wait for the lanes themselves.
void SpLanesRtl::answer_scouted_jobs(Cycle cycle) {
  if (!scout_) return;
  for (const Beat& beat : lanes_.in_flight()) {
    if (beat.due <= cycle) return;
    LaneJob& job = *beat.job;
    if (beat.last && beat.due != kNever && job.execution != nullptr &&
        result_cycle_of(job, beat.due, cycle) == cycle + 1)
      answer(job, cycle + 1);
  }
}

void SpLanesRtl::answer(LaneJob& job, Cycle result_cycle) {
  Execution& execution = *std::exchange(job.execution, nullptr);
  execution.result_cycle = result_cycle;
  Row* const values = job.check.computes() ? job.check.results() : nullptr;
  if (execution.forecast) execution.values = values;
  for (size_t row = 0; values != nullptr && row < execution.instruction->destination_count; ++row) {
    Row*& destination = execution.operands.destinations[row];
    if (execution.forecast) {
      destination = values + row;
    } else {
      for (const uint32_t thread : Bits(execution.lanes))
        (*destination)[thread] = values[row][thread];
    }
  }
  tell_probe(execution, {job.start, job.held_cycles}, result_cycle);
  call_back(schedulers, execution.socket, execution, tlm::BEGIN_RESP);
}

void SpLanesRtl::note_mismatch(const Beat& beat, uint32_t lane, Cycle cycle) {
  Tally& tally = *beat.job->tally;
  tally.mismatches.add(beat.job->pc);
  tell_of_failure(lane, cycle, true);
  const KernelLog::Stamp stamp{cycle, sm_};
  if (shared_.count_mismatches && tally.first_counted.stamp <= stamp) return;
  const LaneArray::Failure failure{lane, beat, "mismatch",
                                   beat.job->check.describe(beat.first_thread + lane)};
  if (shared_.count_mismatches) {
    tally.first_counted = {stamp, fault_of(failure, sm_, cycle)};
  } else {
    stop(failure, cycle);
  }
}

void SpLanesRtl::stop(const LaneArray::Failure& failure, Cycle cycle) {
  fault_ = fault_of(failure, sm_, cycle);
  const KernelLog::Stamp stamp{cycle, sm_};
  if (stamp < latest_->first_fatal.stamp) latest_->first_fatal = {stamp, fault_};
}

void SpLanesRtl::tell_of_failure(uint32_t lane, Cycle cycle, bool mismatch) const {
  probe_.tell([&] {
    return event::RtlFailed{
        sm_, group_, lane, cycle, mismatch, lanes_.result(lane), lanes_.expected(lane)};
  });
}

/// The schedulers have halted, but must have their payloads back before the next grid.
void SpLanesRtl::abandon_work(Cycle cycle) {
  const auto give_back = [this, cycle](Execution& execution) {
    execution.result_cycle = cycle + 1;
    execution.values = nullptr;
    call_back(schedulers, execution.socket, execution, tlm::BEGIN_RESP);
  };
  for (const Ring<Beat>* beats : {&lanes_.in_flight(), &std::as_const(waiting_)}) {
    for (const Beat& beat : *beats) {
      if (!beat.last) continue;
      if (beat.job->execution != nullptr) give_back(*beat.job->execution);
      jobs_.give_back(*beat.job);
    }
  }
  for (const HeldWork& held : std::exchange(held_, {})) {
    Execution& execution = held.execution();
    execution.free_cycle = cycle + 1;
    call_back(schedulers, execution.socket, execution, tlm::END_REQ);
    give_back(execution);
  }
  lanes_.reset(cycle);
  waiting_.clear();
  behind_ = false;
}

}  // namespace warpsim::rtl
