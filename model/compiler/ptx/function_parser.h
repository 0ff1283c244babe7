#pragma once

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/line_table.h"
#include "compiler/ptx/syntax.h"

namespace warpsim::ptx {

[[nodiscard]] bool at_function(const Lexer& lexer);
Linkage parse_linkage(Lexer& lexer);
/// The rest of a .pragma. Returns whether "nounroll" is in it; the others change nothing here.
bool parse_pragma(Lexer& lexer);
/// The rest of an .alias.
Alias parse_alias(Lexer& lexer);

/// Reads one kernel, function or prototype, from its .entry or .func on.
class FunctionParser {
 public:
  /// `function` keeps what has been read if an error is thrown. Prototypes and aliases in its body
  /// are added to `module`. `no_unroll` is the module's wish for every loop.
  FunctionParser(Lexer& lexer, LineTable& lines, Function& function, Module& module, bool no_unroll)
      : lexer_(lexer),
        lines_(lines),
        function_(function),
        module_(module),
        no_loop_unrolls_(no_unroll) {}

  void run();

 private:
  void parse_heading(Function& function);
  bool parse_tuning(Function& function);
  std::array<uint32_t, 3> parse_extents(std::string_view what);
  void parse_block_size(Function& function, bool required);
  void parse_body();
  void parse_directive(uint32_t scope);
  void parse_statement(uint32_t scope);
  void parse_labelled_list(Label& label);

  Lexer& lexer_;
  LineTable& lines_;
  Function& function_;
  Module& module_;
  bool no_loop_unrolls_;
  /// For the loop that the next instruction is in.
  bool no_unroll_ = false;
};

}  // namespace warpsim::ptx
