#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim {

using CounterValues = std::map<std::string, uint64_t, std::less<>>;

/// The event counts of a model. Each is a plain integer in its module, registered here once.
/// Instances of a module share a name and are summed. Nothing in the model reads them back.
class Counters {
 public:
  struct Counter {
    std::string_view unit;
    std::string_view meaning;
    std::vector<uint64_t*> instances;
  };

  /// `unit` and `meaning` must be literals.
  void add(const std::string& name, uint64_t& value, std::string_view unit,
           std::string_view meaning);
  void reset();
  [[nodiscard]] CounterValues totals() const;
  [[nodiscard]] const std::map<std::string, Counter>& all() const { return counters_; }

 private:
  std::map<std::string, Counter> counters_;
};

}  // namespace warpsim
