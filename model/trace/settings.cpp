#include "trace/settings.h"

#include <nlohmann/json.hpp>

namespace warpsim {

void to_json(nlohmann::ordered_json& json, const TraceSettings& settings) {
  json = {{"wave", settings.wave},
          {"text", settings.text},
          {"timeline", settings.timeline},
          {"report", settings.report},
          {"sms", settings.sms.ranges},
          {"launches", settings.launches.ranges},
          {"from", settings.from},
          {"to", settings.to},
          {"groups", settings.groups},
          {"filtered", settings.filtered},
          {"default_sm", settings.default_sm},
          {"addresses", settings.addresses},
          {"followed", settings.followed}};
}

void from_json(const nlohmann::ordered_json& json, TraceSettings& settings) {
  settings = {
      json["wave"], json["text"],   json["timeline"], json["report"],    {}, {}, json["from"],
      json["to"],   json["groups"], json["filtered"], json["default_sm"]};
  settings.addresses = json["addresses"];
  json["followed"].get_to(settings.followed);
  json["sms"].get_to(settings.sms.ranges);
  json["launches"].get_to(settings.launches.ranges);
}

}  // namespace warpsim
