#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compiler/translate/variables.h"
#include "config/gpu_config.h"
#include "isa/program.h"
#include "warpsim/registers.h"

namespace warpsim {

/// A descriptor's PTX, with its variables laid out from an address. The layout depends on those
/// two alone. All here throws InputError, UnsupportedError or CommandRefused.
class LoadedModule {
 public:
  /// Of every variable.
  static constexpr uint64_t kAlignment = 256;

  LoadedModule(std::string text, uint64_t variables_address, const GpuConfig& config);

  [[nodiscard]] bool is(const std::string& text, uint64_t variables_address) const {
    return variables_address == address_ && text == text_;
  }
  /// What the variables start as, from the address on. Its size is a multiple of kAlignment.
  std::vector<uint8_t>& initial_values() { return initial_values_; }
  [[nodiscard]] registers::Range constant_bank() const {
    return {layout_.constant_base, layout_.constant_bytes};
  }
  [[nodiscard]] registers::Range find_variable(const std::string& name) const;
  /// Lowers it on first use, and then gives it to `on_lowered`.
  const Program& kernel(const std::string& name, const std::function<void(Program&)>& on_lowered);

 private:
  void place();

  const GpuConfig& config_;
  std::string text_;
  uint64_t address_;
  ptx::Image image_;
  VariableLayout layout_;
  std::vector<uint8_t> initial_values_;
  std::map<const ptx::Symbol*, Program> programs_;
};

}  // namespace warpsim
