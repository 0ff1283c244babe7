#include "compiler/ptx/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/encoding.h"

namespace warpsim::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool ends_line(char c) { return c == '\n' || c == '\r'; }

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

/// As in .5, and not as in the .2d of a mnemonic.
bool starts_with_fraction(std::string_view text) {
  if (text.size() < 2 || text[0] != '.' || !is_digit(text[1])) return false;
  const auto* after = std::find_if_not(text.begin() + 1, text.end(), is_digit);
  return after == text.end() || !is_word_character(*after) || (*after | 0x20) == 'e';
}

/// What the C preprocessor leaves: `# 7 "file"` or `#line 7 "file"`.
bool starts_with_line_marker(std::string_view text) {
  if (text[0] != '#') return false;
  const size_t word = text.find_first_not_of(" \t", 1);
  return word != std::string_view::npos &&
         (is_digit(text[word]) || text.substr(word).starts_with("line"));
}

size_t punctuation_length(std::string_view text) {
  static constexpr auto kPairs =
      std::to_array<std::string_view>({"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"});
  const auto starts = [text](std::string_view pair) {
    return text[0] == pair[0] && text[1] == pair[1];
  };
  return text.size() > 1 && std::any_of(kPairs.begin(), kPairs.end(), starts) ? 2 : 1;
}

}  // namespace

Lexer::Lexer(std::string_view text, std::string origin, Quotas& quotas)
    : rest_(without_byte_order_mark(text)), origin_(std::move(origin)), quotas_(quotas) {
  if (text.size() > kMaxTextBytes) {
    throw InputError(fmt::format("{}: the PTX is larger than the limit of {} MiB", origin_,
                                 kMaxTextBytes >> 20));
  }
  refuse_utf16(text, origin_);
  while (rest_.ends_with('\0')) rest_.remove_suffix(1);
  scan();
}

Token Lexer::take() {
  const Token taken = next_;
  scan();
  return taken;
}

Token Lexer::peek_second() {
  const Bookmark here = bookmark();
  scan();
  const Token second = next_;
  return_to(here);
  return second;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  scan();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return take().text;
}

void Lexer::skip_past(std::string_view last) {
  while (!at(last) && !at(Token::Kind::kEnd)) scan();
  expect(last);
}

void Lexer::return_to(const Bookmark& bookmark) {
  rest_ = bookmark.rest;
  next_ = bookmark.next;
}

void Lexer::check_nesting(uint32_t depth) const {
  if (depth > kMaxNesting) reject_file(fmt::format("operands nest more than {} deep", kMaxNesting));
}

void Lexer::spend(Quota Quotas::*quota, uint64_t count) {
  auto& [what, most, used] = quotas_.*quota;
  used += count;
  if (used > most) reject_file(fmt::format("the PTX is over the limit of {} {}", most, what));
}

std::string Lexer::where() const { return fmt::format("{}:{}: ", origin_, next_.line); }

void Lexer::fail(std::string_view message) const {
  throw SyntaxError(where() + std::string(message));
}

void Lexer::reject_file(std::string_view message) const {
  throw InputError(where() + std::string(message));
}

void Lexer::refuse(std::string_view what) const {
  throw UnsupportedError(fmt::format("{}{} is not supported", where(), what));
}

void Lexer::fail_expecting(std::string_view what) const {
  if (at(Token::Kind::kEnd)) fail(fmt::format("expected {}, but the file ends", what));
  fail(fmt::format("expected {}, found '{}'", what, next_.text.substr(0, 60)));
}

void Lexer::skip(size_t length) {
  for (size_t i = 0; i < length; ++i) next_.line += line_end_length(rest_.substr(i)) == 1 ? 1U : 0U;
  rest_.remove_prefix(length);
}

void Lexer::skip_blanks_and_comments() {
  while (!rest_.empty()) {
    if (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r')) {
      skip(1);
    } else if (rest_.starts_with("//") || starts_with_line_marker(rest_)) {
      rest_ = {std::find_if(rest_.begin(), rest_.end(), ends_line), rest_.end()};
    } else if (rest_.starts_with("/*")) {
      const size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) reject_file("this comment never ends");
      skip(end + 2);
    } else if (const std::string_view after = without_byte_order_mark(rest_);
               after.size() != rest_.size()) {
      // Files that were joined keep their marks.
      rest_ = after;
    } else {
      return;
    }
  }
}

/// Of the name, directive or number that starts the rest.
size_t Lexer::word_length(bool number) const {
  const bool decimal = number && (rest_.size() < 2 || is_digit(rest_[1]) || rest_[1] == '.' ||
                                  rest_[1] == 'e' || rest_[1] == 'E');
  size_t length = 1;
  while (length < rest_.size()) {
    const char c = rest_[length];
    const bool exponent_sign = (c == '+' || c == '-') && (rest_[length - 1] | 0x20) == 'e';
    if (is_word_character(c) || (decimal && (c == '.' || exponent_sign))) {
      ++length;
    } else if (rest_[0] == '.' && rest_.substr(length).starts_with("::")) {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

size_t Lexer::string_length() const {
  for (size_t i = 1; i < rest_.size() && !ends_line(rest_[i]); i += rest_[i] == '\\' ? 2U : 1U) {
    if (rest_[i] == '"') return i + 1;
  }
  reject_file("this string never ends");
}

void Lexer::scan() {
  skip_blanks_and_comments();
  size_t length = 1;
  if (rest_.empty()) {
    next_.kind = Token::Kind::kEnd;
    length = 0;
  } else if (const char c = rest_[0]; is_word_character(c) || c == '%' || c == '.') {
    const bool number = is_digit(c) || starts_with_fraction(rest_);
    length = word_length(number);
    next_.kind = c == '.' ? Token::Kind::kDirective : Token::Kind::kName;
    if (number || rest_.substr(0, length) == kWarpSizeName) next_.kind = Token::Kind::kNumber;
    if (c == '%' && length == 1) next_.kind = Token::Kind::kPunctuation;
  } else if (c == '"') {
    next_.kind = Token::Kind::kString;
    length = string_length();
  } else if (c > ' ' && c < '\x7f') {
    next_.kind = Token::Kind::kPunctuation;
    length = punctuation_length(rest_);
  } else {
    reject_file(fmt::format("the byte {:#04x} cannot occur in PTX", static_cast<uint8_t>(c)));
  }
  next_.text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

}  // namespace warpsim::ptx
