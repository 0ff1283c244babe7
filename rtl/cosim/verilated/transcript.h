#pragma once

#include <string>
#include <vector>

namespace warpsim::rtl {

/// What a verilated design has said. Verilator would print it among the program's output, and end
/// the process at a failure.
struct Transcript {
  std::vector<std::string> printed;
  /// The first. Empty while there is none.
  std::string failure;

  /// Of the design that this thread is evaluating, or null.
  static inline thread_local Transcript* current = nullptr;
};

/// Leaves an evaluation that cannot go on, such as that of a loop which never settles.
struct EvaluationAbandoned {};

}  // namespace warpsim::rtl
