#pragma once

#include <list>
#include <span>
#include <string_view>

#include "compiler/translate/frame.h"
#include "compiler/translate/names.h"

namespace warpsim {

/// Reads and writes the operands of PTX instructions, and finds the addresses that they name.
class OperandTranslator {
 public:
  OperandTranslator(KernelContext& kernel, Builder& builder, const Cursor& cursor, Names& names,
                    Frame& frame)
      : kernel_(kernel), builder_(builder), cursor_(cursor), names_(names), frame_(frame) {}

  Value read(const ptx::Operand& operand, Type type);
  /// Extends the value, as its type says, if the register is wider.
  void write(const ptx::Operand& operand, Value value, Type type);
  /// What is in braces, or the components of a vector register; else the operand itself.
  std::span<const ptx::Operand> parts(const ptx::Operand& operand);
  /// The same, but fails unless there are `count`.
  std::span<const ptx::Operand> parts(const ptx::Operand& operand, uint32_t count);
  /// The 64-bit halves of a .b128 register or number.
  std::span<const ptx::Operand> halves(const ptx::Operand& operand);
  /// Frees what parts() and halves() have made.
  void forget_parts() { made_operands_.clear(); }

  /// `space` is the instruction's; the result's is where the data really lies.
  Address address(const ptx::Operand& operand, Space space);
  /// The address as a number, within its own space.
  Value value_of(const Address& address);

  [[nodiscard]] bool is_register(const ptx::Operand& operand);
  /// Of the function, or else of the image. Null if there is none.
  [[nodiscard]] const ptx::Variable* find_variable(std::string_view name) const;
  void check_holds(const Names::Register& reg, std::string_view name, Type type);

 private:
  Value read_symbol(const ptx::Operand& operand);
  Address element_address(const ptx::Operand& element);
  Address offset_by(Address address, uint64_t bytes);
  std::span<const ptx::Operand> components(const ptx::Operand& vector, uint32_t count);

  KernelContext& kernel_;
  Builder& builder_;
  const Cursor& cursor_;
  Names& names_;
  Frame& frame_;
  std::list<std::vector<ptx::Operand>> made_operands_;
};

}  // namespace warpsim
