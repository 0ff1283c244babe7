#include "compiler/translate/accesses.h"

#include <cstddef>

#include "compiler/translate/wide.h"
#include "isa/combine.h"
#include "isa/tensor_map.h"

namespace warpsim {

// cp.async, and the bulk copies of the tensor memory accelerator.
namespace {

/// Zero-extended to 32 bits, and with its offset added.
Operand shared_word(Translator& translator, size_t index, Space space) {
  return translator.operands().value_of(shared_address(translator, index, space)).low;
}

void translate_thread_copy(Translator& translator) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  const bool passes_l1 = suffixes.require_one_of({"ca", "cg"}) == 1;
  suffixes.require_one_of({"global"});
  suffixes.require_one_of({"shared", "shared::cta"});
  const size_t hints = translator.take_cache_hint();
  suffixes.take_one_of({"L2::64B", "L2::128B", "L2::256B"});
  translator.expect_operands(3 + hints, 4 + hints);
  const uint32_t bytes = translator.number(2);
  if (bytes != 16 && (passes_l1 || (bytes != 4 && bytes != 8)))
    translator.fail("cp.async copies 16 bytes, or with .ca 4 or 8");

  std::vector data{shared_word(translator, 0, Space::kShared)};
  if (translator.instruction().operands.size() - hints == 4) {
    const ptx::Variable* size = translator.names().variable(translator.operand(3).name);
    const bool ignores = size != nullptr && size->type == "pred";
    data.push_back(
        ignores ? builder.compute({Opcode::kSelect}, {builder.literal(0), builder.literal(bytes),
                                                      translator.read_word(3, Type::kPred)})
                : translator.read_word(3));
    if (builder.known(data.back()) == bytes) data.pop_back();
  }
  MemoryAccess shape = shape_of(Type::kU32, bytes / kWordBytes);
  shape.coherent = shape.unordered = passes_l1;
  emit_access(builder, {Opcode::kCopyAsync},
              translator.operands().address(translator.operand(1), Space::kGlobal), shape, data);
}

void translate_copy_arrival(Translator& translator) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  suffixes.require_one_of({"arrive"});
  suffixes.require_one_of({"b64"});
  const bool counted = suffixes.take("noinc");
  translator.expect_operands(1);
  Address barrier = shared_address(translator, 0, take_space(suffixes));
  barrier.space = Space::kShared;
  if (!counted) emit_arrival(builder, barrier, builder.literal(-1U), builder.literal(0));
  emit_arrival(builder, barrier, builder.literal(1), builder.literal(0)).access.after_copies = true;
}

/// Appends a bulk copy's global address and size, or its tensor map and coordinates.
void append_global_side(Translator& translator, size_t index, uint32_t rank,
                        std::vector<Operand>& sources) {
  ptx::Operand place = translator.operand(index);
  if (rank != 0 && place.parts.size() != 2) translator.fail("expected [tensor map, {coordinates}]");
  if (rank != 0) place.parts.pop_back();
  append_words(sources,
               generic_address(translator, translator.operands().address(place, Space::kGeneric)),
               Type::kU64);
  if (rank == 0) {
    sources.push_back(translator.read_word(2));
    return;
  }
  for (const ptx::Operand& coordinate :
       translator.operands().parts(translator.operand(index).parts[1], rank))
    sources.push_back(translator.read(coordinate, Type::kS32).low);
}

/// PTX names the space that it goes to first.
BulkShape::Way take_way(Translator& translator) {
  using Way = BulkShape::Way;
  Suffixes& suffixes = translator.suffixes();
  const bool stores = suffixes.take("bulk_group");
  if (!stores) suffixes.require_one_of({"mbarrier::complete_tx::bytes"});
  suffixes.require_one_of({"shared::cta", "shared::cluster", "shared"});
  if (suffixes.take("global")) return stores ? Way::kOut : Way::kIn;
  if (stores || !suffixes.take("shared::cluster")) throw UndefinedOperation{};
  return Way::kAcross;
}

