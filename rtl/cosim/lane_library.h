#pragma once

#include <filesystem>
#include <memory>

#include "rtl/cosim/lane.h"

namespace warpsim::rtl {

/// The shared library of one verilated lane. It is never unloaded.
class LaneLibrary {
 public:
  /// Throws InputError if the file is not a lane for this version of warpsim.
  explicit LaneLibrary(const std::filesystem::path& file);

  /// A new instance, which has been through reset.
  [[nodiscard]] std::unique_ptr<Lane> make() const;

 private:
  MakeLane* make_ = nullptr;
};

/// Holds rst_ni low over a rising edge.
void reset(Lane& lane);

}  // namespace warpsim::rtl
