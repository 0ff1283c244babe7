#pragma once

#include <optional>
#include <string_view>

#include "compiler/translate/operand_translator.h"
#include "compiler/translate/suffixes.h"

namespace warpsim {

/// Walks one function, and hands each instruction to its handler of handlers.h.
class Translator {
 public:
  Translator(KernelContext& kernel, const ptx::Symbol& symbol);
  Body run();

  KernelContext& kernel() { return kernel_; }
  Builder& builder() { return builder_; }
  Suffixes& suffixes() { return suffixes_; }
  Frame& frame() { return frame_; }
  OperandTranslator& operands() { return operands_; }
  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] const ptx::Symbol& symbol() const { return cursor_.symbol(); }
  [[nodiscard]] const ptx::Instruction& instruction() const { return cursor_.instruction(); }

  /// Fails unless the instruction has from `least` to `most` operands.
  void expect_operands(size_t least, size_t most) const;
  void expect_operands(size_t count) const { expect_operands(count, count); }
  [[nodiscard]] const ptx::Operand& operand(size_t index) const {
    return instruction().operands[index];
  }

  // What nearly every handler needs of operands() and the cursor.
  Value read(const ptx::Operand& operand, Type type) { return operands_.read(operand, type); }
  Value read(size_t index, Type type) { return read(operand(index), type); }
  Operand read_word(size_t index, Type type = Type::kU32) { return read(index, type).low; }
  void write(const ptx::Operand& operand, Value value, Type type) {
    operands_.write(operand, value, type);
  }
  void write(size_t index, Value value, Type type) { write(operand(index), value, type); }
  void write_word(const ptx::Operand& operand, Operand word, Type type = Type::kU32) {
    write(operand, builder_.word(word), type);
  }
  [[noreturn]] void fail(std::string_view message) const { cursor_.fail(message); }
  [[noreturn]] void refuse(std::string_view what) const { cursor_.refuse(what); }

  /// How many last operands are a cache policy: 1 or 0. Like every hint, that is ignored.
  size_t take_cache_hint();
  /// Fails unless the operand is one.
  uint32_t number(size_t index);

  /// The register that holds PTX's carry flag.
  uint32_t carry_flag();
  const ptx::Label& label_named(std::string_view name, uint32_t scope);
  const ptx::Label& label_operand(size_t index) {
    return label_named(operand(index).name, instruction().scope);
  }
  [[nodiscard]] uint32_t builder_label(const ptx::Label& label) const;
  /// Loads or stores a register or number that stands for the parameter `formal`.
  void move_through_frame(Opcode opcode, const ptx::Operand& operand, const ptx::Variable& formal,
                          Address address);
  /// Loads the function's .reg parameters, or stores its .reg results.
  void move_register_parameters(Opcode opcode);

 private:
  void lay_out_calls();
  void number_labels();
  void go_to(size_t position);
  void translate_instruction();

  KernelContext& kernel_;
  Cursor cursor_;
  Builder builder_;
  Names names_;
  Frame frame_;
  OperandTranslator operands_;
  Suffixes suffixes_;
  std::optional<uint32_t> carry_flag_;
};

}  // namespace warpsim
