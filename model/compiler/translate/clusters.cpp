#include "compiler/translate/accesses.h"

namespace warpsim {
namespace {

/// The address in the cluster that an operand stands for.
Operand cluster_address(Translator& translator, size_t index, Type type) {
  translator.kernel().result.program.uses_clusters = true;
  static_assert(low_word(kClusterWindow) == 0);
  return translator.read(index, type).low;
}

void translate_map_address(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  const bool generic = !translator.suffixes().take("shared::cluster");
  const Type type = translator.suffixes().take_type();
  translator.expect_operands(3);
  const Operand address = cluster_address(translator, 1, type);
  const Operand mapped = builder.compute(
      {Opcode::kInsertBits}, {translator.read_word(2), address,
                              builder.literal(lowest(kWindowBytes)), builder.literal(8)});
  translator.write(0, {mapped, builder.literal(generic ? high_word(kClusterWindow) : 0)}, type);
}

void translate_rank_of_address(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  translator.suffixes().take("shared::cluster");
  const Type type = translator.suffixes().take_type();
  translator.expect_operands(2);
  translator.write_word(
      translator.operand(0),
      builder.compute({Opcode::kShiftRight}, {cluster_address(translator, 1, type),
                                              builder.literal(lowest(kWindowBytes))}));
}

constexpr auto kClusterMnemonics = std::to_array<Mnemonic>({
    {"mapa", translate_map_address},
    {"getctarank", translate_rank_of_address},
});

}  // namespace

std::span<const Mnemonic> cluster_mnemonics() { return kClusterMnemonics; }

void translate_cluster_barrier(Translator& translator) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  translator.kernel().result.program.uses_clusters = true;
  const bool waits = suffixes.require_one_of({"arrive", "wait"}) == 1;
  const bool relaxed = !waits && suffixes.take("relaxed");
  suffixes.take(waits ? "acquire" : "release");
  suffixes.take("aligned");
  translator.expect_operands(0);
  fence_if(builder, !waits && !relaxed);
  builder
      .effect(Operation{waits ? Opcode::kBarrier : Opcode::kBarrierArrive}.with_variant(
          BarrierKind::kCluster))
      .access.order.relaxed = relaxed;
  fence_if(builder, waits, FenceScope::kAcquire);
}

}  // namespace warpsim
