#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <string>

namespace warpsim::sweep {

/// A descriptor or mapping of a shared file misses what is then written to the run's own copy. A
/// run that gets there must start over, and this time have its copy from the first opening on.
class HeldFiles {
 public:
  void note_opening(const std::string& path, pid_t thread) { openers_[path].insert(thread); }
  void note_writing(const std::string& path, pid_t thread);
  [[nodiscard]] bool wants_early_copy(const std::string& path) const;

  [[nodiscard]] bool must_start_over() const { return must_start_over_; }
  void start_over();

 private:
  std::map<std::string, std::set<pid_t>> openers_;
  /// Files, and folders for all of their files.
  std::set<std::string> early_;
  bool must_start_over_ = false;
};

}  // namespace warpsim::sweep
