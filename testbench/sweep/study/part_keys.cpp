#include "sweep/study/part_keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/part_library.h"
#include "config/part_parameters.h"
#include "support/error.h"
#include "support/text.h"

namespace warpsim::sweep {
namespace {

/// All that the study's points have in a slot.
std::vector<std::string> choices_for(const PartSlot& slot, const Study& study) {
  std::vector<std::string> gpus{study.gpu};
  for (const Axis& axis : study.axes) {
    if (axis.key == slot.key) return axis.values;
    if (axis.key == kGpuKey) gpus = axis.values;
  }
  std::vector<std::string> choices;
  for (const std::string& setting : study.settings) {
    if (key_of(setting) == slot.key)
      choices = {std::string(trimmed(setting.substr(setting.find('=') + 1), " \r\""))};
  }
  if (!choices.empty()) return choices;
  for (const std::string& gpu : gpus) choices.push_back(slot.value_in(load_without_parts(gpu)));
  return choices;
}

std::string meaning_of_part_key(const std::string& key, const Study& study) {
  const PartSlot& slot = *slot_of_parameter(key);
  std::string refusal =
      fmt::format("unknown key '{}': no point has a library for {}", key, slot.key);
  for (const std::string& choice : choices_for(slot, study)) {
    if (!names_library(choice)) continue;
    try {
      GpuConfig config;
      config.parts = {load_part(slot, slot.field(config) = choice)};
      return find_part_parameter(config, key).meaning;
    } catch (const InputError& error) {
      refusal = error.what();
    }
  }
  throw InputError(refusal);
}

bool sets_part_parameter(const std::string& setting) {
  return slot_of_parameter(key_of(setting)) != nullptr;
}

}  // namespace

void resolve_part_keys(Study& study) {
  for (const std::string& setting : study.settings) {
    if (sets_part_parameter(setting)) meaning_of_part_key(key_of(setting), study);
  }
  for (Axis& axis : study.axes) {
    if (slot_of_parameter(axis.key) != nullptr)
      axis.declared_meaning = meaning_of_part_key(axis.key, study);
  }
}

std::vector<std::string> settings_that_apply(const Study& study, const Point& point) {
  std::vector<std::string> settings = settings_of(study, point);
  std::vector<std::string> of_chip = settings;
  if (std::erase_if(of_chip, sets_part_parameter) == 0) return settings;
  const GpuConfig config = load_config(gpu_of(study, point), of_chip, study.relax);
  std::erase_if(settings, [&config](const std::string& setting) {
    return sets_part_parameter(setting) && !has_part_parameter(config, key_of(setting));
  });
  return settings;
}

}  // namespace warpsim::sweep
