#include <algorithm>
#include <bit>

#include "compiler/translate/handlers.h"

namespace warpsim {

// alloca takes its room from an area of the thread's local memory beyond all frames.
namespace {

/// They keep the count of the area's bytes that are taken.
constexpr uint32_t kCountBytes = 16;

Address count_address(Builder& builder) {
  return {Space::kLocal, builder.word(builder.uniform(Uniform::Kind::kAllocaBase))};
}

Operand load_count(Translator& translator) {
  translator.kernel().result.program.uses_alloca = true;
  Builder& builder = translator.builder();
  emit_access(builder, {Opcode::kLoad}, count_address(builder), shape_of(Type::kU32), {});
  return builder.add_result();
}

void store_count(Translator& translator, Operand count) {
  translator.kernel().result.program.uses_alloca = true;
  Builder& builder = translator.builder();
  emit_access(builder, {Opcode::kStore}, count_address(builder), shape_of(Type::kU32),
              std::array{count});
}

void translate_alloca(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  const Type type = translator.suffixes().take_type();
  translator.expect_operands(2, 3);
  const uint32_t named = translator.instruction().operands.size() == 3 ? translator.number(2) : 8;
  // clang writes 0 where the stack's own alignment will do.
  const uint32_t alignment = named != 0 ? named : 16;
  if (!std::has_single_bit(alignment)) translator.fail("an alignment must be a power of two");
  const uint32_t after = builder.skip_unless_guard();
  const Value bytes = translator.read(1, type);
  const Operand first = builder.compute(
      {Opcode::kAdd}, {builder.uniform(Uniform::Kind::kAllocaBase), builder.literal(kCountBytes)});
  const Operand free = builder.compute({Opcode::kAdd}, {first, load_count(translator)});
  const Operand start = builder.compute(
      {Opcode::kAnd}, {builder.compute({Opcode::kAdd}, {free, builder.literal(alignment - 1)}),
                       builder.literal(-alignment)});
  const Value asked = builder.compute(
      {Opcode::kMinimum, Type::kU64},
      std::array{bytes.low, bytes.high, builder.literal(kAllocaBytes), builder.literal(0)},
      Type::kU64);
  const Operand count = builder.compute(
      {Opcode::kAdd}, {builder.compute({Opcode::kSubtract}, {start, first}), asked.low});
  store_count(translator, count);
  translator.write(0, builder.word(start), type);

  builder.set_guard(
      Guard::kIfTrue,
      builder.compute(Operation{Opcode::kCompare}.with_variant(kGreater),
                      {count, builder.literal(kAllocaBytes - kCountBytes)}, Type::kPred));
  const uint32_t fits = builder.skip_unless_guard();
  builder.effect(Operation{Opcode::kTrap}.with_variant(TrapReason::kLargeAlloca));
  builder.place(fits);
  builder.place(after);
}

void translate_stack_mark(Translator& translator, const Mnemonic& mnemonic) {
  const Type type = translator.suffixes().take_type();
  translator.expect_operands(1);
  if (mnemonic.name == "stacksave") {
    translator.write(0, translator.builder().word(load_count(translator)), type);
  } else {
    store_count(translator, translator.read(0, type).low);
  }
}

constexpr auto kStackMnemonics = std::to_array<Mnemonic>({
    {"alloca", translate_alloca},
    {"stacksave", translate_stack_mark},
    {"stackrestore", translate_stack_mark},
});

}  // namespace

std::span<const Mnemonic> stack_mnemonics() { return kStackMnemonics; }

void mark_allocas(Translator& translator) {
  const ptx::Function& function = *translator.symbol().function;
  if (!function.is_kernel &&
      std::ranges::count(function.instructions, "alloca", &ptx::Instruction::opcode) != 0)
    translator.frame().alloca_mark = load_count(translator);
}

void release_allocas(Translator& translator) {
  if (const std::optional<Operand> mark = translator.frame().alloca_mark)
    store_count(translator, *mark);
}

}  // namespace warpsim
