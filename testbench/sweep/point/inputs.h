#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

namespace warpsim::sweep {

/// What a program can learn of a path.
enum class Aspect : uint8_t {
  /// Whether something is there and of what kind; a file's size and permissions; a link's target.
  kPresence,
  /// That, and a file's bytes or a folder's names.
  kContents
};

/// The state of the files now. It reads none twice.
class PresentFiles {
 public:
  /// The nodes of a cluster have system libraries of their own, which cannot be seen from here.
  explicit PresentFiles(bool for_other_machines = false)
      : for_other_machines_(for_other_machines) {}

  bool match(const std::string& path, Aspect aspect, const std::string& state);

 private:
  bool for_other_machines_;
  std::map<std::pair<std::string, Aspect>, std::string> states_;
};

/// All that a run learnt from files, each as it was when the run first looked.
class Inputs {
 public:
  /// `path` is absolute.
  void note(const std::string& path, Aspect aspect);
  /// For what is no input, or one whose changes are noticed otherwise; and for the way to it.
  void pass_over(const std::string& path);
  /// The run read what cannot be looked at again, as a pipe, or nobody saw what it read.
  void mark_unknown() { known_ = false; }

  /// Whether a run would find the same now.
  [[nodiscard]] bool unchanged(PresentFiles& files) const;

  [[nodiscard]] nlohmann::ordered_json to_json() const;
  /// Throws nlohmann::json::exception.
  static Inputs from_json(const nlohmann::ordered_json& json);

 private:
  bool known_ = true;
  std::map<std::pair<std::string, Aspect>, std::string> states_;
  std::set<std::pair<std::string, Aspect>> passed_over_;
};

}  // namespace warpsim::sweep
