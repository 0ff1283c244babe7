#pragma once

#include <filesystem>
#include <memory>

#include "rtl/cosim/first_lane.h"
#include "rtl/cosim/lane.h"

namespace warpsim::rtl {

/// The shared library of one verilated lane. It is never unloaded.
class LaneLibrary {
 public:
  /// Throws InputError if the file is not a lane that this version of warpsim knows.
  explicit LaneLibrary(const std::filesystem::path& file);

  /// A new instance, which has been through reset.
  [[nodiscard]] std::unique_ptr<Lane> make(const LaneSetup& setup = {}) const;

 private:
  MakeLane* make_ = nullptr;
  MakeFirstLane* make_first_ = nullptr;
};

/// Holds rst_ni low over a rising edge.
void reset(Lane& lane, uint64_t cycle);

}  // namespace warpsim::rtl
