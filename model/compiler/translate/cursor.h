#pragma once

#include <string>
#include <string_view>

#include "compiler/translate/kernel_context.h"

namespace warpsim {

/// The instruction of a function that is being translated, and the errors that name it.
class Cursor {
 public:
  Cursor(KernelContext& kernel, const ptx::Symbol& symbol);

  /// The position after the last instruction holds the return that running off the end does.
  void go_to(size_t position);
  [[nodiscard]] const ptx::Symbol& symbol() const { return symbol_; }
  [[nodiscard]] const ptx::Instruction& instruction() const { return *instruction_; }

  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail_undefined(std::string_view name) const;
  /// `what` completes "... is not supported".
  [[noreturn]] void refuse(std::string_view what) const;
  [[noreturn]] void refuse_instruction() const;

 private:
  [[nodiscard]] std::string refusal(std::string_view what) const;
  [[nodiscard]] std::string where() const;

  KernelContext& kernel_;
  const ptx::Symbol& symbol_;
  ptx::Instruction closing_return_;
  const ptx::Instruction* instruction_ = &closing_return_;
};

}  // namespace warpsim
