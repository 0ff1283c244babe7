#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "execution/fault.h"
#include "probe/counters.h"
#include "warpsim/registers.h"

namespace warpsim {

/// What a command leaves in the registers.
struct CommandResults {
  struct Culprit {
    Dim3 block;
    Dim3 thread;
  };

  registers::FaultKind fault = registers::kNoFault;
  uint64_t fault_address = 0;
  std::optional<Culprit> culprit;
  /// The fault's diagnostic, or else any warnings.
  std::string message;
  Cycle cycles = 0;
  CounterValues counters;
  registers::Range variable;
  uint64_t printed_bytes = 0;
};

/// Thrown while a command is prepared, and caught before it can leave the SystemC process.
class CommandRefused : public std::runtime_error {
 public:
  CommandRefused(registers::FaultKind fault, const std::string& message)
      : runtime_error(message), kind(fault) {}

  registers::FaultKind kind;
};

}  // namespace warpsim
