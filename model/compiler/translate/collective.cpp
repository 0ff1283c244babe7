#include <optional>
#include <vector>

#include "compiler/translate/handlers.h"

// Instructions that threads run together: barriers, and operations across a warp.
namespace warpsim {
namespace {

/// Emits a collective on `values`, and writes its result and flag to operand 0. The member mask is
/// the last operand with .sync, and else whichever lanes are active.
void emit_collective(Translator& translator, const Operation& operation, Type result,
                     std::initializer_list<Type> values) {
  Builder& builder = translator.builder();
  const bool synchronises = translator.suffixes().take("sync");
  if (find_form(operation) == nullptr) throw UndefinedOperation{};
  translator.expect_operands(1 + values.size() + (synchronises ? 1 : 0));
  const uint32_t after = builder.skip_unless_guard();
  std::vector<Operand> sources{synchronises ? translator.read_word(1 + values.size())
                                            : builder.read_special(Special::kActiveLanes)};
  size_t index = 1;
  for (const Type type : values) {
    const Value value = translator.read(index++, type);
    sources.push_back(value.low);
    if (words_of(type) == 2) sources.push_back(value.high);
  }
  builder.effect(operation, sources);
  const Operand value = builder.add_result(result == Type::kPred);
  const bool has_flag = operation.opcode == Opcode::kShuffle ||
                        operation.opcode == Opcode::kMatch || operation.opcode == Opcode::kElect;
  const Operand flag = has_flag ? builder.add_result(true) : Operand{};
  const ptx::Operand& destination = translator.operand(0);
  const bool wants_flag = has_flag && destination.kind == ptx::Operand::Kind::kPair;
  translator.write_word(wants_flag ? destination.parts[0] : destination, value, result);
  if (wants_flag) translator.write_word(destination.parts[1], flag, Type::kPred);
  builder.place(after);
}

Operation take_collective(Translator& translator, const Mnemonic& mnemonic,
                          std::initializer_list<std::string_view> modes) {
  const uint8_t mode = translator.suffixes().require_one_of(modes);
  return Operation{mnemonic.opcode, translator.suffixes().take_type()}.with_variant(mode);
}

void translate_shuffle(Translator& translator, const Mnemonic& mnemonic) {
  emit_collective(translator, take_collective(translator, mnemonic, {"up", "down", "bfly", "idx"}),
                  Type::kU32, {Type::kU32, Type::kU32, Type::kU32});
}

void translate_vote(Translator& translator, const Mnemonic& mnemonic) {
  const Operation operation =
      take_collective(translator, mnemonic, {"all", "any", "uni", "ballot"});
  emit_collective(translator, operation, operation.type, {Type::kPred});
}

void translate_match(Translator& translator, const Mnemonic& mnemonic) {
  const Operation operation = take_collective(translator, mnemonic, {"all", "any"});
  emit_collective(translator, operation, Type::kU32, {operation.type});
}

void translate_reduce(Translator& translator, const Mnemonic& mnemonic) {
  const Operation operation =
      take_collective(translator, mnemonic, {"add", "min", "max", "and", "or", "xor"});
  emit_collective(translator, operation, operation.type, {operation.type});
}

void translate_elect(Translator& translator, const Mnemonic& mnemonic) {
  emit_collective(translator, {mnemonic.opcode}, Type::kU32, {});
}

void translate_move_matrix(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  for (const char* suffix : {"sync", "aligned", "m8n8", "trans", "b16"})
    translator.suffixes().require_one_of({suffix});
  translator.expect_operands(2);
  const uint32_t after = builder.skip_unless_guard();
  translator.write_word(
      translator.operand(0),
      builder.compute({mnemonic.opcode}, {builder.literal(kAllLanes), translator.read_word(1)}));
  builder.place(after);
}

void translate_active_mask(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  translator.suffixes().require_one_of({"b32"});
  translator.expect_operands(1);
  const uint32_t after = builder.skip_unless_guard();
  translator.write_word(translator.operand(0), builder.read_special(Special::kActiveLanes));
  builder.place(after);
}

enum class BarrierReduction : uint8_t { kCount, kAll, kAny };

void write_reduction(Translator& translator, BarrierReduction reduction) {
  Builder& builder = translator.builder();
  const bool all = reduction == BarrierReduction::kAll;
  const Operand threads = builder.read_special(all ? Special::kBarrierNoes : Special::kBarrierAyes);
  if (reduction == BarrierReduction::kCount) {
    translator.write_word(translator.operand(0), threads);
    return;
  }
  const Operation test = Operation{Opcode::kCompare}.with_variant(all ? kEqual : kGreater);
  translator.write_word(translator.operand(0),
                        builder.compute(test, {threads, builder.literal(0)}, Type::kPred),
                        Type::kPred);
}

void emit_block_barrier(Translator& translator) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  suffixes.take("cta");
  const bool aligned = suffixes.take("aligned") || translator.instruction().opcode == "bar";
  const bool arrives_only = suffixes.take("arrive");
  std::optional<BarrierReduction> reduction;
  if (!arrives_only && suffixes.require_one_of({"sync", "red"}) == 1) {
    reduction = static_cast<BarrierReduction>(suffixes.require_one_of({"popc", "and", "or"}));
    suffixes.take_type();
  }
  if (!suffixes.empty()) throw UndefinedOperation{};
  const size_t least = reduction ? 3 : 1;
  const size_t first = reduction ? 1 : 0;
  translator.expect_operands(least, least + 1);
  const size_t count = translator.instruction().operands.size();
  std::vector<Operand> sources{translator.read_word(first), count > least
                                                                ? translator.read_word(first + 1)
                                                                : builder.literal(0)};
  if (reduction) sources.push_back(translator.read_word(count - 1, Type::kPred));
  builder.effect(Operation{arrives_only ? Opcode::kBarrierArrive : Opcode::kBarrier}.with_variant(
                     aligned ? BarrierKind::kAligned : BarrierKind::kUnaligned),
                 sources);
  if (reduction) write_reduction(translator, *reduction);
}

void translate_barrier(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  const uint32_t after = builder.skip_unless_guard();
  if (translator.suffixes().take("warp")) {
    translator.suffixes().require_one_of({"sync"});
    translator.expect_operands(1);
    builder.effect({Opcode::kSyncWarp}, std::array{translator.read_word(0)});
  } else if (translator.suffixes().take("cluster")) {
    translate_cluster_barrier(translator);
  } else {
    emit_block_barrier(translator);
  }
  builder.place(after);
}

constexpr auto kCollectiveMnemonics = std::to_array<Mnemonic>({
    {"bar", translate_barrier},
    {"barrier", translate_barrier},
    {"shfl", translate_shuffle, Opcode::kShuffle},
    {"vote", translate_vote, Opcode::kVote},
    {"match", translate_match, Opcode::kMatch},
    {"redux", translate_reduce, Opcode::kReduce},
    {"elect", translate_elect, Opcode::kElect},
    {"movmatrix", translate_move_matrix, Opcode::kTransposeMatrix},
    {"activemask", translate_active_mask},
});

}  // namespace

std::span<const Mnemonic> collective_mnemonics() { return kCollectiveMnemonics; }

}  // namespace warpsim
