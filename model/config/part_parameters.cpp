#include "config/part_parameters.h"

#include <algorithm>

#include "config/parameter_list.h"
#include "config/part_slots.h"

namespace warpsim {

std::vector<Parameter> parameters_of(LoadedPart& part) {
  ParameterList list;
  list.table(fmt::format("parts.{}", part.slot->key));
  for (size_t i = 0; i < part.values.size(); ++i) {
    const PartParameter& declared = part.exported.parameters[i];
    list.declared_number(std::string(declared.name).c_str(), unit_of_part_parameter(declared.name),
                         part.values[i], {declared.low, declared.high},
                         std::string(declared.meaning).c_str());
  }
  return list.take();
}

Parameter find_part_parameter(GpuConfig& config, std::string_view key) {
  const PartSlot* slot = slot_of_parameter(key);
  const auto part = std::ranges::find(config.parts, slot, &LoadedPart::slot);
  if (part == config.parts.end() || part->values.empty()) {
    throw InputError(fmt::format("unknown key '{}': {} is {}, which declares no parameters", key,
                                 slot->key, slot->value_in(config)));
  }
  return find_parameter(parameters_of(*part), key);
}

bool has_part_parameter(const GpuConfig& config, std::string_view key) {
  return std::ranges::any_of(config.parts, [key](const LoadedPart& part) {
    return std::ranges::any_of(part.exported.parameters, [&](const PartParameter& declared) {
      return part.slot->key_of(declared.name) == key;
    });
  });
}

}  // namespace warpsim
