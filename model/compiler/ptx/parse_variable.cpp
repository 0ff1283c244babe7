#include "compiler/ptx/parse_variable.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "compiler/ptx/constant_expression.h"
#include "compiler/ptx/parse_operand.h"
#include "isa/type.h"

namespace warpsim::ptx {
namespace {

std::optional<StateSpace> accept_state_space(Lexer& lexer) {
  const std::optional<StateSpace> space = state_space_named(lexer.peek().text);
  if (space) lexer.take();
  return space;
}

uint32_t parse_alignment(Lexer& lexer) {
  const uint32_t alignment = parse_count(lexer, "an alignment");
  if (!std::has_single_bit(alignment) || alignment > kMaxAlignment)
    lexer.fail(fmt::format("an alignment must be a power of two up to {}", kMaxAlignment));
  return alignment;
}

void parse_type(Lexer& lexer, Variable& variable) {
  const std::string_view name = lexer.peek().text.substr(1);
  if (name == "texref" || name == "samplerref" || name == "surfref")
    lexer.refuse(fmt::format("a variable of type .{}", name));
  const std::optional<Type> type = type_named(name);
  if (!variable.type.empty()) lexer.fail_expecting("a name");
  if (!type && name != "b128") lexer.fail_expecting("a type");
  variable.type = name;
  variable.element_bytes = type ? bytes_of(*type) : 16;
  lexer.take();
}

/// Everything before the name.
Variable parse_qualifiers(Lexer& lexer) {
  Variable variable;
  variable.line = lexer.peek().line;
  std::optional<StateSpace> space;
  while (lexer.at(Token::Kind::kDirective)) {
    if (lexer.accept(".align")) {
      variable.alignment = std::max(variable.alignment, parse_alignment(lexer));
    } else if (lexer.accept(".attribute")) {
      variable.managed = parse_attributes(lexer) || variable.managed;
    } else if (!space) {
      space = accept_state_space(lexer);
      if (!space) break;
    } else if (lexer.accept(".ptr")) {
      // These only describe what a parameter points to.
      accept_state_space(lexer);
      if (lexer.accept(".align")) parse_alignment(lexer);
    } else if (lexer.at(".v2") || lexer.at(".v4")) {
      variable.vector_length = lexer.take().text == ".v2" ? 2 : 4;
    } else {
      parse_type(lexer, variable);
    }
  }
  if (!space) lexer.fail_expecting("a state space such as .param");
  if (variable.type.empty()) lexer.fail_expecting("a type");
  variable.space = *space;
  variable.elements = variable.vector_length;
  variable.alignment = std::max(variable.alignment, static_cast<uint32_t>(variable.bytes()));
  return variable;
}

void parse_element(Lexer& lexer, Variable& variable) {
  lexer.spend(&Quotas::initial_values);
  Operand element = parse_initial_value(lexer);
  if (element.kind != Operand::Kind::kName) {
    variable.initializer.push_back({element.kind, element.value});
    return;
  }
  lexer.spend(&Quotas::operands);
  variable.initializer.push_back({element.kind, variable.references.size()});
  variable.references.push_back(std::move(element));
}

/// `strides` are the elements in one entry of this level of braces, and of each level within.
void parse_initializer(Lexer& lexer, std::span<const uint64_t> strides, Variable& variable) {
  if (!lexer.accept("{")) {
    parse_element(lexer, variable);
    return;
  }
  if (strides.empty())
    lexer.fail("the initializer has more braces than the variable has dimensions");
  if (lexer.accept("}")) return;
  std::vector<InitialValue>& values = variable.initializer;
  do {
    const uint64_t end = values.size() + (lexer.at("{") ? strides[0] : 1);
    parse_initializer(lexer, strides.subspan(1), variable);
    if (values.size() > end) lexer.fail("a row of the initializer is too long");
    lexer.spend(&Quotas::initial_values, end - values.size());
    values.resize(end);
  } while (lexer.accept(","));
  lexer.expect("}");
}

/// Sets the count of elements, and returns the strides that parse_initializer needs.
std::vector<uint64_t> parse_dimensions(Lexer& lexer, Variable& variable) {
  std::vector<uint64_t> extents;
  while (lexer.accept("[")) {
    if (extents.size() == kMaxNesting)
      lexer.reject_file(fmt::format("the array is over the limit of {} dimensions", kMaxNesting));
    if (variable.space == StateSpace::kRegister) lexer.fail("a register cannot be an array");
    extents.push_back(lexer.at("]") ? 0 : parse_integer_expression(lexer, 0));
    lexer.expect("]");
  }
  if (variable.vector_length > 1) extents.push_back(variable.vector_length);
  std::vector<uint64_t> strides(extents.size());
  variable.elements = 1;
  for (size_t i = extents.size(); i-- > 0;) {
    strides[i] = variable.elements;
    if (extents[i] != 0 && variable.elements > kMaxArrayElements / extents[i]) {
      lexer.reject_file(
          fmt::format("the array is over the limit of {} elements", kMaxArrayElements));
    }
    variable.elements *= extents[i];
  }
  return strides;
}

Variable parse_name(Lexer& lexer, Variable variable) {
  lexer.spend(&Quotas::statements);
  variable.name = lexer.expect(Token::Kind::kName, "a name");
  return variable;
}

void parse_array_and_initializer(Lexer& lexer, Variable& variable) {
  const std::vector<uint64_t> strides = parse_dimensions(lexer, variable);
  if (!lexer.at("=")) return;
  if (variable.space != StateSpace::kGlobal && variable.space != StateSpace::kConstant)
    lexer.fail("only .global and .const variables can have an initializer");
  lexer.take();
  parse_initializer(lexer, strides, variable);
  if (variable.elements == 0) variable.elements = variable.initializer.size();
  if (variable.initializer.size() > variable.elements)
    lexer.fail(fmt::format("the initializer of {} is too long", variable.name));
}

/// The rest of `name<count>`. Registers stay a range, since those that are not used cost nothing.
void parse_numbered(Lexer& lexer, Variable variable, std::vector<Variable>& variables) {
  if (variable.space == StateSpace::kRegister) {
    variable.range = parse_count(lexer, "a register count");
    lexer.expect(">");
    if (variable.range != 0) variables.push_back(std::move(variable));
    return;
  }
  for (std::string& name : parse_numbered_names(lexer, variable.name))
    variables.emplace_back(variable).name = std::move(name);
}

}  // namespace

std::optional<StateSpace> state_space_named(std::string_view directive) {
  constexpr std::array<std::string_view, 6> kNames{".reg",   ".param",  ".global",
                                                   ".const", ".shared", ".local"};
  const auto* found = std::find(kNames.begin(), kNames.end(), directive);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<StateSpace>(found - kNames.begin());
}

bool at_variable(const Lexer& lexer) {
  return lexer.at(Token::Kind::kDirective) &&
         (state_space_named(lexer.peek().text) || lexer.at(".align") || lexer.at(".attribute"));
}

bool parse_attributes(Lexer& lexer) {
  bool managed = false;
  lexer.expect("(");
  do {
    if (lexer.accept(".unified")) {
      // It gives the thing one address on all devices, and there is only one.
      lexer.skip_past(")");
    } else {
      lexer.expect(".managed");
      managed = true;
    }
  } while (lexer.accept(","));
  lexer.expect(")");
  return managed;
}

std::vector<std::string> parse_numbered_names(Lexer& lexer, std::string_view prefix) {
  // Long names count for more, which bounds their memory.
  constexpr size_t kUsualNameBytes = 64;
  const uint32_t count = parse_count(lexer, "a count");
  lexer.spend(&Quotas::statements, count * (1 + prefix.size() / kUsualNameBytes));
  lexer.expect(">");
  std::vector<std::string> names;
  names.reserve(count);
  for (uint32_t i = 0; i < count; ++i) names.push_back(fmt::format("{}{}", prefix, i));
  return names;
}

void parse_variables(Lexer& lexer, Placement placement, std::vector<Variable>& variables) {
  Variable common = parse_qualifiers(lexer);
  common.linkage = placement.linkage;
  common.scope = placement.scope;
  common.position = placement.position;
  do {
    Variable variable = parse_name(lexer, common);
    if (lexer.accept("<")) {
      parse_numbered(lexer, std::move(variable), variables);
    } else {
      parse_array_and_initializer(lexer, variables.emplace_back(std::move(variable)));
    }
  } while (lexer.accept(","));
  lexer.expect(";");
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    const Lexer::Bookmark start = lexer.bookmark();
    if (!at_variable(lexer)) lexer.fail_expecting(".param or .reg");
    Variable& parameter = parameters.emplace_back(parse_name(lexer, parse_qualifiers(lexer)));
    if (parameter.space != StateSpace::kParameter && parameter.space != StateSpace::kRegister) {
      lexer.return_to(start);
      lexer.fail_expecting(".param or .reg");
    }
    parse_dimensions(lexer, parameter);
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

}  // namespace warpsim::ptx
