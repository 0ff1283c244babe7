#include "compiler/translate/handlers.h"

// Instructions that need no machine code here. Their operands are still checked.
namespace warpsim {
namespace {

/// These never fault, and a cache is free to ignore them. What is discarded may have any value.
void translate_cache_hint(Translator& translator, const Mnemonic& mnemonic) {
  const Space space = take_space(translator.suffixes());
  translator.suffixes().drop_starting_with("L");
  translator.expect_operands(mnemonic.name.starts_with("prefetch") ? 1 : 2);
  translator.operands().address(translator.operand(0), space);
}

/// Only a profiler could see it.
void translate_profiler_event(Translator& translator, const Mnemonic& /*mnemonic*/) {
  translator.suffixes().take("mask");
  translator.expect_operands(1);
  translator.read_word(0);
}

/// Only alloca, which is refused, moves the stack within a function. So nothing is to be restored.
void translate_stack_mark(Translator& translator, const Mnemonic& mnemonic) {
  const Type type = translator.suffixes().take_type();
  translator.expect_operands(1);
  if (mnemonic.name == "stacksave") {
    Builder& builder = translator.builder();
    translator.write(0, builder.word(builder.body().frame_base), type);
  } else {
    translator.read(0, type);
  }
}

constexpr auto kHintMnemonics = std::to_array<Mnemonic>({
    {"prefetch", translate_cache_hint},
    {"prefetchu", translate_cache_hint},
    {"applypriority", translate_cache_hint},
    {"discard", translate_cache_hint},
    {"pmevent", translate_profiler_event},
    {"stacksave", translate_stack_mark},
    {"stackrestore", translate_stack_mark},
});

}  // namespace

std::span<const Mnemonic> hint_mnemonics() { return kHintMnemonics; }

}  // namespace warpsim
