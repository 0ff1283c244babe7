#pragma once

#include <string_view>
#include <vector>

namespace warpsim::cudart {

/// A line of entry_points.txt.
struct DriverVersion {
  /// With its `_v2`, if it has one.
  std::string_view name;
  /// Of its twin for a per-thread default stream. It may be empty.
  std::string_view twin_suffix;
  /// As 11040.
  int since;
};

/// A function's versions are in order.
extern const std::vector<DriverVersion> kDriverVersions;

}  // namespace warpsim::cudart
