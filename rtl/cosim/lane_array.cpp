#include "rtl/cosim/lane_array.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpsim::rtl {
namespace {

constexpr const char* kProtocolError = "protocol error";

}  // namespace

std::string LaneArray::name_of(size_t lane) const {
  return fmt::format("{}.lane{}", setup_.name, lane);
}

LaneArray::Step LaneArray::clock(Cycle cycle, const Beat* offered) {
  // Not before they are used, since a large chip's would take 400 MB.
  while (instances_.size() < width_)
    instances_.push_back({library_.make({name_of(instances_.size()), setup_.period_picoseconds})});
  uint32_t thread = offered != nullptr ? offered->first_thread : 0;
  for (Instance& instance : instances_) {
    instance.inputs.cycle = cycle;
    instance.inputs.valid = offered != nullptr;
    if (offered != nullptr) {
      instance.inputs.tag = offered->tag;
      offered->job->check.drive(thread++, instance.inputs);
    }
    instance.outputs = instance.lane->clock(instance.inputs);
    instance.checked = instance.wrong = false;
  }

  Step step{.failure = check_assertions(offered)};
  if (!step.failure && offered != nullptr) step.failure = check_taking(cycle, *offered);
  if (step.failure) return step;
  step.taken = offered != nullptr && instances_[0].outputs.ready;
  if (step.taken) take(*offered, cycle);
  step.failure = check_answers(cycle);
  just_out_ = !step.failure && instances_[0].outputs.valid;
  if (just_out_) step.mismatches = compare(step.out.emplace(in_flight_.pop()));
  return step;
}

void LaneArray::take(Beat beat, Cycle cycle) {
  beat.cycle = cycle;
  if (const std::optional<uint32_t> depth = beat.job->scouted_depth)
    beat.due = last_due_ = std::max(last_due_ + 1, cycle + *depth);
  in_flight_.push(beat);
}

/// The pins do not say which stage failed, so any thread in the instance may be the cause.
std::optional<LaneArray::Failure> LaneArray::check_assertions(const Beat* offered) {
  const auto failed = std::ranges::find_if(instances_, [](const Instance& instance) {
    return instance.outputs.failed != LaneOutputs::Failed::kNever;
  });
  if (failed == instances_.end()) return {};
  const auto lane = static_cast<uint32_t>(failed - instances_.begin());
  std::vector<Beat> suspects(in_flight_.begin(), in_flight_.end());
  if (offered != nullptr && (offered->refused || suspects.empty() ||
                             failed->outputs.failed == LaneOutputs::Failed::kOnNewInputs))
    suspects.push_back(*offered);
  const auto idle = [lane](const Beat& beat) {
    return (beat.job->check.checked_lanes() & lane_bit(beat.first_thread + lane)) == 0;
  };
  if (!std::ranges::all_of(suspects, idle)) std::erase_if(suspects, idle);

  Failure failure{lane, std::nullopt, "assertion failure",
                  fmt::format("{} says \"{}\"", name_of(lane), failed->lane->take_failure())};
  if (!suspects.empty()) failure.beat = suspects.front();
  if (suspects.size() > 1) {
    const Beat& newest = suspects.back();
    failure.detail += fmt::format(
        "; this thread is the oldest of {} in that instance, and the newest is warp {}, lane {}, "
        "pc {}",
        suspects.size(), newest.job->warp.slot, newest.first_thread + lane, newest.job->pc);
  }
  return failure;
}

std::optional<LaneArray::Failure> LaneArray::check_taking(Cycle cycle, const Beat& offered) const {
  for (uint32_t lane = 0; lane < instances_.size(); ++lane) {
    const LaneOutputs& out = instances_[lane].outputs;
    const auto broke = [&](const std::string& rule) {
      return Failure{lane, offered, kProtocolError, rule};
    };
    if (!out.supported) return broke("supported_o is low, but was high for the same control_i");
    if (out.ready != instances_[0].outputs.ready)
      return broke("ready_o differs from that of the group's first lane");
    if (!out.ready && offered.refused && cycle - offered.cycle >= kMostWaitCycles)
      return broke(fmt::format("no ready_o within {} cycles of valid_i", kMostWaitCycles));
  }
  return {};
}

std::optional<LaneArray::Failure> LaneArray::check_answers(Cycle cycle) const {
  for (uint32_t lane = 0; lane < instances_.size(); ++lane) {
    const LaneOutputs& out = instances_[lane].outputs;
    if (in_flight_.empty()) {
      if (!out.valid) continue;
      return Failure{
          lane, std::nullopt, kProtocolError,
          fmt::format("valid_o is high, with tag {}, and nothing is in flight", out.tag)};
    }
    const Beat& oldest = in_flight_.front();
    const auto broke = [&](const std::string& rule) {
      return Failure{lane, oldest, kProtocolError, rule};
    };
    if (out.valid != instances_[0].outputs.valid)
      return broke("valid_o differs from that of the group's first lane");
    if (out.valid && out.tag != oldest.tag)
      return broke(fmt::format("tag_o is {} where {} is due", out.tag, oldest.tag));
    if (!out.valid && cycle - oldest.cycle >= kMostWaitCycles) {
      return broke(fmt::format(
          "no valid_o within {} cycles of valid_i; a lane that cannot keep up must lower ready_o",
          kMostWaitCycles));
    }
  }
  return {};
}

LaneMask LaneArray::compare(const Beat& beat) {
  LockStep& check = beat.job->check;
  LaneMask mismatches = 0;
  for (uint32_t lane = 0; lane < instances_.size(); ++lane) {
    const uint32_t thread = beat.first_thread + lane;
    if ((check.checked_lanes() & lane_bit(thread)) == 0) continue;
    Instance& instance = instances_[lane];
    instance.checked = true;
    instance.expected = check.expected(thread);
    instance.wrong = !check.take(thread, instance.outputs);
    if (instance.wrong) mismatches |= lane_bit(lane);
  }
  return mismatches;
}

void LaneArray::reset(Cycle cycle) {
  for (const Instance& instance : instances_) {
    rtl::reset(*instance.lane, cycle);
    instance.lane->take_failure();
  }
  in_flight_.clear();
  just_out_ = false;
  last_due_ = 0;
}

std::vector<SignalDeclaration> LaneArray::signals(Lane& lane) {
  std::vector<SignalDeclaration> all;
  for (const auto& [scope, name, bits] : lane.signals()) all.push_back({scope, name, bits});
  all.insert(all.end(), {{event::RtlClocked::kCheckScope, "checked", 1},
                         {event::RtlClocked::kCheckScope, "expected", 64},
                         {event::RtlClocked::kCheckScope, "expected_flag", 1},
                         {event::RtlClocked::kCheckScope, "mismatch", 1}});
  return all;
}

void LaneArray::sample(std::vector<uint64_t>& values) const {
  for (const Instance& instance : instances_) {
    instance.lane->sample(values);
    values.insert(values.end(), {uint64_t{instance.checked}, instance.expected.result,
                                 uint64_t{instance.expected.flag}, uint64_t{instance.wrong}});
  }
}

}  // namespace warpsim::rtl
