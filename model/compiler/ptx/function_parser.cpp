#include "compiler/ptx/function_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/ptx/constant_expression.h"
#include "compiler/ptx/parse_operand.h"
#include "compiler/ptx/parse_variable.h"

namespace warpsim::ptx {

bool at_function(const Lexer& lexer) { return lexer.at(".entry") || lexer.at(".func"); }

Linkage parse_linkage(Lexer& lexer) {
  if (lexer.accept(".visible")) return Linkage::kVisible;
  if (lexer.accept(".weak") || lexer.accept(".common")) return Linkage::kWeak;
  return lexer.accept(".extern") ? Linkage::kExternal : Linkage::kInternal;
}

bool parse_pragma(Lexer& lexer) {
  bool no_unroll = false;
  do {
    if (lexer.expect(Token::Kind::kString, "a string") == R"("nounroll")") no_unroll = true;
  } while (lexer.accept(","));
  lexer.expect(";");
  return no_unroll;
}

Alias parse_alias(Lexer& lexer) {
  lexer.spend(&Quotas::statements);
  Alias alias;
  alias.line = lexer.peek().line;
  alias.name = lexer.expect(Token::Kind::kName, "a name");
  lexer.expect(",");
  alias.target = lexer.expect(Token::Kind::kName, "a function");
  lexer.expect(";");
  return alias;
}

void FunctionParser::run() {
  parse_heading(function_);
  // A prototype's semicolon may be left out.
  if (lexer_.accept(";") || lexer_.at(Token::Kind::kEnd)) return;
  if (lexer_.at(Token::Kind::kDirective) && !function_.is_kernel) return;
  lexer_.expect("{");
  function_.has_body = true;
  lines_.start_function();
  parse_body();
}

void FunctionParser::parse_heading(Function& function) {
  lexer_.spend(&Quotas::statements);
  function.line = lexer_.peek().line;
  function.is_kernel = lexer_.take().text == ".entry";
  if (lexer_.accept(".attribute")) parse_attributes(lexer_);
  if (!function.is_kernel) function.results = parse_parameters(lexer_);
  function.name = lexer_.expect(Token::Kind::kName, "a name");
  function.parameters = parse_parameters(lexer_);
  while (parse_tuning(function)) {
  }
}

bool FunctionParser::parse_tuning(Function& function) {
  static constexpr auto kHints =
      std::to_array<std::string_view>({".minnctapersm", ".maxnctapersm", ".local_maxnreg",
                                       ".abi_preserve", ".abi_preserve_control"});
  if (!lexer_.at(Token::Kind::kDirective)) return false;
  const std::string_view directive = lexer_.peek().text;
  if (lexer_.accept(".maxntid") || lexer_.accept(".reqntid")) {
    parse_block_size(function, directive == ".reqntid");
  } else if (lexer_.accept(".maxnreg")) {
    function.max_registers = parse_count(lexer_, "a register count");
  } else if (std::find(kHints.begin(), kHints.end(), directive) != kHints.end()) {
    lexer_.take();
    parse_count(lexer_, "a count");
  } else if (lexer_.accept(".pragma")) {
    if (parse_pragma(lexer_)) no_loop_unrolls_ = true;
  } else if (lexer_.accept(".reqnctapercluster")) {
    function.required_cluster = parse_extents("cluster");
  } else if (lexer_.accept(".maxclusterrank")) {
    function.max_cluster_blocks = parse_count(lexer_, "a count");
  } else if (lexer_.accept(".explicitcluster")) {
    function.needs_cluster = true;
  } else if (directive == ".blocksareclusters") {
    lexer_.refuse(directive);
  } else {
    return lexer_.accept(".noreturn") || lines_.parse(lexer_);
  }
  return true;
}

std::array<uint32_t, 3> FunctionParser::parse_extents(std::string_view what) {
  std::array<uint32_t, 3> extents{1, 1, 1};
  for (uint32_t& extent : extents) {
    if (&extent != extents.data() && !lexer_.accept(",")) break;
    if (lexer_.at("0")) lexer_.fail(fmt::format("a {} cannot be empty", what));
    extent = parse_count(lexer_, fmt::format("a {} size", what));
  }
  return extents;
}

void FunctionParser::parse_block_size(Function& function, bool required) {
  const std::array<uint32_t, 3> block = parse_extents("block");
  uint64_t threads = 1;
  for (const uint32_t extent : block) threads = std::min<uint64_t>(threads * extent, 1U << 31);
  function.max_threads = static_cast<uint32_t>(threads);
  if (required) function.required_block = block;
}

void FunctionParser::parse_body() {
  for (uint32_t scope = 0, depth = 0;;) {
    if (lexer_.accept("{")) {
      if (++depth > kMaxBlockDepth)
        lexer_.reject_file(fmt::format("blocks nest more than {} deep", kMaxBlockDepth));
      lexer_.spend(&Quotas::statements);
      function_.scope_parents.push_back(scope);
      scope = static_cast<uint32_t>(function_.scope_parents.size() - 1);
    } else if (lexer_.accept("}")) {
      if (scope == 0) return;
      scope = function_.scope_parents[scope];
      --depth;
    } else if (lexer_.at(Token::Kind::kDirective)) {
      parse_directive(scope);
    } else if (!lexer_.accept(";")) {
      parse_statement(scope);
    }
  }
}

void FunctionParser::parse_directive(uint32_t scope) {
  if (lines_.parse(lexer_)) return;
  const Linkage linkage = parse_linkage(lexer_);
  if (at_variable(lexer_)) {
    parse_variables(lexer_, {linkage, scope, function_.instructions.size()}, function_.variables);
  } else if (lexer_.at(".func")) {
    Function& prototype = module_.functions.emplace_back();
    prototype.linkage = linkage;
    parse_heading(prototype);
  } else if (lexer_.accept(".alias")) {
    module_.aliases.push_back(parse_alias(lexer_));
  } else if (lexer_.accept(".pragma")) {
    if (parse_pragma(lexer_)) no_unroll_ = true;
  } else if (lexer_.accept(".target")) {
    do {
      lexer_.expect(Token::Kind::kName, "a target");
    } while (lexer_.accept(","));
  } else {
    lexer_.fail_expecting("an instruction");
  }
}

void FunctionParser::parse_statement(uint32_t scope) {
  lexer_.spend(&Quotas::statements);
  Instruction instruction{
      {}, {}, {}, {}, scope, lexer_.peek().line, lines_.source(), lines_.call_site()};
  if (lexer_.accept("@")) {
    instruction.guard.negated = lexer_.accept("!");
    instruction.guard.name = lexer_.expect(Token::Kind::kName, "a predicate");
  }
  instruction.opcode = lexer_.expect(Token::Kind::kName, "an instruction");
  if (instruction.guard.name.empty() && lexer_.accept(":")) {
    function_.labels.push_back(
        {instruction.opcode, function_.instructions.size(), scope, instruction.line});
    parse_labelled_list(function_.labels.back());
    return;
  }
  while (lexer_.at(Token::Kind::kDirective)) {
    lexer_.spend(&Quotas::operands);
    instruction.suffixes.emplace_back(lexer_.take().text.substr(1));
  }
  if (!lexer_.at(";")) {
    const bool is_call = instruction.opcode == "call";
    do {
      instruction.operands.push_back(parse_operand(lexer_, is_call));
    } while (lexer_.accept(","));
  }
  lexer_.expect(";");
  instruction.no_unroll = std::exchange(no_unroll_, false) || no_loop_unrolls_;
  function_.instructions.push_back(std::move(instruction));
}

void FunctionParser::parse_labelled_list(Label& label) {
  if (lexer_.accept(".callprototype")) {
    label.signature = parse_parameters(lexer_);
    lexer_.expect(Token::Kind::kName, "'_'");
    for (Variable& parameter : parse_parameters(lexer_))
      label.signature.push_back(std::move(parameter));
    lexer_.skip_past(";");
  } else if (lexer_.accept(".branchtargets") || lexer_.accept(".calltargets")) {
    do {
      lexer_.spend(&Quotas::operands);
      const std::string_view name = lexer_.expect(Token::Kind::kName, "a name");
      if (lexer_.accept("<")) {
        for (std::string& numbered : parse_numbered_names(lexer_, name))
          label.targets.push_back(std::move(numbered));
      } else {
        label.targets.emplace_back(name);
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }
}

}  // namespace warpsim::ptx
