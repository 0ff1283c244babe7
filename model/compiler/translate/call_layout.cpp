#include "compiler/translate/call_layout.h"

namespace warpsim {
namespace {

using Signature = std::vector<const ptx::Variable*>;

/// From its definition or else its prototype. Empty if it has neither.
Signature signature_named(Translator& translator, std::string_view name) {
  const ptx::Image& image = translator.kernel().image;
  const ptx::Symbol* symbol = image.resolve(*translator.symbol().module, name);
  if (symbol == nullptr) symbol = image.declaration(*translator.symbol().module, name);
  if (symbol == nullptr || symbol->function == nullptr) return {};
  if (symbol->function->flaw) std::rethrow_exception(symbol->function->flaw);
  return signature_of(*symbol->function);
}

/// A call through a pointer ends with a prototype, a list of targets or a table of them.
Signature signature_of_pointer(Translator& translator) {
  const std::string& name = translator.instruction().operands.back().name;
  if (const ptx::Label* label = translator.names().label(name, translator.instruction().scope)) {
    if (!label->targets.empty()) return signature_named(translator, label->targets[0]);
    Signature signature;
    for (const ptx::Variable& formal : label->signature) signature.push_back(&formal);
    return signature;
  }
  const ptx::Variable* table = translator.operands().find_variable(name);
  if (table == nullptr || table->references.empty()) return {};
  return signature_named(translator, table->references[0].name);
}

/// Decides how the slot is passed, and returns what gives its place a size. `formal` may be null.
const ptx::Variable* settle_slot(const Translator& translator, CallSlot& slot,
                                 const ptx::Variable* formal) {
  if (slot.variable != nullptr && slot.variable->space == ptx::StateSpace::kParameter) {
    const bool by_address = formal != nullptr && is_unsized(*formal) && !slot.is_result;
    slot.passing = by_address ? Passing::kByAddress : Passing::kInMemory;
    return by_address ? formal : slot.variable;
  }
  if (formal != nullptr) slot.variable = formal;
  if (slot.variable == nullptr) translator.fail("an argument of the call matches no parameter");
  return slot.variable;
}

}  // namespace

CallLayout lay_out_call(Translator& translator) {
  CallLayout layout;
  for (const ptx::Operand& operand : translator.instruction().operands) {
    if (operand.kind == ptx::Operand::Kind::kName && layout.callee == nullptr)
      layout.callee = &operand;
    for (const ptx::Operand& entry : operand.parts) {
      layout.slots.push_back(
          {&entry, translator.names().variable(entry.name), layout.callee == nullptr});
    }
  }
  if (layout.callee == nullptr) translator.fail("the call names no function");

  const Signature formals = translator.names().variable(layout.callee->name) != nullptr
                                ? signature_of_pointer(translator)
                                : signature_named(translator, layout.callee->name);
  Signature sizes;
  for (CallSlot& slot : layout.slots) {
    const size_t index = sizes.size();
    sizes.push_back(
        settle_slot(translator, slot, index < formals.size() ? formals[index] : nullptr));
  }
  if (formals.size() == sizes.size() + 1 && is_unsized(*formals.back())) {
    layout.slots.push_back({nullptr, formals.back(), false, Passing::kLeftOut});
    sizes.push_back(formals.back());
  }
  layout.offsets = translator.frame().parameter_offsets(sizes);
  for (size_t i = 0; i < sizes.size(); ++i) layout.slots[i].offset = layout.offsets[i];
  return layout;
}

}  // namespace warpsim
