#include "config/part_library.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "config/toml_file.h"
#include "support/error.h"

namespace warpsim {
namespace {

constexpr size_t kLongestPartName = 40;
/// Part::Signal marks its changes in one word.
constexpr size_t kMostPartSignals = 64;

/// Names go unquoted into TOML, CSV and wave files.
void check_part_name(std::string_view name, std::set<std::string_view>& taken) {
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_plain = [&](char c) { return is_letter(c) || c == '_' || (c >= '0' && c <= '9'); };
  if (name.empty() || name.size() > kLongestPartName || !is_letter(name[0]) ||
      !std::ranges::all_of(name, is_plain)) {
    throw InputError(fmt::format(
        "declares the name {:?}; a name is up to {} of a-z, 0-9 and _, and starts with a letter",
        name, kLongestPartName));
  }
  if (!taken.insert(name).second) throw InputError(fmt::format("declares {} twice", name));
}

/// It becomes a comment in stored configurations.
bool fits_a_comment(std::string_view text) {
  try {
    parse_toml(fmt::format("# {}", text), "");
  } catch (const InputError&) {
    return false;
  }
  return text.find('\n') == std::string_view::npos;
}

void check_declarations(const PartExport& part) {
  // Parameters and counters are both columns of a sweep.
  std::set<std::string_view> columns;
  for (const auto& [name, default_value, low, high, meaning] : part.parameters) {
    check_part_name(name, columns);
    if (default_value < low || default_value > high) {
      throw InputError(fmt::format("gives {} the default {}, outside its range from {} to {}", name,
                                   default_value, low, high));
    }
    if (!fits_a_comment(meaning))
      throw InputError(fmt::format("gives {} a meaning that is not one line of UTF-8", name));
  }
  for (const PartCounter& counter : part.counters) check_part_name(counter.name, columns);
  if (part.signals.size() > kMostPartSignals)
    throw InputError(fmt::format("declares more than {} signals", kMostPartSignals));
  std::set<std::string_view> signals;
  for (const auto& [name, bits] : part.signals) {
    check_part_name(name, signals);
    if (bits < 1 || bits > 64)
      throw InputError(fmt::format("gives the signal {} {} bits, not 1 to 64", name, bits));
  }
}

std::pair<std::string_view, PartExport> find_export(void* library, const PartSlot& slot) {
  std::vector<std::string> wanted;
  for (const std::string_view kind : slot.kinds) {
    wanted.push_back(fmt::format("WARPSIM_EXPORT_PART({}, ...)", kind));
    void* entry = dlsym(library, fmt::format("warpsim_part_{}", kind).c_str());
    if (entry == nullptr) continue;
    const PartExport* part = reinterpret_cast<const PartExport* (*)()>(entry)();
    if (part->version != kPartVersion) {
      throw InputError(fmt::format(
          "was built for version {} of warpsim's parts, and this is version {}; build it again",
          part->version, kPartVersion));
    }
    check_declarations(*part);
    return {kind, *part};
  }
  if (slot.key == "sm.scheduler") {
    if (void* make = dlsym(library, "warpsim_make_policy_1"))
      return {kPlainPolicyKind, {.make = reinterpret_cast<void (*)()>(make)}};
    wanted.insert(wanted.begin(), "WARPSIM_EXPORT_POLICY");
  }
  throw InputError(fmt::format("has no {}", fmt::join(wanted, " or ")));
}

/// One that would never be asked is a mistake.
void check_parts_have_work(const GpuConfig& config) {
  const SmConfig& sm = config.sm;
  if (names_library(sm.scheduler_module) && names_library(sm.scheduler))
    throw InputError("sm.scheduler_module overrules the policy, so sm.scheduler must be built in");
  if (names_library(sm.integer_unit) && sm.integer_lanes == 0)
    throw InputError("sm.integer_unit names a module, but sm.integer_lanes is 0");
  if (names_library(sm.custom_unit) && !names_library(sm.instructions))
    throw InputError("sm.custom_unit names a module, but sm.instructions defines none for it");
}

}  // namespace

LoadedPart load_part(const PartSlot& slot, const std::string& path) {
  // A bare file name would be looked for in the system's folders.
  const std::filesystem::path file = std::filesystem::absolute(path);
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(fmt::format("{}: cannot load {}", slot.key, dlerror()));
  try {
    const auto [kind, exported] = find_export(library, slot);
    LoadedPart part{&slot, file.filename(), kind, exported};
    for (const PartParameter& parameter : exported.parameters)
      part.values.push_back(parameter.default_value);
    return part;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {} {}", slot.key, path, error.what()));
  }
}

void load_parts(GpuConfig& config) {
  config.parts.clear();
  for (const PartSlot& slot : part_slots()) {
    const std::string& value = slot.value_in(config);
    if (names_library(value)) {
      config.parts.push_back(load_part(slot, value));
    } else if (std::ranges::count(slot.built_in, value) == 0) {
      throw InputError(
          fmt::format("{} must be one of {}, not \"{}\"; the path of a library ends in .so",
                      slot.key, fmt::join(slot.built_in, ", "), value));
    }
  }
  check_parts_have_work(config);
}

}  // namespace warpsim
