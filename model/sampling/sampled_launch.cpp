#include "sampling/sampled_launch.h"

#include <cmath>

#include "sampling/rehearsal.h"
#include "sampling/scaling.h"

namespace warpsim::sampling {
namespace {

/// A stretch is measured on a few waves, which may not have settled as those of a large grid do.
constexpr double kStretchMargin = 0.05;
/// Its last blocks are timed on a chip that empties, where in a large grid others would follow.
constexpr double kTailMargin = 0.5;

/// A block is dealt out when one ends that started a wave before it. One that is far longer than
/// most holds up no other, and counts as less.
double measured_share(const Workload& workload, uint64_t measured_blocks, uint64_t wave_blocks) {
  const uint64_t most = 4 * workload.issued.warp_instructions / workload.blocks.size();
  const auto instructions_of = [most](std::span<const BlockWork> blocks) {
    uint64_t sum = 0;
    for (const BlockWork& block : blocks) sum += std::min(block.warp_instructions, most);
    return sum;
  };
  return share_of(
      instructions_of(workload.blocks.last(measured_blocks + wave_blocks).first(measured_blocks)),
      instructions_of(workload.blocks));
}

/// What a stretch adds to a large grid. For a while its blocks can start faster than their stores
/// drain, so it is never less than the work of what all SMs share.
double steady_cycles(const GridResult& result, double measured_share) {
  double cycles = static_cast<double>(result.measured_cycles) / measured_share;
  for (size_t i = 0; i < kResourceCount; ++i) {
    if (serves_all_sms(static_cast<Resource>(i)))
      cycles = std::max(cycles, result.profile.loads[i].mean_cycles);
  }
  return std::min(cycles, running_cycles(result));
}

/// Each stretch counts its stamps from its own start, so what is there must come before the next's.
void put_printed_text_first(KernelLog& log) {
  for (auto next = log.printed.upper_bound({}); next != log.printed.end();) {
    auto text = log.printed.extract(next++);
    text.key() = {};
    log.printed.insert(std::move(text));
  }
}

}  // namespace

SampledLaunch::SampledLaunch(Stage& stage, CommandPtr command, Cycle overhead_cycles,
                             KernelHistories& histories)
    : stage_(stage),
      command_(std::move(command)),
      kernel_(std::get<KernelWork>(command_->work)),
      overhead_cycles_(overhead_cycles),
      histories_(histories),
      stretches_(kernel_.launch, stage.config.gpu.sms) {}

double SampledLaunch::other_cycles() const {
  if (is_cut()) return cycles_ / static_cast<double>(next_);
  const double usual = stage_.cycles / static_cast<double>(std::max<uint64_t>(stage_.launches, 1));
  return std::max(usual / 4, static_cast<double>(overhead_cycles_));
}

void SampledLaunch::cut_if_large(Cycle now) {
  constexpr uint64_t kTrialBlocks = 4;
  Launch start = kernel_.launch;
  start.most_blocks = kTrialBlocks;
  Rehearsal trial(start, stage_, now);
  if (!trial.run(kernel_.goes_on)) {
    if (trial.was_interrupted()) stop(trial.keep(), now);
    return;
  }
  trial.undo();
  stretches_.cut(divide_up(trial.workload().issued.warp_instructions, kTrialBlocks));
}

void SampledLaunch::rehearse(Cycle now) {
  if (next_ == 0 && stretches_.has_waves_to_cut()) cut_if_large(now);
  if (!can_rehearse()) return;
  put_printed_text_first(*kernel_.launch.services);
  Launch stretch = kernel_.launch;
  stretches_.choose(next_++, stretch);
  stretch.max_cycles -= std::min(stretch.max_cycles, static_cast<Cycle>(cycles_));
  Rehearsal rehearsal(stretch, stage_, now);
  const auto goes_on = [&stretch, check = kernel_.goes_on](Progress progress) {
    progress.blocks_ended += stretch.first_block;
    return check(progress);
  };
  signature_.reset();
  if (!rehearsal.run(goes_on)) {
    if (rehearsal.was_interrupted()) return stop(rehearsal.keep(), now);
    histories_.always_timed = true;
    next_ = stretches_.count();
    stretch.most_blocks = kNever;
    start_on_chip(std::move(stretch), now);
    return;
  }
  Workload workload = rehearsal.workload();
  if (stage_.kernels == 0) workload.misses = stage_.chip.misses_of(rehearsal.uses());
  const uint32_t sms = stage_.config.gpu.sms;
  signature_ = is_cut() ? steady_signature(workload, sms) : whole_signature(workload, sms);
  const auto estimate = history().estimate(*signature_, other_cycles());
  if (!estimate || estimate->cycles + static_cast<double>(overhead_cycles_) >
                       static_cast<double>(stretch.max_cycles)) {
    if (is_cut())
      measured_share_ = measured_share(workload, stretch.measured_blocks, stretches_.wave_blocks());
    rehearsal.undo();
    start_on_chip(std::move(stretch), now);
    return;
  }
  rehearsal.keep();
  if (stage_.kernels == 0) stage_.chip.warm(rehearsal.uses());
  add(*estimate->sample, *signature_, estimate->cycles);
  margin_cycles_ += estimate->margin_cycles;
  finish_if_done(now);
}

void SampledLaunch::start_on_chip(Launch stretch, Cycle now) {
  ++stage_.kernels;
  if (stretch.blocks() == stretch.grid.volume()) {
    stage_.chip.start_kernel(on_chip_ = command_, overhead_cycles_);
    return;
  }
  on_chip_ = std::make_shared<DeviceCommand>(DeviceCommand{KernelWork{std::move(stretch)}});
  on_chip_->start = now;
  stage_.chip.start_kernel(on_chip_, overhead_cycles_);
}

void SampledLaunch::take_timed(Cycle now) {
  const CommandPtr timed = std::move(on_chip_);
  const GridResult& result = std::get<KernelWork>(timed->work).result;
  const bool is_typical = signature_ && !result.outcome.fault && !kernel_.result.overlapped;
  if (timed == command_) {
    if (is_typical) history().learn({*signature_, result, running_cycles(result)});
    end_cycle_ = now;
    return;
  }
  Sample sample{signature_.value_or(Signature{}), result, running_cycles(result)};
  if (is_typical) {
    sample.cycles = steady_cycles(result, measured_share_);
    history().learn(sample);
  } else {
    sample.signature.issued = {result.outcome.warp_instructions,
                               result.outcome.thread_instructions};
    sample.signature.blocks = result.counters.at("sm.blocks");
  }
  add(sample, sample.signature, sample.cycles);
  result.outcome.fault ? stop(result.outcome, now) : finish_if_done(now);
}

void SampledLaunch::interrupt(Cycle now) {
  if (can_rehearse()) stop({Fault{Fault::Kind::kInterrupted}, {}}, now);
}

void SampledLaunch::stop(const Outcome& outcome, Cycle now) {
  kernel_.result.outcome.fault = outcome.fault;
  kernel_.result.outcome.stuck = outcome.stuck;
  next_ = stretches_.count();
  // Without an estimate it has no cycles, as in functional mode.
  end_cycle_ = now;
  if (cycles_ != 0) finish_if_done(now);
}

void SampledLaunch::add(const Sample& sample, const Signature& signature, double cycles) {
  add_scaled(kernel_.result, sample, signature, cycles, stage_.config);
  kernel_.result.overhead_cycles = sample.result.overhead_cycles;
  cycles_ += cycles;
  // One long block can outlast many stretches that follow its own.
  const double ramp =
      sample.ramp_cycles() * share_of(signature.longest_warp, sample.signature.longest_warp);
  last_end_cycles_ = std::max(last_end_cycles_, cycles_ + ramp);
}

void SampledLaunch::finish_if_done(Cycle now) {
  if (next_ < stretches_.count()) return;
  if (is_cut())
    margin_cycles_ += kStretchMargin * cycles_ + kTailMargin * (last_end_cycles_ - cycles_);
  GridResult& result = kernel_.result;
  result.estimated = true;
  result.start_cycle = command_->start;
  result.cycles = result.overhead_cycles + static_cast<Cycle>(std::ceil(last_end_cycles_));
  result.margin_cycles = static_cast<Cycle>(margin_cycles_);
  end_cycle_ = std::max(now, result.start_cycle + result.cycles);
}

}  // namespace warpsim::sampling
