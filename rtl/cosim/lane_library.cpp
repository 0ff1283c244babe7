#include "rtl/cosim/lane_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "support/error.h"

namespace warpsim::rtl {

LaneLibrary::LaneLibrary(const std::filesystem::path& file) {
  void* library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(fmt::format("cannot load an RTL lane: {}", dlerror()));
  make_ = reinterpret_cast<MakeLane*>(dlsym(library, kMakeLaneSymbol));
  make_first_ = reinterpret_cast<MakeFirstLane*>(dlsym(library, kMakeFirstLaneSymbol));
  if (make_ == nullptr && make_first_ == nullptr) {
    throw InputError(
        fmt::format("{} is not an RTL lane built by this version of warpsim", file.string()));
  }
}

std::unique_ptr<Lane> LaneLibrary::make(const LaneSetup& setup) const {
  std::unique_ptr<Lane> lane = make_ != nullptr ? std::unique_ptr<Lane>(make_(setup))
                                                : std::make_unique<AdaptedLane>(make_first_());
  reset(*lane, 0);
  return lane;
}

void reset(Lane& lane, uint64_t cycle) {
  lane.clock({.reset = true, .cycle = cycle});
  lane.clock({.cycle = cycle});
}

}  // namespace warpsim::rtl
