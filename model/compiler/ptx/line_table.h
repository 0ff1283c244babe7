#pragma once

#include <map>
#include <string>
#include <tuple>

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/syntax.h"

namespace warpsim::ptx {

/// Follows the .file and .loc directives of a module.
class LineTable {
 public:
  /// Reads one of those directives, if it is next.
  bool parse(Lexer& lexer);
  void start_function() { source_ = call_site_ = {}; }

  /// See Instruction.
  [[nodiscard]] SourceLine source() const { return source_; }
  [[nodiscard]] SourceLine call_site() const { return call_site_; }
  [[nodiscard]] const std::map<uint32_t, std::string>& files() const { return files_; }

 private:
  /// A file, line and column.
  using Position = std::tuple<uint32_t, uint32_t, uint32_t>;

  static Position parse_position(Lexer& lexer);
  void parse_file(Lexer& lexer);
  void parse_location(Lexer& lexer);

  SourceLine source_;
  SourceLine call_site_;
  std::map<Position, SourceLine> call_sites_;
  std::map<uint32_t, std::string> files_;
};

}  // namespace warpsim::ptx
