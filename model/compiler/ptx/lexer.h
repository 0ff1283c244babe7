#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/ptx/limits.h"
#include "support/error.h"

namespace warpsim::ptx {

/// The tokens do not make PTX. Unlike a limit or a byte that is no text, this spoils only the
/// definition that it is in.
class SyntaxError : public InputError {
 public:
  using InputError::InputError;
};

/// The one named constant. It is a number wherever it stands.
inline constexpr std::string_view kWarpSizeName = "WARP_SZ";

struct Token {
  enum class Kind : uint8_t { kEnd, kName, kDirective, kNumber, kString, kPunctuation };
  Kind kind = Kind::kEnd;
  /// A directive keeps its dot, and a string its quotes.
  std::string_view text;
  uint32_t line = 1;
};

/// Splits PTX into tokens, one ahead of the parser. Errors are InputErrors that give file and line.
class Lexer {
 public:
  struct Bookmark {
    std::string_view rest;
    Token next;
  };

  Lexer(std::string_view text, std::string origin, Quotas& quotas);

  [[nodiscard]] const Token& peek() const { return next_; }
  [[nodiscard]] bool at(Token::Kind kind) const { return next_.kind == kind; }
  [[nodiscard]] bool at(std::string_view text) const { return next_.text == text; }
  /// The token after the next.
  Token peek_second();
  Token take();
  /// Takes the next token if it is `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// `what` completes "expected ...".
  std::string_view expect(Token::Kind kind, std::string_view what);
  /// Takes every token up to and including `last`.
  void skip_past(std::string_view last);

  [[nodiscard]] Bookmark bookmark() const { return {rest_, next_}; }
  void return_to(const Bookmark& bookmark);

  /// Fails if `depth` is over the limit for an operand.
  void check_nesting(uint32_t depth) const;
  /// Counts things that the parser keeps, and fails if there are then too many.
  void spend(Quota Quotas::*quota, uint64_t count = 1);

  /// "file:line: ", to start a message about the next token.
  [[nodiscard]] std::string where() const;
  /// These two throw SyntaxError.
  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail_expecting(std::string_view what) const;
  /// Throws a plain InputError.
  [[noreturn]] void reject_file(std::string_view message) const;
  /// Throws UnsupportedError. `what` completes "... is not supported".
  [[noreturn]] void refuse(std::string_view what) const;

 private:
  void skip_blanks_and_comments();
  void skip(size_t length);
  void scan();
  [[nodiscard]] size_t word_length(bool number) const;
  [[nodiscard]] size_t string_length() const;

  std::string_view rest_;
  std::string origin_;
  Token next_;
  Quotas& quotas_;
};

}  // namespace warpsim::ptx
