#include "output/inspection/finding_record.h"

#include <nlohmann/json.hpp>

#include "driver/diagnostics.h"

namespace warpsim {

nlohmann::ordered_json record_of(const CheckFinding& finding) {
  constexpr auto kKinds = std::to_array<std::pair<const char*, const char*>>(
      {{"race", "race"},
       {"uninitialised", "uninitialised read"},
       {"out_of_bounds", "out of bounds"},
       {"use_after_free", "use after free"},
       {"barrier", "misused barrier"},
       {"mask", "misused mask"},
       {"fault", "fault"},
       {"same_value", "note: unordered stores of one value"},
       {"unjudged", "note: order not judged"},
       {"leak", "note: leak"}});
  const auto [kind, title] = kKinds[static_cast<size_t>(finding.kind)];
  nlohmann::ordered_json record{{"kind", kind},
                                {"note", finding.kind >= CheckFinding::Kind::kSameValue},
                                {"title", title},
                                {"message", finding.message},
                                {"object", finding.object},
                                {"count", finding.count},
                                {"sides", nlohmann::ordered_json::array()}};
  for (const CheckFinding::Side& side : finding.sides) {
    nlohmann::ordered_json& told = record["sides"].emplace_back(
        nlohmann::ordered_json{{"action", side.action}, {"stream", side.stream}});
    if (side.program == nullptr) continue;
    told["kernel"] = short_kernel_name(side.program->name);
    told["source"] = side.program->origins[side.program->code[side.pc].origin];
    if (side.program->borrowed_origins[side.program->code[side.pc].origin])
      told["approximate"] = true;
    told["block"] = {side.block.x, side.block.y, side.block.z};
    told["thread"] = {side.thread.x, side.thread.y, side.thread.z};
  }
  if (!finding.history.empty()) record["history"] = finding.history;
  return record;
}

}  // namespace warpsim
