#include "compiler/translate/accesses.h"

#include "compiler/translate/wide.h"

namespace warpsim {

Reach take_reach(Suffixes& suffixes, Reach unless_named) {
  const std::optional<uint8_t> named = suffixes.take_one_of({"gpu", "sys", "gl", "cluster", "cta"});
  return named ? static_cast<Reach>(*named) : unless_named;
}

Ordering take_ordering(Suffixes& suffixes, Reach unless_named) {
  const Reach reach = take_reach(suffixes, unless_named);
  const bool wide = reach != Reach::kBlock;
  const bool both = suffixes.take("acq_rel");
  const bool acquire = both || suffixes.take("acquire");
  const bool release = both || suffixes.take("release");
  suffixes.take("mmio");
  const bool is_volatile = suffixes.take_one_of({"volatile", "cv"}).has_value();
  const bool relaxed = suffixes.take("relaxed");
  const bool uncached = is_volatile || relaxed || suffixes.take("cg");
  const bool read_only = suffixes.take("nc");
  // These are hints, which a cache may ignore.
  while (suffixes.take_one_of({"weak", "ca", "cs", "lu", "wb", "wt"})) {
  }
  for (const char* hint : {"L1::", "L2::evict", "L2::64B", "L2::128B", "L2::256B"})
    suffixes.drop_starting_with(hint);
  const MemoryOrder order{
      is_volatile || relaxed || acquire || release, is_volatile, relaxed, acquire, release, !wide};
  return {uncached || acquire || release,
          wide && release,
          wide && acquire,
          read_only,
          is_volatile || reach == Reach::kSystem,
          order};
}

void note_ordering(Translator& translator, const Ordering& ordering, Space space,
                   MemoryAccess& shape) {
  shape.order = ordering.order;
  shape.system = ordering.system && (space == Space::kGlobal || space == Space::kGeneric);
  translator.kernel().result.program.talks_to_system |= shape.system;
}

void fence_if(Builder& builder, bool needed, FenceScope scope) {
  if (needed) builder.effect(Operation{Opcode::kFence}.with_variant(scope));
}

void meet_if_checked(Translator& translator) {
  Builder& builder = translator.builder();
  if (translator.kernel().as_written)
    builder.effect({Opcode::kSyncWarp}, std::array{builder.literal(kAllLanes)});
}

void append_words(std::vector<Operand>& words, Value value, Type type) {
  words.push_back(value.low);
  if (words_of(type) == 2) words.push_back(value.high);
}

Combine take_combine(Suffixes& suffixes) {
  return static_cast<Combine>(suffixes.require_one_of(
      {"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}));
}

Address writable_address(Translator& translator, size_t index, Space space) {
  const Address address = translator.operands().address(translator.operand(index), space);
  if (address.space == Space::kConstant || address.space == Space::kParameter) {
    translator.fail("constant memory and a kernel's parameters cannot be written");
  }
  return address;
}

Address shared_address(Translator& translator, size_t index, Space space) {
  Builder& builder = translator.builder();
  Address address = translator.operands().address(translator.operand(index), space);
  if (address.space == Space::kGeneric) {
    address.space = translator.kernel().in_cluster ? Space::kCluster : Space::kShared;
    address.base.high = builder.literal(0);
    address.offset = static_cast<int32_t>(static_cast<uint32_t>(address.offset) -
                                          low_word(window_of(translator, Space::kShared)));
  }
  if (address.space != Space::kShared && address.space != Space::kCluster)
    translator.fail("the address must be in shared memory");
  return address;
}

Value generic_address(Translator& translator, const Address& address) {
  Builder& builder = translator.builder();
  const uint64_t window =
      address.space == Space::kGeneric ? 0 : window_of(translator, address.space);
  return add_64(builder, Opcode::kAdd, address.base,
                builder.literal64(window + static_cast<uint64_t>(address.offset)));
}

uint64_t window_of(Translator& translator, Space space) {
  switch (space) {
    case Space::kGlobal:
      return 0;
    case Space::kShared:
    case Space::kCluster:
      return translator.kernel().in_cluster ? kClusterWindow : kSharedWindow;
    case Space::kLocal:
      return kLocalWindow;
    case Space::kParameter:
      return translator.symbol().function->is_kernel ? kParameterWindow : kLocalWindow;
    case Space::kConstant:
      return translator.kernel().variables.constant_base;
    default:
      throw UndefinedOperation{};
  }
}

Node& emit_arrival(Builder& builder, const Address& barrier, Operand arrivals, Operand bytes,
                   Combine combine) {
  MemoryAccess shape = shape_of(Type::kU64);
  shape.coherent = true;
  shape.atomic_method = AtomicMethod::kMerged;
  shape.order = {.strong = true, .releases = true};
  return emit_access(builder, Operation{Opcode::kAtomic, Type::kU64}.with_variant(combine), barrier,
                     shape, std::array{arrivals, bytes});
}

}  // namespace warpsim
