#include "compiler/translate/older_target.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace warpsim {
namespace {

/// NVIDIA's headers use these on newer targets, and do the same work in plain code for compute_75.
/// They have no such stand-in for tensor cores, clusters or 128-bit atomics.
bool has_stand_in(const ptx::Instruction& instruction) {
  static constexpr auto kParts = std::to_array<std::string_view>(
      {"cp", "mbarrier", "elect", "createpolicy", "L2::cache_hint", "e4m3x2", "e5m2x2"});
  const auto has = [&](std::string_view part) {
    const std::vector<std::string>& suffixes = instruction.suffixes;
    return instruction.opcode == part ||
           std::find(suffixes.begin(), suffixes.end(), part) != suffixes.end();
  };
  return std::any_of(kParts.begin(), kParts.end(), has) && !has("tensor");
}

/// Assembly that the user wrote stays as it is for any target.
bool may_be_from_a_library(const ptx::Module& module, const ptx::Instruction& instruction) {
  const auto file = module.source_files.find(instruction.source.file);
  return file == module.source_files.end() || file->second.find("/include/") != std::string::npos;
}

}  // namespace

std::string older_target_hint(const ptx::Module& module, const ptx::Instruction& instruction) {
  const bool helps = module.embedded && module.architecture > 75 && has_stand_in(instruction) &&
                     may_be_from_a_library(module, instruction);
  return helps ? "; a build with -arch=compute_75 may avoid it" : "";
}

}  // namespace warpsim
