#include "report/analysis/overlap.h"

#include <nlohmann/json.hpp>

namespace warpsim::report_data {

nlohmann::ordered_json describe_overlap(const LaunchLog& log) {
  using Json = nlohmann::ordered_json;
  constexpr size_t kMostLaunches = 256;
  Json launches = Json::array();
  uint64_t number = 0;
  log.for_each([&](const Json& launch) {
    const bool wanted = launch.contains(launches.empty() ? "charged_cycles" : "cycles");
    if (wanted && launches.size() < kMostLaunches) {
      launches.push_back({{"number", number},
                          {"kernel", launch["kernel"]},
                          {"stream", launch["stream"]},
                          {"from", launch["start_cycle"]},
                          {"cycles", launch["cycles"]}});
    }
    ++number;
  });
  return launches;
}

}  // namespace warpsim::report_data