void translate_bulk_copy(Translator& translator) {
  using Way = BulkShape::Way;
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  BulkShape shape{.multicast = suffixes.take("multicast::cluster"),
                  .reduces = suffixes.take("reduce")};
  if (suffixes.take("tensor")) {
    shape.rank = suffixes.require_one_of({"1d", "2d", "3d", "4d", "5d"}) + 1;
    suffixes.take("tile");
  }
  const size_t hints = translator.take_cache_hint();
  if (suffixes.take("prefetch")) {
    for (const char* suffix : {"L2", "global"}) suffixes.require_one_of({suffix});
    return;
  }
  shape.way = take_way(translator);
  Operation operation{Opcode::kCopyBulk};
  if (shape.reduces) {
    operation = Operation{Opcode::kCopyBulk, shape.rank == 0 ? suffixes.take_type() : Type::kU32}
                    .with_variant(take_combine(suffixes));
    suffixes.take("noftz");
    if (shape.way == Way::kIn || !can_reduce_in_bulk(operation) ||
        operation.variant_as<Combine>() >= Combine::kExchange)
      throw UndefinedOperation{};
  }
  if (!suffixes.empty() || (shape.way != Way::kIn && shape.multicast) ||
      (shape.way == Way::kAcross && shape.rank != 0))
    throw UndefinedOperation{};
  translator.kernel().result.program.uses_clusters |= shape.multicast;

  const size_t barrier = shape.rank == 0 ? 3 : 2;
  translator.expect_operands(barrier + (shape.way != Way::kOut ? 1 : 0) +
                             (shape.multicast ? 1 : 0) + hints);
  const Operand zero = builder.literal(0);
  std::vector sources{
      shared_word(translator, shape.way == Way::kIn ? 0 : 1, Space::kCluster),
      shape.way != Way::kOut ? shared_word(translator, barrier, Space::kCluster) : zero,
      shape.multicast ? translator.read_word(barrier + 1, Type::kU16) : zero};
  if (shape.way == Way::kAcross) {
    sources.insert(sources.end(),
                   {shared_word(translator, 0, Space::kCluster), zero, translator.read_word(2)});
  } else {
    append_global_side(translator, shape.way == Way::kIn ? 1 : 0, shape.rank, sources);
  }
  builder.effect(operation, sources).bulk = shape;
}

void translate_copy(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Suffixes& suffixes = translator.suffixes();
  suffixes.require_one_of({"async"});
  const bool bulk = suffixes.take("bulk");
  if (translate_grouping(translator, bulk ? Token::kBulkStore : Token::kCopy)) return;
  if (bulk) {
    translate_bulk_copy(translator);
  } else if (suffixes.take("mbarrier")) {
    translate_copy_arrival(translator);
  } else {
    translate_thread_copy(translator);
  }
}

void translate_field_change(Translator& translator) {
  struct Field {
    size_t offset;
    Type type;
    /// 0 if it is not one for each axis.
    uint32_t count;
  };
  static constexpr auto kFields = std::to_array<Field>({
      {offsetof(TensorMap, address), Type::kU64, 0},
      {offsetof(TensorMap, last_axis), Type::kU32, 0},
      {offsetof(TensorMap, box), Type::kU32, kMaxTensorRank},
      {offsetof(TensorMap, sizes), Type::kU32, kMaxTensorRank},
      {offsetof(TensorMap, strides), Type::kU64, kMaxTensorRank - 1},
      {offsetof(TensorMap, steps), Type::kU32, kMaxTensorRank},
      {offsetof(TensorMap, data_type), Type::kU32, 0},
      {offsetof(TensorMap, interleave), Type::kU32, 0},
      {offsetof(TensorMap, swizzle), Type::kU32, 0},
      {offsetof(TensorMap, fills_with_nan), Type::kU32, 0},
  });
  Suffixes& suffixes = translator.suffixes();
  for (const char* suffix : {"tile", "b1024"}) suffixes.require_one_of({suffix});
  const Field& field = kFields[suffixes.require_one_of(
      {"global_address", "rank", "box_dim", "global_dim", "global_stride", "element_stride",
       "elemtype", "interleave_layout", "swizzle_mode", "fill_mode"})];
  if (suffixes.take_type() != field.type) throw UndefinedOperation{};
  translator.expect_operands(field.count != 0 ? 3 : 2);
  const uint32_t axis = field.count != 0 ? translator.number(1) : 0;
  // No axis has a fifth stride.
  if (axis >= kMaxTensorRank) translator.fail("a tensor has at most five axes");
  if (axis != 0 && axis == field.count) return;
  std::vector<Operand> data;
  append_words(data, translator.read(translator.instruction().operands.back(), field.type),
               field.type);
  Address address = writable_address(translator, 0, take_space(suffixes));
  address.offset += static_cast<int32_t>(field.offset + size_t{axis} * bytes_of(field.type));
  emit_access(translator.builder(), {Opcode::kStore}, address, shape_of(field.type), data);
}

