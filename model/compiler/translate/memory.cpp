#include <optional>
#include <vector>

#include "compiler/translate/handlers.h"
#include "isa/combine.h"

namespace warpsim {
namespace {

struct Ordering {
  bool coherent = false;
  bool fence_before = false;
  bool fence_after = false;
  bool read_only = false;
  bool system = false;
};

/// In the order of their suffixes.
enum class Reach : uint8_t { kGpu, kSystem, kGlobal, kCluster, kBlock };

Reach take_reach(Suffixes& suffixes) {
  return static_cast<Reach>(
      suffixes.take_one_of({"gpu", "sys", "gl", "cluster", "cta"}).value_or(0));
}

Ordering take_ordering(Suffixes& suffixes) {
  const Reach reach = take_reach(suffixes);
  const bool wide = reach != Reach::kBlock;
  const bool both = suffixes.take("acq_rel");
  const bool acquire = both || suffixes.take("acquire");
  const bool release = both || suffixes.take("release");
  suffixes.take("mmio");
  const bool is_volatile = suffixes.take_one_of({"volatile", "cv"}).has_value();
  const bool uncached = is_volatile || suffixes.take_one_of({"relaxed", "cg"}).has_value();
  const bool read_only = suffixes.take("nc");
  // These are hints, which a cache may ignore.
  while (suffixes.take_one_of({"weak", "ca", "cs", "lu", "wb", "wt"})) {
  }
  for (const char* hint : {"L1::", "L2::evict", "L2::64B", "L2::128B", "L2::256B"})
    suffixes.drop_starting_with(hint);
  return {uncached || acquire || release, wide && release, wide && acquire, read_only,
          is_volatile || reach == Reach::kSystem};
}

void note_system_access(Translator& translator, const Ordering& ordering, Space space,
                        MemoryAccess& shape) {
  shape.system = ordering.system && (space == Space::kGlobal || space == Space::kGeneric);
  translator.kernel().result.program.talks_to_system |= shape.system;
}

void fence_if(Builder& builder, bool needed) {
  if (needed) builder.effect({Opcode::kFence});
}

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
  if (!suffixes.empty()) throw UndefinedOperation{};
  translator.expect_operands(2);
  return {space, ordering, count, type, halved};
}

void append_words(std::vector<Operand>& words, Value value, Type type) {
  words.push_back(value.low);
  if (words_of(type) == 2) words.push_back(value.high);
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
  note_system_access(translator, ordering, address.space, shape);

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

Address writable_address(Translator& translator, size_t index, Space space) {
  const Address address = translator.operands().address(translator.operand(index), space);
  if (address.space == Space::kConstant || address.space == Space::kParameter) {
    translator.fail("constant memory and a kernel's parameters cannot be written");
  }
  return address;
}

void translate_store(Translator& translator, const Mnemonic& /*mnemonic*/) {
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
  note_system_access(translator, ordering, address.space, shape);
  fence_if(translator.builder(), ordering.fence_before);
  emit_access(translator.builder(), {Opcode::kStore}, address, shape, data);
}

void translate_atomic(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  const Space space = take_space(suffixes);
  const Ordering ordering = take_ordering(suffixes);
  Operation operation{Opcode::kAtomic, suffixes.take_type()};
  operation.variant = suffixes.require_one_of(
      {"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"});
  suffixes.take("noftz");
  if (!suffixes.empty() || !can_combine(operation)) throw UndefinedOperation{};

  const size_t first = mnemonic.name == "atom" ? 1 : 0;
  const size_t values = operation.variant_as<Combine>() == Combine::kCompareAndSwap ? 2 : 1;
  translator.expect_operands(first + 1 + values);
  std::vector<Operand> data;
  for (size_t i = 0; i < values; ++i)
    append_words(data, translator.read(first + 1 + i, operation.type), operation.type);
  const Address address = writable_address(translator, first, space);
  MemoryAccess shape = shape_of(operation.type);
  shape.coherent = true;
  shape.unordered = !ordering.coherent;
  note_system_access(translator, ordering, address.space, shape);
  fence_if(builder, ordering.fence_before);
  emit_access(builder, operation, address, shape, data);
  const Value old = builder.add_value(operation.type);
  if (first == 1) translator.write(0, old, operation.type);
  fence_if(builder, ordering.fence_after);
}

/// Every proxy here goes the one way to memory, so their fences are ordinary ones.
void translate_fence(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Suffixes& suffixes = translator.suffixes();
  suffixes.take_one_of({"sc", "acq_rel", "acquire", "release"});
  suffixes.take("mbarrier_init");
  suffixes.drop_starting_with("sync_restrict::");
  const Reach reach = take_reach(suffixes);
  translator.kernel().result.program.talks_to_system |= reach == Reach::kSystem;
  bool wide = reach != Reach::kBlock;
  const bool proxy = suffixes.take("proxy");
  if (proxy) {
    suffixes.require_one_of({"alias", "async", "async::generic", "tensormap::generic"});
    if (suffixes.take_one_of({"global", "shared::cluster", "shared::cta"}) == 2) wide = false;
  }
  translator.expect_operands(0, proxy ? 2 : 0);
  translator.builder().effect(
      Operation{Opcode::kFence}.with_variant(wide ? FenceScope::kDevice : FenceScope::kBlock));
}

void translate_texture(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  const uint32_t dimensions = suffixes.require_one_of({"1d", "2d"}) + 1U;
  suffixes.require_one_of({"v4"});
  suffixes.take("base");
  const Type type = suffixes.take_type();
  const Operation operation{Opcode::kTexture, type, suffixes.take_type()};
  const auto& operands = translator.instruction().operands;
  if (!suffixes.empty() || bits_of(type) != 32 || operands.size() != 2 ||
      operands[1].parts.size() != 2 || operands[0].kind == ptx::Operand::Kind::kPair ||
      translator.operands().parts(operands[1].parts[1]).size() < dimensions) {
    throw UndefinedOperation{};
  }
  std::vector<Operand> sources;
  append_words(sources, translator.read(operands[1].parts[0], Type::kU64), Type::kU64);
  for (const ptx::Operand& coordinate :
       translator.operands().parts(operands[1].parts[1]).first(dimensions))
    sources.push_back(translator.read(coordinate, operation.source_type).low);
  builder.effect(operation, sources);
  std::array<Operand, 4> channels;
  for (Operand& channel : channels) channel = builder.add_result();
  const auto* channel = channels.begin();
  for (const ptx::Operand& part : translator.operands().parts(operands[0], 4))
    translator.write_word(part, *channel++);
}

constexpr auto kMemoryMnemonics = std::to_array<Mnemonic>({
    {"ld", translate_load},
    {"ldu", translate_load},
    {"st", translate_store},
    {"atom", translate_atomic},
    {"red", translate_atomic},
    {"membar", translate_fence},
    {"fence", translate_fence},
    {"tex", translate_texture},
});

}  // namespace

std::span<const Mnemonic> memory_mnemonics() { return kMemoryMnemonics; }

Space take_space(Suffixes& suffixes) {
  if (suffixes.take("shared::cta")) return Space::kShared;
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
