#include "compiler/ptx/line_table.h"

#include <fmt/format.h>

#include "compiler/ptx/constant_expression.h"

namespace warpsim::ptx {

bool LineTable::parse(Lexer& lexer) {
  if (lexer.accept(".loc")) {
    parse_location(lexer);
  } else if (lexer.accept(".file")) {
    parse_file(lexer);
  } else {
    return false;
  }
  return true;
}

void LineTable::parse_file(Lexer& lexer) {
  lexer.spend(&Quotas::statements);
  std::string& path = files_[parse_count(lexer, "a file number")];
  path.clear();
  // clang may give the folder and the name apart.
  do {
    const std::string_view quoted = lexer.expect(Token::Kind::kString, "a file name");
    path += (path.empty() ? "" : "/") + std::string(quoted.substr(1, quoted.size() - 2));
    if (path.size() > kMaxFileNameBytes) {
      lexer.reject_file(
          fmt::format("the file name is over the limit of {} bytes", kMaxFileNameBytes));
    }
  } while (lexer.at(Token::Kind::kString));
  while (lexer.accept(",")) lexer.expect(Token::Kind::kNumber, "a time stamp or size");
}

LineTable::Position LineTable::parse_position(Lexer& lexer) {
  const uint32_t file = parse_count(lexer, "a file number");
  const uint32_t line = parse_count(lexer, "a line number");
  return {file, line, parse_count(lexer, "a column")};
}

void LineTable::parse_location(Lexer& lexer) {
  lexer.spend(&Quotas::operands);
  const Position position = parse_position(lexer);
  source_ = call_site_ = {std::get<0>(position), std::get<1>(position)};
  while (lexer.accept(",")) {
    lexer.spend(&Quotas::operands);
    if (lexer.accept("inlined_at")) {
      const Position caller = parse_position(lexer);
      const SourceLine itself{std::get<0>(caller), std::get<1>(caller)};
      call_site_ = call_sites_.try_emplace(caller, itself).first->second;
    } else {
      lexer.expect("function_name");
      if (!lexer.accept(".debug_str")) lexer.expect(Token::Kind::kName, "a label");
      if (lexer.accept("+")) parse_count(lexer, "an offset");
    }
  }
  call_sites_[position] = call_site_;
}

}  // namespace warpsim::ptx