/// Each lane copies a word.
void translate_map_copy(Translator& translator) {
  Builder& builder = translator.builder();
  for (const char* suffix :
       {"global", "shared::cta", "tensormap::generic", "release", "sync", "aligned"})
    translator.suffixes().require_one_of({suffix});
  take_reach(translator.suffixes());
  translator.expect_operands(3);
  if (translator.number(2) != sizeof(TensorMap)) translator.fail("a tensor map has 128 bytes");
  const uint32_t after = builder.skip_unless_guard();
  builder.effect({Opcode::kSyncWarp}, std::array{builder.literal(kAllLanes)});
  const Operand bytes = builder.compute({Opcode::kShiftLeft},
                                        {builder.read_special(Special::kLane), builder.literal(2)});
  Address from = shared_address(translator, 1, Space::kShared);
  from.base.low = builder.compute({Opcode::kAdd}, {from.base.low, bytes});
  Address to = writable_address(translator, 0, Space::kGlobal);
  to.base = add_64(builder, Opcode::kAdd, to.base, builder.word(bytes));
  emit_access(builder, {Opcode::kLoad}, from, shape_of(Type::kU32), {});
  emit_access(builder, {Opcode::kStore}, to, shape_of(Type::kU32),
              std::array{builder.add_result()});
  fence_if(builder, true);
  meet_if_checked(translator);
  builder.place(after);
}

void translate_map_change(Translator& translator, const Mnemonic& /*mnemonic*/) {
  const bool replaces = translator.suffixes().require_one_of({"replace", "cp_fenceproxy"}) == 0;
  replaces ? translate_field_change(translator) : translate_map_copy(translator);
}

constexpr auto kCopyMnemonics = std::to_array<Mnemonic>({
    {"cp", translate_copy},
    {"tensormap", translate_map_change},
});

}  // namespace

std::span<const Mnemonic> copy_mnemonics() { return kCopyMnemonics; }

bool translate_grouping(Translator& translator, Token token) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  const bool both = token == Token::kCopy && suffixes.take("wait_all");
  const bool commits = both || suffixes.take("commit_group");
  const bool waits = both || suffixes.take("wait_group");
  if (!commits && !waits) return false;
  translator.expect_operands(commits ? 0 : 1);
  const uint32_t after = builder.skip_unless_guard();
  if (commits) builder.effect(Operation{Opcode::kCommit}.with_variant(token));
  // The four tensor cores work in step. Programs count on it: one warp's wait speaks for all.
  if (commits && token == Token::kMultiply)
    builder.effect(Operation{Opcode::kBarrier}.with_variant(BarrierKind::kWarpgroup));
  if (waits) {
    builder
        .effect(Operation{Opcode::kAwait}.with_variant(token),
                std::array{builder.literal(both ? 0 : translator.number(0))})
        .access.read_only = token == Token::kBulkStore && suffixes.take("read");
  }
  builder.place(after);
  return true;
}

}  // namespace warpsim
