#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "hardware/protocol/sm_payloads.h"
#include "rtl/cosim/lock_step.h"

namespace warpsim::rtl {

/// Writes what the SPs are asked and what the C++ lanes answer, for replay/sp_lane_replay.sv. Each
/// SM has a file of its own, since only there is the order the same at every look-ahead.
class VectorFolder {
 public:
  /// Throws InputError if it cannot be made, or if a file of another kind is in the way.
  static void check(const std::filesystem::path& folder);
  /// Makes it, and removes the vectors of an earlier run. Throws as check does.
  static void clear(const std::filesystem::path& folder);
  static bool has_vectors(const std::filesystem::path& folder);

  explicit VectorFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// From now on it writes there. What it holds is dropped.
  void move_to(std::filesystem::path folder) {
    folder_ = std::move(folder);
    lines_by_sm_.clear();
  }
  /// Before the instruction is computed.
  void add(const Execution& execution);
  /// Appends what it holds to the files.
  void flush();
  /// Whether a file could not be written, which has been reported.
  [[nodiscard]] bool failed() const { return failed_; }

 private:
  void append(uint32_t sm, std::string& lines);

  std::filesystem::path folder_;
  std::map<uint32_t, std::string> lines_by_sm_;
  LockStep reference_;
  bool failed_ = false;
};

}  // namespace warpsim::rtl
