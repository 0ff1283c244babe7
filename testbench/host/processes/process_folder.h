#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/processes/lineage.h"
#include "host/run_folder.h"

namespace warpsim {

/// How much of a run some of its processes have taken.
struct RunCounts {
  /// The launches that --fast-forward and --max-launches count, and those in the statistics.
  uint64_t submitted = 0;
  uint64_t logged = 0;
  /// Of --max-cycles, and of the time axis.
  Cycle spent_cycles = 0;
  Cycle cycles = 0;

  RunCounts& operator+=(const RunCounts& more);
};

/// A process keeps this in a mapped file, which costs it nothing and is right however it ends.
struct ProcessState {
  /// Of those before it, as they stood when it first used the GPU.
  RunCounts before;
  RunCounts own;
  /// Its device's time then. A forked child's goes on from its parent's.
  Cycle first_cycle = 0;
  uint64_t unfinished_launches = 0;
  bool runs_kernel = false;
  /// It sends its records to the run's socket, rather than keep them in its folder.
  bool streams = false;
  bool ended_by_warpsim = false;
};

/// What one process that uses the GPU leaves in the run's folder.
class ProcessFolder {
 public:
  /// Its owner holds a lock on it.
  static constexpr const char* kState = "state";
  /// A line for each kernel that it has launched: a digest of the code, a space, and the symbol.
  static constexpr const char* kKernels = "kernels.txt";
  static constexpr const char* kRecords = "records";
  static constexpr const char* kVectors = "vectors";

  /// Makes one for this process, which is not listed yet. Throws InputError.
  ProcessFolder(const RunFolder& run, Lineage lineage);
  /// Has it listed, once it has a state. Throws InputError.
  void announce() const;
  /// In the run's order.
  static std::vector<ProcessFolder> list(const RunFolder& run);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const Lineage& lineage() const { return lineage_; }
  /// The name of its program, without a folder.
  [[nodiscard]] const std::string& command() const { return command_; }
  /// It holds the process's launches.
  [[nodiscard]] RunFolder log() const { return RunFolder(path_); }
  [[nodiscard]] ProcessState state() const;
  /// False once the process has ended, or become another program.
  [[nodiscard]] bool in_use() const;
  /// Nothing if it has ended, or if its number means another process here.
  [[nodiscard]] std::optional<ProcessFacts> owner() const;

 private:
  explicit ProcessFolder(std::filesystem::path path) : path_(std::move(path)) {}
  bool read_identity();

  std::filesystem::path path_;
  Lineage lineage_;
  std::string command_;
};

}  // namespace warpsim
