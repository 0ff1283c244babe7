#pragma once

#include <deque>
#include <fstream>
#include <map>
#include <optional>

#include "host/joining/record_joiner.h"
#include "host/processes/process_folder.h"

namespace warpsim {

/// Puts what the processes of a run have left in order, on one time axis.
class ProcessJoiner {
 public:
  /// `settings` must outlive it. `traces` may be null.
  ProcessJoiner(RunFolder folder, const RunSettings& settings, RecordSink* traces);

  /// For a process that sends its records as it goes, since all before it have ended. Takes theirs,
  /// and returns where its own go. Null if the run has no folder of that name.
  RecordSink* admit(const std::string& name);
  /// For when all have ended. Takes the others' records, writes the run's log and vectors, and
  /// warns of what is missing. Throws InputError.
  void finish();

 private:
  struct Member {
    ProcessFolder folder;
    ProcessState state;
    /// Of all before it.
    RunCounts start;
    /// The run's for each of its own.
    std::map<std::string, std::string> symbols{};

    [[nodiscard]] Cycle cycle_shift() const { return start.cycles - state.first_cycle; }
  };

  void add(const ProcessFolder& folder, bool streams);
  /// Takes the counts and kernels of the last, which has ended.
  void settle();
  void name_kernels(Member& member);
  void write_log() const;
  static void copy_launches(const Member& member, const std::string& label, std::ofstream& log);
  void append_vectors(const Member& member) const;
  void warn_of_miscount() const;

  RunFolder folder_;
  const RunSettings& settings_;
  std::optional<RecordJoiner> records_;
  std::deque<Member> members_;
  std::set<std::filesystem::path> joined_;
  RunCounts total_;
  /// The run's symbol for each line of a ProcessFolder::kKernels, and all of those.
  std::map<std::string, std::string> symbols_by_kernel_;
  std::set<std::string> symbols_;
};

}  // namespace warpsim
