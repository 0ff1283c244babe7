#include <optional>
#include <vector>

#include "compiler/translate/handlers.h"

#include "compiler/translate/accesses.h"

namespace warpsim {
namespace {

/// What the suffixes of a load or store say.
struct Transfer {
  Space space;
  Ordering ordering;
  uint32_t count;
  Type type;
  /// It is .b128, which moves as two of .b64.
  bool halved;
};

Transfer take_transfer(Translator& translator) {
  Suffixes& suffixes = translator.suffixes();
  const Space space = take_space(suffixes);
  const Ordering ordering = take_ordering(suffixes);
  const bool halved = suffixes.take("b128");
  const uint32_t count = halved ? 2 : suffixes.take_vector_length();
  const Type type = halved ? Type::kU64 : suffixes.take_type();
  const size_t hints = translator.take_cache_hint();
  if (!suffixes.empty()) throw UndefinedOperation{};
  translator.expect_operands(2 + hints);
  return {space, ordering, count, type, halved};
}

/// Whole words at fixed places among the parameters or constants are operands, and need no load.
bool read_uniform_words(Translator& translator, const Address& address, const MemoryAccess& shape,
                        std::vector<Operand>& words) {
  Builder& builder = translator.builder();
  const bool constant = address.space == Space::kConstant;
  const std::optional<uint32_t> base = builder.known(address.base.low);
  if ((!constant && address.space != Space::kParameter) || !base ||
      shape.element_bytes != kWordBytes) {
    return false;
  }
  const uint32_t offset = *base + static_cast<uint32_t>(address.offset);
  const KernelContext& kernel = translator.kernel();
  const uint64_t size =
      constant ? kernel.variables.constant_bytes : kernel.result.program.parameter_bytes;
  if (uint64_t{offset} + shape.bytes() > size || offset % kWordBytes != 0) return false;
  const Uniform::Kind kind = constant ? Uniform::Kind::kConstant : Uniform::Kind::kParameter;
  for (uint32_t i = 0; i < shape.elements; ++i)
    words.push_back(builder.uniform(kind, offset + i * kWordBytes));
  return true;
}

void translate_load(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  const auto [space, ordering, count, type, halved] = take_transfer(translator);
  MemoryAccess shape = shape_of(type, count);
  shape.coherent = ordering.coherent;
  shape.read_only = ordering.read_only;
  const Address address = translator.operands().address(translator.operand(1), space);
  note_ordering(translator, ordering, address.space, shape);

  std::vector<Operand> words;
  if (!read_uniform_words(translator, address, shape, words)) {
    emit_access(builder, {Opcode::kLoad}, address, shape, {});
    for (uint32_t i = 0; i < shape.elements; ++i) words.push_back(builder.add_result());
  }
  auto word = words.begin();
  const ptx::Operand& target = translator.operand(0);
  for (const ptx::Operand& part :
       halved ? translator.operands().halves(target) : translator.operands().parts(target, count)) {
    const Operand low = *word++;
    translator.write(part, words_of(type) == 2 ? Value{low, *word++} : builder.word(low), type);
  }
  fence_if(builder, ordering.fence_after);
}

void translate_store(Translator& translator, const Mnemonic& /*mnemonic*/) {
  if (translate_async_update(translator, Opcode::kStore)) return;
  const auto [space, ordering, count, type, halved] = take_transfer(translator);
  MemoryAccess shape = shape_of(type, count);
  shape.coherent = ordering.coherent;
  std::vector<Operand> data;
  const ptx::Operand& source = translator.operand(1);
  for (const ptx::Operand& part :
       halved ? translator.operands().halves(source) : translator.operands().parts(source, count)) {
    append_words(data, translator.read(part, type), type);
  }
  const Address address = writable_address(translator, 0, space);
  note_ordering(translator, ordering, address.space, shape);
  fence_if(translator.builder(), ordering.fence_before);
  emit_access(translator.builder(), {Opcode::kStore}, address, shape, data);
}

/// Copies and tensor cores reach memory in order with the SM's other accesses, so a fence between
/// those proxies binds only the compiler. So does one for shared memory alone, where accesses take
/// effect at issue.
void translate_fence(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Suffixes& suffixes = translator.suffixes();
  const std::optional<uint8_t> way = suffixes.take_one_of({"acquire", "release", "sc", "acq_rel"});
  const bool only_acquires = way == 0;
  const bool of_shared = suffixes
                             .take_one_of({"mbarrier_init", "sync_restrict::shared::cta",
                                           "sync_restrict::shared::cluster"})
                             .has_value();
  const Reach reach = take_reach(suffixes);
  translator.kernel().result.program.talks_to_system |= reach == Reach::kSystem;
  using enum FenceScope;
  FenceScope scope = reach != Reach::kBlock && !of_shared ? kDevice : kBlock;
  const bool proxy = suffixes.take("proxy");
  if (proxy) {
    const uint8_t kind =
        suffixes.require_one_of({"async", "async::generic", "tensormap::generic", "alias"});
    suffixes.take_one_of({"global", "shared::cluster", "shared::cta"});
    if (kind < 2) scope = kBlock;
    if (kind == 2) scope = only_acquires ? kTensorMaps : kDevice;
  }
  translator.expect_operands(0, proxy ? 2 : 0);
  translator.builder().effect(Operation{Opcode::kFence}.with_variant(scope)).access.order = {
      .acquires = !proxy && way != 1,
      .releases = !proxy && !only_acquires,
      .block_scope = reach == Reach::kBlock};
}

constexpr auto kMemoryMnemonics = std::to_array<Mnemonic>({
    {"ld", translate_load},
    {"ldu", translate_load},
    {"st", translate_store},

    {"membar", translate_fence},
    {"fence", translate_fence},
});

}  // namespace

std::span<const Mnemonic> memory_mnemonics() { return kMemoryMnemonics; }

Space take_space(Suffixes& suffixes) {
  if (suffixes.take("shared::cta")) return Space::kShared;
  if (suffixes.take("shared::cluster")) return Space::kCluster;
  if (suffixes.take_one_of({"param::entry", "param::func"})) return Space::kParameter;
  return static_cast<Space>(
      suffixes.take_one_of({"", "global", "shared", "local", "const", "param"}).value_or(0));
}

MemoryAccess shape_of(Type type, uint32_t count) {
  if (type == Type::kPred || size_t{count} * words_of(type) > kMaxDestinations)
    throw UndefinedOperation{};
  return {Space::kGeneric, static_cast<uint8_t>(bytes_of(type) / words_of(type)),
          static_cast<uint8_t>(count * words_of(type)), is_signed(type)};
}

Node& emit_access(Builder& builder, const Operation& operation, const Address& address,
                  MemoryAccess shape, std::span<const Operand> data) {
  Node& node = builder.effect(operation, std::array{address.base.low, address.base.high});
  for (const Operand word : data) node.add_source(word);
  shape.space = address.space;
  shape.offset = address.offset;
  node.access = shape;
  node.past_frame = address.past_frame;
  return node;
}

}  // namespace warpsim
