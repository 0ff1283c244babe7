#pragma once

#include <map>

#include "driver/admission.h"
#include "driver/command_graph.h"
#include "driver/functional_kernels.h"
#include "driver/timed_hardware.h"

namespace warpsim {

struct CheckedDevice;

/// Runs commands in simulated time, each as soon as those before it have ended and the chip has
/// room. Nothing happens except in step(), so its caller decides when the device runs.
///
/// A kernel's fault stops the other kernels, and drops all that has not started.
class CommandQueue {
 public:
  /// Is given each HostWork whose time has come. It must see to finish_host_work().
  std::function<void(const CommandPtr&)> on_host_work;
  /// Asked when the kernels can get nowhere and no command is coming that could change that. The
  /// argument changes whenever they got anywhere. True if the host cannot change it either.
  std::function<bool(uint64_t)> host_is_stuck = [](uint64_t /*mark*/) { return true; };
  /// Told of copies, if not null.
  Observer* transfer_observer = nullptr;
  /// Told of the order of commands, and of copies, if not null.
  CheckedDevice* checker = nullptr;

  /// `hardware` is first called when there is timed work. `config` must outlive it.
  CommandQueue(const GpuConfig& config, Workers& workers, std::function<TimedHardware&()> hardware);

  /// `cycle` is the host's time.
  CommandPtr submit(Work work, std::span<const CommandPtr> after, Cycle cycle, uint64_t stream = 0);
  /// The host knows that a command has ended, or with null that all have.
  void note_host_wait(const DeviceCommand* command);
  /// False if only the host can make anything happen.
  [[nodiscard]] bool can_step() const;
  /// Goes on for a moment of the host's time. Timed work stops at `limit`.
  void step(Cycle limit = kNever);
  void finish_host_work(const CommandPtr& command);
  /// The host may have changed what kernels wait for.
  void note_outside_event();
  /// For the hardware, which has found a livelock.
  [[nodiscard]] bool is_deadlock(uint64_t mark) const;

  [[nodiscard]] const CommandGraph& graph() const { return graph_; }
  [[nodiscard]] Cycle now() const { return now_; }
  [[nodiscard]] bool runs_kernels() const {
    return !timed_kernels_.empty() || !functional_.empty();
  }
  /// A kernel went round a loop that may be waiting, in the last step.
  [[nodiscard]] bool polled() const { return polled_; }
  /// Timed work has been submitted for a cycle that was already simulated.
  [[nodiscard]] bool has_run_late() const { return late_; }

 private:
  void take(const CommandPtr& command);
  void start_kernel(const CommandPtr& command, KernelWork& kernel);
  void start_copy(const CommandPtr& command, const CopyWork& copy);
  void run_functional(Cycle limit);
  void run_timed(Cycle limit);
  void end_kernel(const CommandPtr& command);
  void charge_cycles(const DeviceCommand& command, GridResult& result);
  void move_data(DeviceCommand& command) const;
  void end_copy(const CommandPtr& command);
  void drop(const CommandPtr& command);
  void finish(const CommandPtr& command, Cycle cycle);

  const GpuConfig& config_;
  std::function<TimedHardware&()> hardware_;
  CommandGraph graph_;
  Admission admission_;
  FunctionalKernels functional_;
  /// Those that have started, the oldest first.
  std::vector<CommandPtr> timed_kernels_;
  uint32_t timed_copies_ = 0;
  /// By their ends.
  std::multimap<Cycle, CommandPtr> untimed_copies_;
  uint32_t host_works_ = 0;
  /// Where each kernel's code lies, since the chip last had none.
  std::map<const Program*, uint64_t> code_offsets_;
  uint64_t code_bytes_ = 0;

  Cycle now_ = 0;
  /// The part of it that functional mode has not guessed.
  Cycle simulated_ = 0;
  Cycle charged_until_ = 0;
  uint64_t polls_ = 0;
  bool polled_ = false;
  bool late_ = false;
  bool failed_ = false;
};

}  // namespace warpsim
