#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/translate/translate.h"

namespace warpsim {

/// What the functions of one kernel share while they are translated.
class KernelContext {
 public:
  /// With a line, it is a library's function as that line calls it, and all its code has that
  /// origin. Only code as written has such copies.
  using Function = std::pair<const ptx::Symbol*, std::string>;

  KernelContext(const ptx::Image& image, const VariableLayout& variables, const GpuConfig& config,
                bool as_written)
      : image(image), variables(variables), config(config), as_written(as_written) {}

  /// The function's place among the bodies. A new one joins `functions`, to be translated later.
  uint32_t body_of(const ptx::Symbol& function);
  /// Shared variables take room as they are first used, so a kernel pays only for its own.
  /// Nothing if there is no room.
  std::optional<Operand> shared_address(const ptx::Variable& variable);
  /// For before the origins of its instructions are asked for, in order.
  void start_function(const ptx::Symbol& symbol);
  uint32_t origin_of(const ptx::Module& module, const ptx::Instruction& instruction);
  /// The place among the program's of a variable, or of the part that starts so far into it.
  uint32_t number_of(const ptx::Variable& variable, uint32_t part,
                     const PointedVariable& described);
  Translation finish();

  const ptx::Image& image;
  const VariableLayout& variables;
  const GpuConfig& config;
  const bool as_written;
  std::vector<Function> functions;
  Translation result;
  LimitedCount nodes{kInstructionLimit};
  /// Whether shared addresses hold their block's rank. If the program turns out to use its cluster
  /// and this was not set, it is translated again.
  bool in_cluster = false;
  uint16_t group_multiplies = 0;

 private:
  std::map<Function, uint32_t> bodies_;
  std::map<const ptx::Variable*, uint32_t> shared_offsets_;
  std::map<std::pair<const ptx::Variable*, uint32_t>, uint32_t> numbers_;
  uint32_t dynamic_alignment_ = 1;
  std::unordered_map<std::string, uint32_t> origins_;
  std::string last_source_;
};

}  // namespace warpsim
