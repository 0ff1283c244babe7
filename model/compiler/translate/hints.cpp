#include "compiler/translate/handlers.h"

// Instructions that need no machine code here. Their operands are still checked.
namespace warpsim {
namespace {

/// These never fault, and a cache is free to ignore them. What is discarded may have any value.
void translate_cache_hint(Translator& translator, const Mnemonic& mnemonic) {
  const Space space = take_space(translator.suffixes());
  translator.suffixes().drop_starting_with("L");
  translator.suffixes().take("tensormap");
  translator.expect_operands(mnemonic.name.starts_with("prefetch") ? 1 : 2);
  translator.operands().address(translator.operand(0), space);
}

/// Only a profiler could see it.
void translate_profiler_event(Translator& translator, const Mnemonic& /*mnemonic*/) {
  translator.suffixes().take("mask");
  translator.expect_operands(1);
  translator.read_word(0);
}

/// No access looks at its policy, so any value serves.
void translate_policy(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Suffixes& suffixes = translator.suffixes();
  suffixes.require_one_of({"fractional", "range", "cvt"});
  suffixes.require_one_of({"b64"});
  suffixes.take("global");
  suffixes.drop_starting_with("L2");
  translator.expect_operands(1, 4);
  translator.write(0, translator.builder().literal64(0), Type::kU64);
}

constexpr auto kHintMnemonics = std::to_array<Mnemonic>({
    {"prefetch", translate_cache_hint},
    {"prefetchu", translate_cache_hint},
    {"applypriority", translate_cache_hint},
    {"discard", translate_cache_hint},
    {"pmevent", translate_profiler_event},
    {"createpolicy", translate_policy},
});

}  // namespace

std::span<const Mnemonic> hint_mnemonics() { return kHintMnemonics; }

}  // namespace warpsim
