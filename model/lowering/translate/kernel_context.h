#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lowering/translate/translate.h"

namespace warpsim {

/// What the functions of one kernel share while they are translated.
class KernelContext {
 public:
  KernelContext(const ptx::Image& image, const VariableLayout& variables, const GpuConfig& config)
      : image(image), variables(variables), config(config) {}

  /// The function's place among the bodies. A new one joins `functions`, to be translated later.
  uint32_t body_of(const ptx::Symbol& function);
  const std::vector<const ptx::Symbol*>& address_taken();
  /// Shared variables take room as they are first used, so a kernel pays only for its own.
  Operand shared_address(const ptx::Variable& variable);
  uint32_t origin_of(const ptx::Module& module, const ptx::Instruction& instruction);
  Translation finish();

  const ptx::Image& image;
  const VariableLayout& variables;
  const GpuConfig& config;
  std::vector<const ptx::Symbol*> functions;
  Translation result;

 private:
  std::optional<std::vector<const ptx::Symbol*>> address_taken_;
  std::map<const ptx::Variable*, uint32_t> shared_offsets_;
  uint32_t dynamic_alignment_ = 1;
  std::map<std::string, uint32_t> origins_;
};

}  // namespace warpsim
