#include "compiler/translate/pointers.h"

#include <algorithm>

#include "support/symbols.h"

namespace warpsim {
namespace {

constexpr std::string_view kFramePrefix = "__local_depot";
/// A whole variable, rather than a part that starts where it does.
constexpr uint32_t kWhole = ~0U;

/// Where the array whose address the instruction takes starts in the frame, if it takes one.
std::optional<uint64_t> array_start(const ptx::Instruction& instruction) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const bool takes_one = instruction.opcode == "add" && operands.size() == 3 &&
                         (operands[1].name == "%SP" || operands[1].name == "%SPL") &&
                         operands[2].kind == ptx::Operand::Kind::kInteger;
  return takes_one ? std::optional(operands[2].value) : std::nullopt;
}

}  // namespace

Address as_pointer(KernelContext& kernel, Builder& builder, const ptx::Variable& variable,
                   const Address& place) {
  if (variable.space < ptx::StateSpace::kConstant) return place;
  PointedVariable described{variable_name(variable.name), place.space, 0,
                            low_word(variable.bytes())};
  if (place.space == Space::kShared) {
    described.offset = builder.known(*kernel.shared_address(variable)).value_or(0);
  } else if (place.space == Space::kConstant) {
    described.offset = low_word(kernel.variables.in_own_space(variable));
  } else if (variable.name.starts_with(kFramePrefix)) {
    described.name.clear();
    described.is_frame = true;
  }
  const Operand start = builder.compute(
      {Opcode::kAdd}, {place.base.low, builder.literal(static_cast<uint32_t>(place.offset))});
  const Operand number = builder.literal(kernel.number_of(variable, kWhole, described));
  return {place.space, builder.word(builder.compute({Opcode::kPointer}, {start, number}))};
}

void mark_local_array(Translator& translator) {
  const std::optional<uint64_t> start = array_start(translator.instruction());
  if (!start) return;
  const ptx::Function& function = *translator.symbol().function;
  const auto frame = std::ranges::find_if(function.variables, [](const ptx::Variable& variable) {
    return variable.name.starts_with(kFramePrefix);
  });
  if (frame == function.variables.end() || *start >= frame->bytes()) return;
  uint64_t end = frame->bytes();
  for (const ptx::Instruction& other : function.instructions) {
    if (const uint64_t next = array_start(other).value_or(0); next > *start)
      end = std::min(end, next);
  }

  Builder& builder = translator.builder();
  const uint32_t number = translator.kernel().number_of(
      *frame, low_word(*start), {"", Space::kLocal, 0, low_word(end - *start)});
  const ptx::Variable* result = translator.names().variable(translator.operand(0).name);
  const Type type = result->element_bytes == kWordBytes ? Type::kU32 : Type::kU64;
  Value address = translator.read(0, type);
  address.low = builder.compute({Opcode::kPointer}, {address.low, builder.literal(number)});
  translator.write(0, address, type);
}

}  // namespace warpsim
