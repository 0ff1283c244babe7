#include "config/new_instructions.h"

#include <fmt/format.h>

#include "compiler/translate/handlers.h"
#include "support/error.h"

namespace warpsim {
namespace {

Type ptx_type_of(NewInstruction::Type type) {
  constexpr std::array kTypesInOrder{Type::kU32, Type::kF32, Type::kU64, Type::kF64};
  return kTypesInOrder.at(static_cast<size_t>(type));
}

void translate_new(Translator& translator, const Mnemonic& /*mnemonic*/) {
  const std::vector<NewInstruction>& all = translator.kernel().result.program.new_instructions;
  const auto defined =
      std::ranges::find(all, translator.instruction().mnemonic(), &NewInstruction::spelling);
  if (defined == all.end()) throw UndefinedOperation{};
  translator.suffixes() = {};
  translator.expect_operands(defined->sources.size() + 1);
  std::vector<Operand> sources;
  for (size_t i = 0; i < defined->sources.size(); ++i) {
    const Value value = translator.read(i + 1, ptx_type_of(defined->sources[i]));
    sources.push_back(value.low);
    if (words_in(defined->sources[i]) == 2) sources.push_back(value.high);
  }
  const Operation operation = Operation{Opcode::kNew}.with_variant(defined - all.begin());
  const Type result = ptx_type_of(defined->result);
  translator.write(0, translator.builder().compute(operation, sources, result), result);
}

}  // namespace

const Mnemonic kNewMnemonic{"", translate_new};

std::vector<NewInstruction> new_instructions_for(const GpuConfig& config) {
  std::vector<NewInstruction> all = new_instructions_of(config);
  for (const NewInstruction& defined : all) {
    const std::string first_word = defined.spelling.substr(0, defined.spelling.find('.'));
    if (find_mnemonic(first_word) != nullptr) {
      throw InputError(fmt::format("{} defines {}, but {} is an instruction of PTX",
                                   kNewInstructionsKey, defined.spelling, first_word));
    }
  }
  return all;
}

}  // namespace warpsim
