#include "ip/fault_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/diagnostics.h"
#include "ip/address_space.h"

namespace warpsim {
namespace {

registers::FaultKind public_kind(Fault::Kind kind) {
  switch (kind) {
    case Fault::Kind::kIllegalAddress:
      return registers::kIllegalAddress;
    case Fault::Kind::kMisalignedAddress:
      return registers::kMisalignedAddress;
    case Fault::Kind::kStackOverflow:
      return registers::kStackOverflow;
    case Fault::Kind::kAssertion:
      return registers::kAssertion;
    case Fault::Kind::kTrap:
      return registers::kTrap;
    case Fault::Kind::kIllegalInstruction:
      return registers::kIllegalInstruction;
    case Fault::Kind::kDeadlock:
      return registers::kDeadlock;
    case Fault::Kind::kCycleLimit:
      return registers::kCycleLimit;
    case Fault::Kind::kPolicy:
      return registers::kBadPolicy;
    case Fault::Kind::kCoSimulation:
      return registers::kRtlMismatch;
    case Fault::Kind::kInterrupted:
    case Fault::Kind::kCancelled:
      // Only a bus error or a reset interrupts a kernel, and a reset reports nothing.
      break;
  }
  return registers::kBusError;
}

std::string describe_bad_address(const Fault& fault, const Program& program) {
  if (is_service(program.code[fault.pc].operation.opcode))
    return fmt::format("printf or assert could not read address {:#x}", fault.address);
  std::string access = describe_access(fault, program);
  if (fault.space == Space::kConstant) return access + " of constant memory";
  if (fault.kind == Fault::Kind::kMisalignedAddress) return access;
  return fmt::format("{}; {}", access, kReservedAddresses);
}

/// The command's own wording speaks of allocations, options and the CUDA runtime.
std::string describe_for_driver(const Fault& fault, const Launch& launch) {
  const Program& program = *launch.program;
  const std::string place = describe_place(fault, program) + ": ";
  const bool at_address =
      fault.kind == Fault::Kind::kIllegalAddress || fault.kind == Fault::Kind::kMisalignedAddress;
  if (at_address && (fault.space == Space::kGlobal || fault.space == Space::kConstant))
    return place + describe_bad_address(fault, program);
  if (fault.kind == Fault::Kind::kStackOverflow) {
    return fmt::format("{}stack overflow at {} bytes (the descriptor's stack_bytes gives more)",
                       place, fault.address);
  }
  if (fault.kind == Fault::Kind::kCycleLimit) return place + "stopped at max_cycles";
  return describe_fault(fault, program);
}

}  // namespace

void report_kernel_fault(const Outcome& outcome, const Launch& launch, CommandResults& results) {
  const Fault& fault = *outcome.fault;
  results.fault = public_kind(fault.kind);
  results.fault_address = fault.address;
  if (fault.pc != kNoPc) results.culprit = {fault.block, fault.thread};
  results.message = describe_for_driver(fault, launch);
  if (fault.kind >= Fault::Kind::kDeadlock && fault.kind < Fault::Kind::kCoSimulation)
    results.message += describe_stuck_lanes(outcome.stuck, *launch.program);
}

void report_bus_error(const BusMaster::Error& error, const std::string& activity,
                      CommandResults& results) {
  results.fault = registers::kBusError;
  results.fault_address = error.address;
  results.culprit.reset();
  results.message = fmt::format(
      "{}: memory answered {} to a {} of {} bytes at address {:#x}", activity, error.response,
      error.command == tlm::TLM_WRITE_COMMAND ? "write" : "read", error.bytes, error.address);
}

std::string warn_of_newer_features(const Program& program, const std::string& chip) {
  std::vector<std::string> lines;
  lines.reserve(program.newer_features.size());
  for (const std::string& feature : program.newer_features) {
    lines.push_back(fmt::format("kernel {} uses {}, which {} lacks; it runs at a guessed cost",
                                short_kernel_name(program.name), feature, chip));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace warpsim
