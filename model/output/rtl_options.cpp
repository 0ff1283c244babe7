#include "output/rtl_options.h"

#include <fmt/format.h>

#include "output/trace_options.h"
#include "rtl/builder/lane_source.h"
#include "rtl/cosim/lane_library.h"
#include "rtl/cosim/vector_folder.h"
#include "support/error.h"

namespace warpsim {

rtl::Settings RtlOptions::settings(const GpuConfig& config, const std::filesystem::path& prefix,
                                   bool quiet) const {
  if (!enabled && (lane || count_mismatches || all_nets))
    throw InputError("--rtl-lane, --rtl-count-mismatches and --rtl-all-nets need --rtl");
  if (!enabled && !vectors) {
    if (sms) throw InputError("the SMs of --rtl-sm need --rtl or --rtl-vectors");
    return {};
  }
  rtl::Settings chosen{.count_mismatches = count_mismatches};
  const NumberList list = parse_list("--rtl-sm", sms.value_or("all"), config.gpu.sms - 1);
  for (uint32_t sm = 0; sm < config.gpu.sms; ++sm) {
    if (list.holds(sm)) chosen.sms.push_back(sm);
  }
  if (vectors) {
    if (vectors->empty()) throw InputError("--rtl-vectors needs the name of a folder");
    chosen.vectors = std::filesystem::absolute(*vectors);
    rtl::VectorFolder::check(chosen.vectors);
  }
  if (!enabled) return chosen;
  chosen.library = rtl::LaneSource(lane.value_or("stock"), prefix, all_nets).library(quiet);
  // It refuses now what the program's runtime would refuse at its first call.
  const rtl::LaneLibrary trial(chosen.library);
  if (all_nets && !trial.make()->has_all_nets()) {
    throw InputError(fmt::format(
        "--rtl-all-nets: {} was built without them; give --rtl-lane its folder", chosen.library));
  }
  return chosen;
}

}  // namespace warpsim
