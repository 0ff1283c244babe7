#pragma once

#include <chrono>
#include <set>

#include "host/processes/process_folder.h"
#include "isa/program.h"
#include "trace/records.h"

namespace warpsim {

/// This process's part in a run, from its first use of the GPU on. It never waits for another
/// process, which might be waiting for it. If one that comes before it is still alive, it keeps its
/// records in its folder, and they find their place when the run ends.
class Turn final : public RecordSink {
 public:
  /// `now` is the device's time. Throws InputError, as do all that write.
  Turn(RunFolder run, const RunSettings& settings, Cycle now);
  ~Turn() override;
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  [[nodiscard]] const RunCounts& before() const { return state_->before; }
  /// The run's, with the cycles on this device's axis.
  [[nodiscard]] TraceSettings own_filters(TraceSettings settings) const;
  /// Where its test vectors go, if the run's go to `folder`.
  [[nodiscard]] std::filesystem::path vector_folder(const std::filesystem::path& folder) const;

  bool take(RecordKind kind, std::string_view record) override;
  void note_kernel(const Program& program);
  void log_launch(const nlohmann::ordered_json& launch);
  /// The first two include before(), and `now` is the device's time.
  void reach(uint64_t submitted, Cycle spent_cycles, Cycle now, uint64_t unfinished,
             bool runs_kernel);
  void note_ended_by_warpsim() { state_->ended_by_warpsim = true; }
  /// Throws InputError soon after warpsim has been killed.
  void watch_run();
  /// For the child, in which it then drops all records, and takes no other call.
  void note_fork();

 private:
  void map_state(const ProcessState& state);
  void look_at_others(const RunSettings& settings);
  void open_records();

  RunFolder run_;
  ProcessFolder folder_;
  ProcessState* state_ = nullptr;
  /// No process before it can still use the GPU, and there has been none.
  bool is_next_ = false;
  bool is_first_ = false;
  int records_ = -1;
  std::set<std::string> symbols_;
  std::chrono::steady_clock::time_point watched_ = std::chrono::steady_clock::now();
};

}  // namespace warpsim
