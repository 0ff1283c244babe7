#pragma once

#include "execution/launch.h"
#include "ip/bus_master.h"
#include "ip/results.h"

// Faults as a platform's driver is told of them.
namespace warpsim {

/// For an outcome that has a fault.
void report_kernel_fault(const Outcome& outcome, const Launch& launch, CommandResults& results);

/// `activity` is what the GPU was doing, as "reading the PTX".
void report_bus_error(const BusMaster::Error& error, const std::string& activity,
                      CommandResults& results);

/// A line for each feature that the kernel uses and the chip lacks.
std::string warn_of_newer_features(const Program& program, const std::string& chip);

}  // namespace warpsim
