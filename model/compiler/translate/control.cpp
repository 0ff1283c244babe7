#include "compiler/translate/handlers.h"

namespace warpsim {
namespace {

void translate_branch(Translator& translator, const Mnemonic& /*mnemonic*/) {
  translator.suffixes().take("uni");
  translator.expect_operands(1);
  translator.builder().branch(translator.builder_label(translator.label_operand(0)));
}

/// A jump table becomes a chain of branches, which the lanes can leave one target at a time.
void translate_indexed_branch(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  translator.suffixes().require_one_of({"idx"});
  translator.suffixes().take("uni");
  translator.expect_operands(2);
  const Operand index = translator.read_word(0);
  const ptx::Label& list = translator.label_operand(1);
  const std::vector<std::string>& targets = list.targets;
  if (targets.empty()) translator.fail("brx.idx needs a .branchtargets list");
  const uint32_t after = builder.skip_unless_guard();
  for (uint32_t i = 0; i < targets.size(); ++i) {
    if (i + 1 < targets.size()) {
      const Operation equal = Operation{Opcode::kCompare}.with_variant(kEqual);
      builder.set_guard(Guard::kIfTrue,
                        builder.compute(equal, {index, builder.literal(i)}, Type::kPred));
    }
    builder.branch(translator.builder_label(translator.label_named(targets[i], list.scope)));
    builder.set_guard(Guard::kAlways);
  }
  builder.place(after);
}

void translate_leave(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  translator.suffixes().take("uni");
  translator.expect_operands(0);
  const bool ends_thread =
      mnemonic.opcode == Opcode::kReturn && translator.symbol().function->is_kernel;
  const uint32_t after =
      mnemonic.opcode == Opcode::kTrap ? builder.skip_unless_guard() : builder.new_label();
  if (mnemonic.opcode == Opcode::kReturn) translator.move_register_parameters(Opcode::kStore);
  if (mnemonic.opcode == Opcode::kReturn) release_allocas(translator);
  builder.effect({ends_thread ? Opcode::kExit : mnemonic.opcode});
  builder.place(after);
}

void translate_sleep(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  translator.suffixes().require_one_of({"u32"});
  translator.expect_operands(1);
  const uint32_t after = builder.skip_unless_guard();
  builder.effect({mnemonic.opcode}, std::array{translator.read_word(0)});
  builder.place(after);
}

/// It orders overlapping grids, and here each has ended before the next starts.
void translate_grid_dependency(Translator& translator, const Mnemonic& /*mnemonic*/) {
  translator.suffixes().require_one_of({"wait", "launch_dependents"});
  translator.expect_operands(0);
}

/// Each warp has rows for the most that any asks for, so none has to wait for them.
void translate_register_count(Translator& translator, const Mnemonic& /*mnemonic*/) {
  translator.suffixes().require_one_of({"inc", "dec"});
  for (const char* suffix : {"sync", "aligned", "u32"})
    translator.suffixes().require_one_of({suffix});
  translator.expect_operands(1);
  uint32_t& most = translator.kernel().result.raised_registers;
  most = std::max(most, translator.number(0));
}

constexpr auto kControlMnemonics = std::to_array<Mnemonic>({
    {"bra", translate_branch},
    {"brx", translate_indexed_branch},
    {"call", translate_call},
    {"ret", translate_leave, Opcode::kReturn},
    {"exit", translate_leave, Opcode::kExit},
    {"trap", translate_leave, Opcode::kTrap},
    {"brkpt", translate_leave, Opcode::kTrap},
    {"griddepcontrol", translate_grid_dependency},
    {"setmaxnreg", translate_register_count},
    {"nanosleep", translate_sleep, Opcode::kSleep},
});

}  // namespace

std::span<const Mnemonic> control_mnemonics() { return kControlMnemonics; }

}  // namespace warpsim
