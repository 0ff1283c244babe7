#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>

#include "support/units.h"

namespace warpsim::report_data {

/// The time that some launches took together: a cycle counts once, however many ran in it.
/// Their charged_cycles would not do for rates: of two that start together, the first to end is
/// charged all that they shared.
class BusyTime {
 public:
  /// Takes the statistics of a timed launch.
  void add(const nlohmann::ordered_json& launch);
  [[nodiscard]] Cycle cycles() const { return all_.cycles; }
  /// Those in which none was past its overhead.
  [[nodiscard]] Cycle overhead_cycles() const { return all_.cycles - running_.cycles; }

 private:
  struct Cover {
    Cycle cycles = 0;
    /// Ends by start. No two touch.
    std::map<Cycle, Cycle> spans;

    void merge(Cycle from, Cycle to);
  };

  Cover all_;
  Cover running_;
};

}  // namespace warpsim::report_data
