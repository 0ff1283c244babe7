#include "output/rtl_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>

#include "output/trace_options.h"
#include "rtl/cosim/co_simulation.h"
#include "support/error.h"

namespace warpsim {
namespace {

/// A lane is a file, or the name of one that was built with warpsim.
std::filesystem::path library_of(const std::string& lane, const std::filesystem::path& folder) {
  if (lane.ends_with(".so")) return std::filesystem::absolute(lane);
  std::set<std::string> built;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
    built.insert(entry.path().stem());
  if (built.contains(lane)) return folder / (lane + ".so");
  if (built.empty()) {
    throw InputError(
        "--rtl needs a warpsim that was built with Verilator: install it (apt-get install "
        "verilator), run `cmake -B build -G Ninja -DWARPSIM_RTL=ON`, and build again");
  }
  throw InputError(
      fmt::format("--rtl-lane: no lane is called '{}'; there are {}. CMake's "
                  "-DWARPSIM_RTL_LANE=FOLDER adds one",
                  lane, fmt::join(built, ", ")));
}

}  // namespace

rtl::Settings RtlOptions::settings(const GpuConfig& config,
                                   const std::filesystem::path& lanes) const {
  if (!enabled) {
    if (sms || lane || count_mismatches)
      throw InputError("--rtl-sm, --rtl-lane and --rtl-count-mismatches need --rtl");
    return {};
  }
  rtl::Settings chosen{library_of(lane.value_or("stock"), lanes), {}, count_mismatches};
  const NumberList list = parse_list("--rtl-sm", sms.value_or("all"), config.gpu.sms - 1);
  for (uint32_t sm = 0; sm < config.gpu.sms; ++sm) {
    if (list.holds(sm)) chosen.sms.push_back(sm);
  }
  // It refuses now what the program's runtime would refuse at its first call.
  const rtl::CoSimulation trial(chosen, config);
  return chosen;
}

}  // namespace warpsim
