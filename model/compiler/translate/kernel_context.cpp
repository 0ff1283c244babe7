#include "compiler/translate/kernel_context.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpsim {

uint32_t KernelContext::body_of(const ptx::Symbol& function) {
  const auto [entry, added] = bodies_.emplace(&function, static_cast<uint32_t>(functions.size()));
  if (added) functions.push_back(&function);
  return entry->second;
}

std::optional<Operand> KernelContext::shared_address(const ptx::Variable& variable) {
  if (variable.elements == 0) {
    dynamic_alignment_ = std::max(dynamic_alignment_, variable.alignment);
    return result.uniforms.intern({Uniform::Kind::kDynamicSharedBase});
  }
  uint32_t& used = result.program.static_shared_bytes;
  const auto [entry, added] =
      shared_offsets_.emplace(&variable, round_up(used, variable.alignment));
  if (added) {
    if (entry->second + variable.bytes() > kWindowBytes) return std::nullopt;
    used = entry->second + low_word(variable.bytes());
  }
  return result.uniforms.literal(entry->second);
}

uint32_t KernelContext::origin_of(const ptx::Module& module, const ptx::Instruction& instruction) {
  auto file = module.source_files.find(instruction.source.file);
  uint32_t line = instruction.source.line;
  // Inside a library's header, the line that called it says more.
  if (file != module.source_files.end() && file->second.find("/include/") != std::string::npos) {
    file = module.source_files.find(instruction.call_site.file);
    line = instruction.call_site.line;
  }
  std::string text = line != 0 && file != module.source_files.end()
                         ? fmt::format("{}:{}", file->second, line)
                         : fmt::format("{}:{}", module.origin, instruction.line);
  const auto [entry, added] = origins_.try_emplace(text, static_cast<uint32_t>(origins_.size()));
  if (added) result.program.origins.push_back(std::move(text));
  return entry->second;
}

Translation KernelContext::finish() {
  result.program.static_shared_bytes =
      round_up(result.program.static_shared_bytes, dynamic_alignment_);
  result.uniforms.settle({Uniform::Kind::kDynamicSharedBase}, result.program.static_shared_bytes);
  return std::move(result);
}

}  // namespace warpsim
