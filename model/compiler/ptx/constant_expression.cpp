#include "compiler/ptx/constant_expression.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <charconv>
#include <limits>
#include <optional>

#include "isa/lanes.h"

namespace warpsim::ptx {
namespace {

using Kind = Operand::Kind;

Constant truth(bool value) { return {Kind::kInteger, value ? 1U : 0U}; }
Constant real(double value) { return {Kind::kDouble, std::bit_cast<uint64_t>(value)}; }

template <class Number, class... Base>
bool read_all(std::string_view digits, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base...);
  return error == std::errc{} && end == digits.end();
}

std::optional<Constant> read_literal(std::string_view text) {
  if (text == kWarpSizeName) return Constant{Kind::kInteger, kWarpSize};
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  uint64_t bits = 0;
  if (prefix == 'f' || prefix == 'd') {
    if (text.size() != (prefix == 'f' ? 10 : 18) || !read_all(text.substr(2), bits, 16)) return {};
    return Constant{prefix == 'f' ? Kind::kSingle : Kind::kDouble, bits};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    return read_all(text, value) ? std::optional(real(value)) : std::nullopt;
  }
  const bool marked = text.ends_with('U');
  if (marked) text.remove_suffix(1);
  int base = text.starts_with('0') ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  if (!read_all(text, bits, base)) return {};
  return Constant{Kind::kInteger, bits, marked || static_cast<int64_t>(bits) < 0};
}

/// Higher binds tighter; 0 for a token that is no binary operator.
int precedence_of(const Token& token) {
  static constexpr auto kLevels = std::to_array<std::array<std::string_view, 4>>({
      {"||"},
      {"&&"},
      {"|"},
      {"^"},
      {"&"},
      {"==", "!="},
      {"<", ">", "<=", ">="},
      {"<<", ">>"},
      {"+", "-"},
      {"*", "/", "%"},
  });
  // Nearly every number is followed by one of these two.
  if (token.text == "," || token.text == ";" || token.kind != Token::Kind::kPunctuation) return 0;
  for (size_t level = 0; level < kLevels.size(); ++level) {
    for (const std::string_view text : kLevels[level]) {
      if (text == token.text) return static_cast<int>(level) + 1;
    }
  }
  return 0;
}

/// Nothing if `op` is not a comparison.
template <class Number>
std::optional<Constant> compared(std::string_view op, Number a, Number b) {
  if (op == "==") return truth(a == b);
  if (op == "!=") return truth(a != b);
  if (op == "<") return truth(a < b);
  if (op == ">") return truth(a > b);
  if (op == "<=") return truth(a <= b);
  if (op == ">=") return truth(a >= b);
  return std::nullopt;
}

uint64_t signed_quotient(uint64_t a, uint64_t b) {
  // The least number over -1 would trap, so it wraps.
  if (static_cast<int64_t>(b) == -1) return -a;
  return static_cast<uint64_t>(static_cast<int64_t>(a) / static_cast<int64_t>(b));
}

/// As in ptxas, only the low six bits of the count matter.
Constant shifted(bool left, Constant a, uint64_t count) {
  count %= 64;
  if (left) {
    a.bits <<= count;
  } else if (a.is_unsigned) {
    a.bits >>= count;
  } else {
    a.bits = static_cast<uint64_t>(static_cast<int64_t>(a.bits) >> count);
  }
  return a;
}

Constant on_integers(const Lexer& lexer, std::string_view op, Constant left, Constant right) {
  const uint64_t a = left.bits;
  const uint64_t b = right.bits;
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  if (const std::optional<Constant> result =
          is_unsigned ? compared(op, a, b)
                      : compared(op, static_cast<int64_t>(a), static_cast<int64_t>(b))) {
    return *result;
  }
  if (op == "&&") return truth(a != 0 && b != 0);
  if (op == "||") return truth(a != 0 || b != 0);
  if (op == "<<" || op == ">>") return shifted(op == "<<", left, b);
  const auto whole = [&](uint64_t bits) { return Constant{Kind::kInteger, bits, is_unsigned}; };
  if (op == "+") return whole(a + b);
  if (op == "-") return whole(a - b);
  if (op == "*") return whole(a * b);
  if (op == "&") return whole(a & b);
  if (op == "|") return whole(a | b);
  if (op == "^") return whole(a ^ b);
  if (b == 0) lexer.fail("the expression divides by zero");
  // Unlike C's, a remainder is always unsigned.
  if (op == "%") return {Kind::kInteger, a % b, true};
  return whole(is_unsigned ? a / b : signed_quotient(a, b));
}

Constant on_doubles(const Lexer& lexer, std::string_view op, double a, double b) {
  if (const std::optional<Constant> result = compared(op, a, b)) return *result;
  if (op == "+") return real(a + b);
  if (op == "-") return real(a - b);
  if (op == "*") return real(a * b);
  if (op != "/") lexer.fail(fmt::format("'{}' takes whole numbers", op));
  if (b == 0) lexer.fail("the expression divides by zero");
  return real(a / b);
}

/// The manual forbids it. ptxas lets it pass in brackets, and computes with nonsense.
Constant unless_single(const Lexer& lexer, Constant value) {
  if (value.kind == Kind::kSingle) lexer.refuse("arithmetic on a 0f literal");
  return value;
}

Constant apply_binary(const Lexer& lexer, std::string_view op, Constant a, Constant b) {
  if (unless_single(lexer, a).kind != unless_single(lexer, b).kind)
    lexer.fail(fmt::format("'{}' takes two whole numbers or two doubles", op));
  if (a.kind == Kind::kInteger) return on_integers(lexer, op, a, b);
  return on_doubles(lexer, op, std::bit_cast<double>(a.bits), std::bit_cast<double>(b.bits));
}

uint64_t whole_number(const Lexer& lexer, Constant value) {
  if (value.kind != Kind::kInteger) lexer.fail("expected a whole number");
  return value.bits;
}

Constant negative_of(Constant value) {
  const uint64_t sign = uint64_t{1} << (value.kind == Kind::kSingle ? 31 : 63);
  value.bits = value.kind == Kind::kInteger ? -value.bits : value.bits ^ sign;
  return value;
}

Constant parse_literal(Lexer& lexer) {
  const std::optional<Constant> literal = read_literal(lexer.peek().text);
  if (!literal) lexer.fail(fmt::format("'{}' is not a number", lexer.peek().text.substr(0, 60)));
  lexer.take();
  return *literal;
}

Constant parse_unary(Lexer& lexer, uint32_t depth) {
  lexer.check_nesting(depth);
  if (lexer.at(Token::Kind::kNumber)) return parse_literal(lexer);
  const auto operand = [&] { return parse_unary(lexer, depth + 1); };
  if (lexer.accept("-"))
    return negative_of(lexer.at("(") ? unless_single(lexer, operand()) : operand());
  if (lexer.accept("+")) return operand();
  if (lexer.accept("!")) return truth(whole_number(lexer, operand()) == 0);
  if (lexer.accept("~")) return {Kind::kInteger, ~whole_number(lexer, operand()), true};
  if (!lexer.accept("(")) lexer.fail_expecting("an operand");
  if (lexer.at(".s64") || lexer.at(".u64")) {
    const bool is_unsigned = lexer.take().text == ".u64";
    lexer.expect(")");
    return {Kind::kInteger, whole_number(lexer, operand()), is_unsigned};
  }
  const Constant inner = parse_expression(lexer, depth + 1);
  lexer.expect(")");
  return inner;
}

/// Takes the operators that bind tighter than `loosest`.
Constant parse_binary(Lexer& lexer, int loosest, uint32_t depth) {
  Constant value = parse_unary(lexer, depth);
  while (precedence_of(lexer.peek()) > loosest) {
    lexer.spend(&Quotas::operands);
    const Token op = lexer.take();
    value = apply_binary(lexer, op.text, value, parse_binary(lexer, precedence_of(op), depth));
  }
  return value;
}

}  // namespace

Constant parse_expression(Lexer& lexer, uint32_t depth) {
  // The manual converts both sides of ?: to one type, but ptxas keeps that of the chosen side.
  std::optional<Constant> chosen;
  Constant last = parse_binary(lexer, 0, depth);
  while (lexer.accept("?")) {
    lexer.spend(&Quotas::operands);
    const bool holds = whole_number(lexer, last) != 0;
    const Constant if_so = parse_expression(lexer, depth + 1);
    if (holds && !chosen) chosen = if_so;
    lexer.expect(":");
    last = parse_binary(lexer, 0, depth);
  }
  return chosen.value_or(last);
}

uint64_t parse_integer_expression(Lexer& lexer, uint32_t depth) {
  return whole_number(lexer, parse_expression(lexer, depth));
}

uint32_t parse_count(Lexer& lexer, std::string_view what) {
  const std::optional<Constant> count =
      lexer.at(Token::Kind::kNumber) ? read_literal(lexer.peek().text) : std::nullopt;
  if (!count || count->kind != Kind::kInteger || count->bits > std::numeric_limits<uint32_t>::max())
    lexer.fail_expecting(what);
  lexer.take();
  return static_cast<uint32_t>(count->bits);
}

}  // namespace warpsim::ptx
