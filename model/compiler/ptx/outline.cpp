#include "compiler/ptx/outline.h"

#include "compiler/ptx/function_parser.h"
#include "compiler/ptx/parse_variable.h"

namespace warpsim::ptx {
namespace {

/// Takes an opening bracket, and all up to its partner or the end of the file.
bool skip_bracketed(Lexer& lexer, std::string_view open, std::string_view close) {
  size_t depth = 0;
  do {
    if (lexer.at(Token::Kind::kEnd)) return false;
    if (lexer.at(open)) ++depth;
    if (lexer.at(close)) --depth;
    lexer.take();
  } while (depth != 0);
  return true;
}

std::optional<Outline> skim_function(Lexer& lexer) {
  Outline outline{.is_function = true, .names = {}};
  lexer.take();
  while (!lexer.at("{")) {
    if (lexer.accept(";")) return outline;
    if (lexer.at(Token::Kind::kEnd) || at_function(lexer)) return std::nullopt;
    if (lexer.at("(")) {
      skip_bracketed(lexer, "(", ")");
    } else if (const Token token = lexer.take(); token.kind == Token::Kind::kString) {
      // The semicolon of a .pragma does not end the function.
      lexer.accept(";");
    } else if (token.kind == Token::Kind::kName && outline.names.empty()) {
      outline.names.emplace_back(token.text);
    }
  }
  outline.has_body = true;
  return skip_bracketed(lexer, "{", "}") ? std::optional(outline) : std::nullopt;
}

std::optional<Outline> skim_variables(Lexer& lexer) {
  Outline outline;
  for (bool named = false; !lexer.accept(";");) {
    const bool another_starts = !outline.names.empty() && at_variable(lexer);
    if (lexer.at(Token::Kind::kEnd) || at_function(lexer) || another_starts) return std::nullopt;
    if (lexer.at("(") || lexer.at("{")) {
      skip_bracketed(lexer, lexer.peek().text, lexer.at("(") ? ")" : "}");
    } else if (const Token token = lexer.take(); token.text == ",") {
      named = false;
    } else if (token.kind == Token::Kind::kName && !named) {
      lexer.spend(&Quotas::statements);
      outline.names.emplace_back(token.text);
      named = true;
    }
  }
  return outline;
}

}  // namespace

std::optional<Outline> skim_definition(Lexer& lexer) {
  std::optional<Outline> outline =
      at_function(lexer) ? skim_function(lexer) : skim_variables(lexer);
  return outline && !outline->names.empty() ? outline : std::nullopt;
}

}  // namespace warpsim::ptx
