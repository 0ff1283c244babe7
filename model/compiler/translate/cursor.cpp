#include "compiler/translate/cursor.h"

#include <fmt/format.h>

#include "support/error.h"

namespace warpsim {

Cursor::Cursor(KernelContext& kernel, const ptx::Symbol& symbol)
    : kernel_(kernel), symbol_(symbol), closing_return_{{}, "ret", {}, {}, 0, symbol.function->line,
                                                        {}, {}} {}

void Cursor::go_to(size_t position) {
  const std::vector<ptx::Instruction>& instructions = symbol_.function->instructions;
  instruction_ = position < instructions.size() ? &instructions[position] : &closing_return_;
}

void Cursor::fail(std::string_view message) const {
  throw InputError(where() + std::string(message));
}

void Cursor::fail_undefined(std::string_view name) const {
  if (kernel_.image.declaration(*symbol_.module, name) != nullptr)
    refuse(fmt::format("the address of {}, which is not in the program's PTX,", name));
  fail(fmt::format("'{}' is not defined", name));
}

void Cursor::refuse(std::string_view what) const { throw UnsupportedError(refusal(what)); }

void Cursor::refuse_instruction() const { refuse("the instruction " + instruction_->mnemonic()); }

std::string Cursor::refusal(std::string_view what) const {
  std::string message = fmt::format("{}{} is not supported", where(), what);
  if (instruction_->source.line != 0) {
    const uint32_t origin = kernel_.origin_of(*symbol_.module, *instruction_);
    message += fmt::format(" (from {})", kernel_.result.program.origins[origin]);
  }
  return message;
}

std::string Cursor::where() const {
  return fmt::format("{}:{}: ", symbol_.module->origin, instruction_->line);
}

}  // namespace warpsim
