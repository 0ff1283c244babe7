#include "config/new_instructions.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "config/part_slots.h"
#include "support/error.h"
#include "support/text.h"

namespace warpsim {
namespace {

/// An Operation names one in a byte.
constexpr size_t kMostNewInstructions = 256;
constexpr uint32_t kMostNewPasses = 255;
constexpr uint32_t kLongestNewLatency = 10000;

class ParametersAlone final : public Part {
 public:
  explicit ParametersAlone(const LoadedPart& part) : part_(part) {}

  [[nodiscard]] uint32_t parameter(std::string_view name) const override {
    const auto declared = part_.exported.parameters;
    const auto found = std::ranges::find(declared, name, &PartParameter::name);
    if (found == declared.end())
      throw InputError(fmt::format("it has no {:?} in a public kParameters", name));
    return part_.values[static_cast<size_t>(found - declared.begin())];
  }
  Counter counter(std::string_view /*name*/) override {
    throw InputError("instructions have no counters, but their unit may");
  }
  Signal signal(std::string_view /*name*/) override {
    throw InputError("instructions have no signals, but their unit may");
  }

 private:
  const LoadedPart& part_;
};

std::vector<NewInstruction> ask_for_definitions(const LoadedPart& part) {
  using Make = NewInstructions* (*)(const NewInstructions::Setup&);
  ParametersAlone parameters(part);
  try {
    const std::unique_ptr<NewInstructions> made(
        reinterpret_cast<Make>(part.exported.make)({parameters}));
    return made->definitions();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("threw: {}", error.what()));
  } catch (...) {
    throw InputError("threw");
  }
}

bool is_ptx_spelling(std::string_view spelling) {
  const auto is_word = [](std::string_view word) {
    return !word.empty() && word[0] >= 'a' && word[0] <= 'z' &&
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  };
  return !spelling.empty() && !spelling.ends_with('.') &&
         std::ranges::all_of(split(spelling, '.'), is_word);
}

void check_definition(const NewInstruction& defined) {
  const auto require = [&defined](bool holds, std::string_view fault) {
    if (!holds) throw InputError(fmt::format("defines {:?} {}", defined.spelling, fault));
  };
  require(is_ptx_spelling(defined.spelling), "whose spelling is not lower-case words between dots");
  require(defined.meaning != nullptr, "without a meaning");
  const auto is_type = [](NewInstruction::Type type) { return type <= NewInstruction::Type::kF64; };
  require(is_type(defined.result) && std::ranges::all_of(defined.sources, is_type),
          "with a type that does not exist");
  require(defined.unit <= NewInstruction::Unit::kCustom, "with a unit that does not exist");
  uint32_t words = 0;
  for (const NewInstruction::Type type : defined.sources) words += words_in(type);
  require(words <= kMostNewSourceWords,
          fmt::format("with more than {} words of sources", kMostNewSourceWords));
  require(defined.passes >= 1 && defined.passes <= kMostNewPasses,
          fmt::format("with {} passes, not 1 to {}", defined.passes, kMostNewPasses));
  require(
      defined.latency_cycles >= 1 && defined.latency_cycles <= kLongestNewLatency,
      fmt::format("with a latency of {}, not 1 to {}", defined.latency_cycles, kLongestNewLatency));
}

}  // namespace

bool has_new_instructions(const GpuConfig& config) {
  return part_in(config, kNewInstructionsKey) != nullptr;
}

std::vector<NewInstruction> new_instructions_of(const GpuConfig& config) {
  const LoadedPart* part = part_in(config, kNewInstructionsKey);
  if (part == nullptr) return {};
  try {
    std::vector<NewInstruction> all = ask_for_definitions(*part);
    if (all.size() > kMostNewInstructions)
      throw InputError(fmt::format("defines more than {} instructions", kMostNewInstructions));
    std::set<std::string_view> spellings;
    for (const NewInstruction& defined : all) {
      check_definition(defined);
      if (!spellings.insert(defined.spelling).second)
        throw InputError(fmt::format("defines {:?} twice", defined.spelling));
    }
    return all;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {} {}", kNewInstructionsKey, part->file, error.what()));
  }
}

}  // namespace warpsim
