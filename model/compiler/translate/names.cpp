#include "compiler/translate/names.h"

#include <algorithm>
#include <charconv>

namespace warpsim {

Names::Names(const ptx::Function& function, Builder& builder)
    : function_(function), builder_(builder) {
  for (const auto* list : {&function.results, &function.parameters}) {
    for (const ptx::Variable& variable : *list)
      variables_.emplace(Key{kSignature.scope, variable.name}, &variable);
  }
  for (const ptx::Variable& variable : function.variables) {
    (variable.range != 0 ? ranges_ : variables_)
        .emplace(Key{variable.scope, variable.name}, &variable);
  }
  for (const ptx::Label& label : function.labels)
    labels_.emplace(Key{label.scope, label.name}, &label);
  for (const ptx::Variable& parameter : function.parameters) {
    if (Register* reg = find_register(parameter.name)) ++reg->writes;
  }
  for (size_t position = 0; position < function.instructions.size(); ++position) {
    const ptx::Instruction& instruction = function.instructions[position];
    look_from({instruction.scope, position});
    if (!instruction.operands.empty()) count_write(instruction.operands[0]);
  }
}

/// Counts too many where a first operand is only read, which is safe.
void Names::count_write(const ptx::Operand& operand) {
  if (operand.kind == ptx::Operand::Kind::kAddress) return;
  const std::string_view name = operand.name;
  if (Register* reg = find_register(name.substr(0, name.find('.')))) ++reg->writes;
  for (const ptx::Operand& part : operand.parts) count_write(part);
}

Names::Declared Names::declared_in(uint32_t scope, std::string_view name) const {
  const auto visible = [&](const Table<const ptx::Variable*>& table, std::string_view key) {
    const auto found = table.find({scope, key});
    const bool seen = found != table.end() && found->second->position <= viewpoint_.position;
    return seen ? found->second : nullptr;
  };
  if (const ptx::Variable* single = visible(variables_, name)) return {single};
  constexpr size_t kLongestNumber = 10;
  const size_t earliest = name.size() - std::min(name.size(), kLongestNumber);
  for (size_t digits = std::max(name.find_last_not_of("0123456789") + 1, earliest);
       digits < name.size(); ++digits) {
    const ptx::Variable* range = visible(ranges_, name.substr(0, digits));
    uint32_t number = 0;
    const bool valid = std::from_chars(name.begin() + digits, name.end(), number).ec == std::errc{};
    if (range != nullptr && valid && number < range->range) return {range, number};
  }
  return {};
}

Names::Declared Names::declared(std::string_view name) const {
  for (uint32_t scope = viewpoint_.scope;;
       scope = scope != 0 ? function_.scope_parents[scope] : kSignature.scope) {
    const Declared found = declared_in(scope, name);
    if (found.variable != nullptr || scope == kSignature.scope) return found;
  }
}

const ptx::Label* Names::label(std::string_view name, uint32_t scope) const {
  for (;; scope = function_.scope_parents[scope]) {
    if (const auto found = labels_.find({scope, name}); found != labels_.end())
      return found->second;
    if (scope == 0) return nullptr;
  }
}

Names::Register* Names::find_register(std::string_view name) {
  const size_t dot = name.find('.');
  const auto [declaration, number] = declared(name.substr(0, dot));
  if (declaration == nullptr || declaration->space != ptx::StateSpace::kRegister) return nullptr;
  const uint32_t components = declaration->element_bytes == 16 ? 2 : declaration->vector_length;
  uint32_t component = 0;
  if (dot != std::string_view::npos) {
    component = component_named(name.substr(dot + 1)).value_or(components);
    if (components == 1 || component >= components) return nullptr;
  } else if (declaration->vector_length != 1) {
    return nullptr;
  }
  const RegisterKey key{uint64_t{number} * components + component, declaration};
  auto found = registers_.find(key);
  if (found == registers_.end()) {
    const bool wide = declaration->element_bytes >= 8;
    const Operand low{builder_.new_register(declaration->type == "pred")};
    const Operand high = wide ? Operand{builder_.new_register(false)} : builder_.literal(0);
    // Writes to components are not counted, so there may be several.
    const uint32_t writes = components == 1 ? 0 : 2;
    found =
        registers_.emplace(key, Register{declaration, {low, high}, wide ? 2U : 1U, writes}).first;
  }
  return &found->second;
}

std::optional<uint32_t> component_named(std::string_view name) {
  const size_t place = std::string_view("xyzwrgba").find(name);
  if (name.size() != 1 || place == std::string_view::npos) return std::nullopt;
  return static_cast<uint32_t>(place % 4);
}

}  // namespace warpsim
