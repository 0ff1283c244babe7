#include "driver/command_queue.h"

#include <algorithm>
#include <utility>

#include "check/copy_check.h"

namespace warpsim {
namespace {

/// No cache has longer lines.
constexpr uint64_t kCodeAlignment = 1024;

CopyTime time_of(const GpuConfig& config, const CopyWork& copy, bool duplex) {
  using enum event::Transfer::Way;
  const HostLinkConfig& host = config.host;
  if (copy.way() == kWithin) {
    return {host.latency_cycles, copy.bytes * (copy.fill ? 1 : 2) * config.gpu.clock_mhz /
                                     config.dram.peak_bytes_per_microsecond()};
  }
  const uint64_t percent = copy.pageable       ? host.pageable_percent
                           : copy.way() == kIn ? host.inbound_percent
                                               : 100;
  const uint64_t per_microsecond = std::max<uint64_t>(
      host.megabytes_per_second * percent * (duplex ? host.duplex_percent : 100) / 10000, 1);
  return {host.latency_cycles, copy.bytes * config.gpu.clock_mhz / per_microsecond};
}

bool is_timed(const Work& work) {
  if (const auto* kernel = std::get_if<KernelWork>(&work)) return kernel->mode == Mode::kTimed;
  const auto* copy = std::get_if<CopyWork>(&work);
  return copy != nullptr && copy->mode == Mode::kTimed;
}

}  // namespace

CommandQueue::CommandQueue(const GpuConfig& config, Workers& workers,
                           std::function<TimedHardware&()> hardware)
    : config_(config),
      hardware_(std::move(hardware)),
      graph_(config.host.switch_cycles),
      admission_(config),
      functional_(config.gpu.sms, workers) {}

CommandPtr CommandQueue::submit(Work work, std::span<const CommandPtr> after, Cycle cycle,
                                uint64_t stream) {
  return graph_.add(std::move(work), after, cycle, stream,
                    checker != nullptr ? checker->host_known : Knowledge{});
}

void CommandQueue::note_host_wait(const DeviceCommand* command) {
  if (checker == nullptr) return;
  checker->host_known.add(command != nullptr ? command->order : checker->all_known);
  if (graph_.pending() == 0 && checker->covers_all(checker->host_known)) checker->log.forget();
}

bool CommandQueue::can_step() const {
  return graph_.next_ready_cycle() != kNever || !admission_.empty() || runs_kernels() ||
         timed_copies_ != 0 || !untimed_copies_.empty();
}

void CommandQueue::step(Cycle limit) {
  polled_ = false;
  // In a step of their own, so that time can wait for a host function.
  if (graph_.next_ready_cycle() <= now_) {
    while (graph_.next_ready_cycle() <= now_) take(graph_.take_ready());
    return;
  }
  while (const CommandPtr command = admission_.take()) {
    command->start = now_;
    if (failed_) {
      admission_.note_end(*command);
      drop(command);
    } else if (auto* kernel = std::get_if<KernelWork>(&command->work)) {
      start_kernel(command, *kernel);
    } else {
      start_copy(command, std::get<CopyWork>(command->work));
    }
  }
  const Cycle copy_end = untimed_copies_.empty() ? kNever : untimed_copies_.begin()->first;
  const Cycle next = std::min(graph_.next_ready_cycle(), copy_end);
  limit = std::max(std::min(limit, next), now_);
  const bool timed = !timed_kernels_.empty() || timed_copies_ != 0;
  if (!functional_.empty()) {
    run_functional(limit);
  } else if (!timed && next != kNever) {
    now_ = limit;
  }
  if (timed) run_timed(std::max(limit, now_));
  while (!untimed_copies_.empty() && untimed_copies_.begin()->first <= now_) {
    const CommandPtr command = untimed_copies_.extract(untimed_copies_.begin()).mapped();
    move_data(*command);
    end_copy(command);
  }
}

void CommandQueue::take(const CommandPtr& command) {
  const auto* host = std::get_if<HostWork>(&command->work);
  const auto* copy = std::get_if<CopyWork>(&command->work);
  command->start = now_;
  if (failed_ && (host == nullptr || !host->despite_fault)) {
    drop(command);
  } else if (host != nullptr) {
    ++host_works_;
    // The function may tell any thread of the host that its time has come.
    note_host_wait(command.get());
    on_host_work(command);
  } else if (copy != nullptr && copy->within_host()) {
    move_data(*command);
    finish(command, now_);
  } else {
    late_ |= is_timed(command->work) && command->ready < simulated_;
    admission_.add(command);
  }
}

void CommandQueue::start_kernel(const CommandPtr& command, KernelWork& kernel) {
  kernel.started = true;
  kernel.on_start(kernel);
  kernel.launch.prepare();
  const LaunchConfig& launch = config_.launch;
  const Cycle overhead =
      Cycle{launch.overhead_cycles} * (kernel.in_graph ? launch.graph_overhead_percent : 100) / 100;
  if (kernel.mode == Mode::kFunctional) {
    functional_.start(command, overhead);
    return;
  }
  if (timed_kernels_.empty()) {
    code_offsets_.clear();
    code_bytes_ = 0;
  } else {
    kernel.result.overlapped = true;
    std::get<KernelWork>(timed_kernels_.front()->work).result.overlapped = true;
  }
  const Program* program = kernel.launch.program;
  const auto [code, is_new] = code_offsets_.try_emplace(program, code_bytes_);
  if (is_new)
    code_bytes_ +=
        round_up(uint64_t{program->length} * config_.compiler.instruction_bytes, kCodeAlignment);
  kernel.launch.code_offset = code->second;
  timed_kernels_.push_back(command);
  hardware_().start_kernel(command, overhead);
}

void CommandQueue::start_copy(const CommandPtr& command, const CopyWork& copy) {
  const CopyTime time = time_of(config_, copy, admission_.duplex());
  if (copy.mode == Mode::kTimed) {
    ++timed_copies_;
    hardware_().start_copy(command, time);
  } else {
    untimed_copies_.emplace(now_ + time.latency_cycles + time.transfer_cycles, command);
  }
}

void CommandQueue::run_functional(Cycle limit) {
  const FunctionalKernels::Turn turn = functional_.run(now_);
  polled_ = turn.polled;
  if (turn.ended) {
    now_ += turn.cycles;
    end_kernel(turn.ended);
  } else if (turn.stuck && is_deadlock(functional_.events())) {
    functional_.stop(Fault::Kind::kDeadlock);
  } else if (turn.lingers) {
    // What they wait for may be still to come, or may have come from the host unseen.
    if (turn.stuck) functional_.note_outside_event();
    if (limit != kNever) now_ = limit;
  }
}

void CommandQueue::run_timed(Cycle limit) {
  TimedHardware& hardware = hardware_();
  const TimedHardware::Slice slice = hardware.run(now_, limit);
  now_ = std::max(now_, slice.reached);
  if (functional_.empty()) simulated_ = now_;
  for (const CommandPtr& command : slice.ended) {
    if (std::holds_alternative<KernelWork>(command->work)) {
      end_kernel(command);
    } else {
      --timed_copies_;
      end_copy(command);
    }
  }
  if (timed_kernels_.empty()) return;
  const auto& oldest = std::get<KernelWork>(timed_kernels_.front()->work);
  const std::optional<Progress> progress = hardware.progress(oldest.launch);
  if (!progress) return;
  polled_ |= progress->activity.polls > std::exchange(polls_, progress->activity.polls);
  if (!oldest.goes_on(*progress)) hardware.interrupt();
}

void CommandQueue::end_kernel(const CommandPtr& command) {
  auto& kernel = std::get<KernelWork>(command->work);
  if (kernel.mode == Mode::kTimed) {
    charge_cycles(*command, kernel.result);
    std::erase(timed_kernels_, command);
  }
  std::optional<Fault>& fault = kernel.result.outcome.fault;
  if (fault && failed_ && fault->kind == Fault::Kind::kInterrupted)
    fault->kind = Fault::Kind::kCancelled;
  if (fault && !std::exchange(failed_, true)) {
    functional_.stop(Fault::Kind::kCancelled);
    if (!timed_kernels_.empty()) hardware_().interrupt();
  }
  admission_.note_end(*command);
  kernel.on_end(kernel);
  finish(command, now_);
}

/// It is charged what nobody has been since it started, and the oldest the time before that.
void CommandQueue::charge_cycles(const DeviceCommand& command, GridResult& result) {
  DeviceCommand& oldest = *timed_kernels_.front();
  const Cycle own_from = std::max(command.start, charged_until_);
  std::get<KernelWork>(oldest.work).result.charged_cycles +=
      own_from - std::max(oldest.start, charged_until_);
  result.charged_cycles += now_ - own_from;
  charged_until_ = now_;
}

void CommandQueue::move_data(DeviceCommand& command) const {
  const auto& copy = std::get<CopyWork>(command.work);
  copy.move();
  if (checker == nullptr || !copy.check) return;
  CopyCheck check(*checker, copy.name, command.stream, command.order);
  copy.check(check);
}

void CommandQueue::end_copy(const CommandPtr& command) {
  const auto& copy = std::get<CopyWork>(command->work);
  if (transfer_observer != nullptr) {
    const uint64_t bytes = copy.bytes * (copy.from && copy.to ? 2 : 1);
    transfer_observer->observe(
        event::Transfer{command->start, now_, bytes, copy.way(), command->stream});
  }
  admission_.note_end(*command);
  note_outside_event();
  finish(command, now_);
}

void CommandQueue::finish_host_work(const CommandPtr& command) {
  --host_works_;
  note_outside_event();
  finish(command, command->start + config_.host.callback_cycles);
}

void CommandQueue::drop(const CommandPtr& command) {
  if (auto* kernel = std::get_if<KernelWork>(&command->work)) kernel->on_end(*kernel);
  finish(command, now_);
}

void CommandQueue::finish(const CommandPtr& command, Cycle cycle) {
  graph_.finish(command, cycle);
  if (graph_.pending() == 0) failed_ = false;
}

void CommandQueue::note_outside_event() {
  functional_.note_outside_event();
  if (!timed_kernels_.empty()) hardware_().note_outside_event();
}

bool CommandQueue::is_deadlock(uint64_t mark) const {
  return graph_.next_ready_cycle() == kNever && timed_copies_ == 0 && untimed_copies_.empty() &&
         host_works_ == 0 && host_is_stuck(mark);
}

}  // namespace warpsim
