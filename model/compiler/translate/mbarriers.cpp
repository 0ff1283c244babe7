#include "compiler/translate/accesses.h"
#include "compiler/translate/wide.h"
#include "isa/combine.h"
#include "isa/mbarrier.h"

namespace warpsim {
namespace {

void store_barrier(Translator& translator, Space space, Operand count) {
  Builder& builder = translator.builder();
  constexpr uint64_t kBothCounts = 1 + (uint64_t{1} << kArrivalBits);
  const std::optional<uint32_t> known = builder.known(count);
  const Value word =
      known ? builder.literal64(*known * kBothCounts)
            : multiply_wide_32(builder, count, builder.literal(kBothCounts), Type::kU32);
  MemoryAccess shape = shape_of(Type::kU64);
  shape.coherent = true;
  emit_access(builder, {Opcode::kStore}, shared_address(translator, 0, space), shape,
              std::array{word.low, word.high});
}

void translate_arrive(Translator& translator, Space space, Combine combine) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  const bool relaxed = suffixes.take("relaxed");
  suffixes.take("release");
  suffixes.take("noComplete");
  const bool wide = take_reach(suffixes, Reach::kBlock) != Reach::kBlock;
  const bool expects = suffixes.take("expect_tx");
  translator.expect_operands(expects ? 3 : 2, 3);
  const bool counts = !expects && translator.instruction().operands.size() == 3;
  const Operand arrivals = counts ? translator.read_word(2) : builder.literal(1);
  const Operand bytes = expects ? translator.read_word(2) : builder.literal(0);
  const Address barrier = shared_address(translator, 1, space);
  fence_if(builder, wide && !relaxed);
  emit_arrival(builder, barrier, arrivals, bytes, combine).access.order.releases = !relaxed;
  translator.write(0, builder.add_value(Type::kU64), Type::kU64);
}

void translate_wait(Translator& translator, Space space, PhaseTest test) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  const bool relaxed = suffixes.take("relaxed");
  suffixes.take("acquire");
  const bool wide = take_reach(suffixes, Reach::kBlock) != Reach::kBlock;
  const bool has_parity = suffixes.take("parity");
  // A try may name a time, which is only a hint.
  translator.expect_operands(3, test == PhaseTest::kTry ? 4 : 3);
  const Operand parity =
      has_parity ? translator.read_word(2)
                 : builder.compute({Opcode::kShiftRight},
                                   {translator.read(2, Type::kU64).high, builder.literal(31)});
  Address barrier = shared_address(translator, 1, space);
  barrier.space = Space::kShared;
  MemoryAccess shape = shape_of(Type::kU64);
  shape.coherent = true;
  shape.order.strong = true;
  emit_access(builder, Operation{Opcode::kTestPhase}.with_variant(test), barrier, shape,
              std::array{parity});
  const Operand ended = builder.add_result(true);
  fence_if(builder, wide && !relaxed, FenceScope::kAcquire);
  translator.write_word(translator.operand(0), ended, Type::kPred);
}

void translate_bytes(Translator& translator, Space space, bool completes) {
  Builder& builder = translator.builder();
  translator.suffixes().take("relaxed");
  take_reach(translator.suffixes());
  translator.expect_operands(2);
  Operand bytes = translator.read_word(1);
  if (completes) bytes = builder.compute({Opcode::kNegate, Type::kS32}, {bytes});
  emit_arrival(builder, shared_address(translator, 0, space), builder.literal(0), bytes);
}

}  // namespace

void translate_mbarrier(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  suffixes.require_one_of({"b64"});
  const Space space = take_space(suffixes);
  if (const std::optional<uint8_t> drops = suffixes.take_one_of({"arrive", "arrive_drop"})) {
    translate_arrive(translator, space, drops == 1 ? Combine::kArriveAndDrop : Combine::kArrive);
  } else if (const std::optional<uint8_t> test = suffixes.take_one_of({"test_wait", "try_wait"})) {
    translate_wait(translator, space, static_cast<PhaseTest>(*test));
  } else if (const std::optional<uint8_t> way =
                 suffixes.take_one_of({"expect_tx", "complete_tx"})) {
    translate_bytes(translator, space, way == 1);
  } else if (suffixes.take("pending_count")) {
    translator.expect_operands(2);
    translator.write_word(translator.operand(0),
                          builder.compute({Opcode::kAnd}, {translator.read(1, Type::kU64).low,
                                                           builder.literal(kMostArrivals)}));
  } else {
    const bool starts = suffixes.require_one_of({"init", "inval"}) == 0;
    translator.expect_operands(starts ? 2 : 1);
    store_barrier(translator, space, starts ? translator.read_word(1) : builder.literal(0));
  }
}

/// Accesses to one block keep their order, so the mbarrier hears of the data after it has landed.
bool translate_async_update(Translator& translator, Opcode opcode) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  if (!suffixes.take("async")) return false;
  suffixes.require_one_of({"mbarrier::complete_tx::bytes"});
  const Space space = take_space(suffixes);
  take_ordering(suffixes);
  const uint32_t count = suffixes.take_vector_length();
  Operation operation{opcode, suffixes.take_type()};
  if (opcode == Opcode::kAtomic) {
    operation = operation.with_variant(take_combine(suffixes));
    if (count != 1 || !can_combine(operation) ||
        operation.variant_as<Combine>() >= Combine::kExchange)
      throw UndefinedOperation{};
  }
  translator.expect_operands(3);
  std::vector<Operand> data;
  for (const ptx::Operand& part : translator.operands().parts(translator.operand(1), count))
    append_words(data, translator.read(part, operation.type), operation.type);
  MemoryAccess shape = shape_of(operation.type, count);
  shape.coherent = true;
  shape.order.strong = opcode == Opcode::kAtomic;
  emit_access(builder, operation, shared_address(translator, 0, space), shape, data);
  emit_arrival(builder, shared_address(translator, 2, space), builder.literal(0),
               builder.literal(-shape.bytes()));
  return true;
}

}  // namespace warpsim
