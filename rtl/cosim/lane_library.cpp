#include "rtl/cosim/lane_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "support/error.h"

namespace warpsim::rtl {

LaneLibrary::LaneLibrary(const std::filesystem::path& file) {
  void* library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(fmt::format("cannot load an RTL lane: {}", dlerror()));
  make_ = reinterpret_cast<MakeLane*>(dlsym(library, kMakeLaneSymbol));
  if (make_ == nullptr) {
    throw InputError(
        fmt::format("{} is not an RTL lane built by this version of warpsim", file.string()));
  }
}

std::unique_ptr<Lane> LaneLibrary::make() const {
  std::unique_ptr<Lane> lane(make_());
  reset(*lane);
  return lane;
}

void reset(Lane& lane) {
  lane.clock({.reset = true});
  lane.clock({});
}

}  // namespace warpsim::rtl
