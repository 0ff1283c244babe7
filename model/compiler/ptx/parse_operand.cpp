#include "compiler/ptx/parse_operand.h"

#include <bit>
#include <utility>

#include "compiler/ptx/constant_expression.h"

namespace warpsim::ptx {
namespace {

using Kind = Operand::Kind;

Operand parse_nested(Lexer& lexer, uint32_t depth);

Operand parse_group(Lexer& lexer, Kind kind, std::string_view close, uint32_t depth) {
  Operand group{kind};
  if (lexer.accept(close)) return group;
  do {
    group.parts.push_back(parse_nested(lexer, depth + 1));
  } while (lexer.accept(","));
  lexer.expect(close);
  return group;
}

/// What follows an opening bracket: a number, or a name with an offset, and then `close`.
Operand parse_enclosed(Lexer& lexer, std::string_view close, uint32_t depth) {
  Operand inner = parse_nested(lexer, depth + 1);
  if (inner.kind != Kind::kName && inner.kind != Kind::kInteger)
    lexer.fail("expected a name or a whole number in the brackets");
  lexer.expect(close);
  return inner;
}

/// The rest of `0xff00(...)`, which picks one byte of a number or an address.
Operand parse_masked(Lexer& lexer, uint64_t mask, uint32_t depth) {
  Operand inner = parse_enclosed(lexer, ")", depth);
  const int byte = std::countr_zero(mask) / 8;
  if (mask == 0 || mask >> (8 * byte) != 0xff) lexer.fail("a mask must be one whole byte");
  if (inner.kind == Kind::kName) {
    inner.byte = static_cast<uint8_t>(byte);
  } else {
    inner.value = (inner.value & mask) >> (8 * byte);
  }
  return inner;
}

Operand parse_named(Lexer& lexer, uint32_t depth) {
  Operand named{Kind::kName, std::string(lexer.take().text)};
  if (named.name == "generic" && lexer.accept("(")) {
    named = parse_enclosed(lexer, ")", depth);
    named.generic = true;
  } else if (lexer.at(Token::Kind::kDirective)) {
    // A component, as in %tid.x, or a video instruction's selector.
    named.name += lexer.take().text;
  } else if (lexer.accept("[")) {
    named.kind = Kind::kElement;
    named.parts.push_back(parse_enclosed(lexer, "]", depth));
    return named;
  }
  if (lexer.at("+") || lexer.at("-")) named.value += parse_integer_expression(lexer, depth);
  return named;
}

Operand parse_scalar(Lexer& lexer, uint32_t depth) {
  if (lexer.at(Token::Kind::kName)) return parse_named(lexer, depth);
  if ((lexer.at("!") || lexer.at("-")) && lexer.peek_second().kind == Token::Kind::kName) {
    const bool minus = lexer.take().text == "-";
    Operand named = parse_named(lexer, depth);
    (minus ? named.minus : named.negated) = true;
    return named;
  }
  const Constant constant = parse_expression(lexer, depth);
  if (constant.kind == Kind::kInteger && lexer.accept("("))
    return parse_masked(lexer, constant.bits, depth);
  return {constant.kind, {}, constant.bits};
}

Operand parse_nested(Lexer& lexer, uint32_t depth) {
  lexer.check_nesting(depth);
  lexer.spend(&Quotas::operands);
  if (lexer.accept("[")) {
    Operand address = parse_group(lexer, Kind::kAddress, "]", depth);
    lexer.accept(".unified");
    return address;
  }
  Operand first = lexer.accept("{") ? parse_group(lexer, Kind::kVector, "}", depth)
                                    : parse_scalar(lexer, depth);
  if (!lexer.accept("|")) return first;
  Operand pair{Kind::kPair};
  lexer.spend(&Quotas::operands, 2);
  pair.parts.push_back(std::move(first));
  pair.parts.push_back(parse_scalar(lexer, depth));
  return pair;
}

}  // namespace

Operand parse_operand(Lexer& lexer, bool of_call) {
  if (!of_call || !lexer.accept("(")) return parse_nested(lexer, 0);
  lexer.spend(&Quotas::operands);
  return parse_group(lexer, Kind::kList, ")", 0);
}

Operand parse_initial_value(Lexer& lexer) {
  Operand value = parse_scalar(lexer, 0);
  if (value.kind == Kind::kElement || value.negated || value.minus)
    lexer.fail("an initial value must be a number or an address");
  return value;
}

}  // namespace warpsim::ptx
