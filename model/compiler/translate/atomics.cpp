#include "compiler/translate/accesses.h"
#include "isa/combine.h"

namespace warpsim {
namespace {

/// Of one atom or red.
class AtomicTranslator {
 public:
  AtomicTranslator(Translator& translator, bool has_result)
      : translator_(translator), builder_(translator.builder()), first_(has_result ? 1 : 0) {}

  void run() {
    Suffixes& suffixes = translator_.suffixes();
    const Space space = take_space(suffixes);
    ordering_ = take_ordering(suffixes);
    const bool wide = suffixes.take("b128");
    const uint32_t count = suffixes.take("v8") ? 8 : suffixes.take_vector_length();
    operation_ = Operation{Opcode::kAtomic, wide ? Type::kU64 : suffixes.take_type()}.with_variant(
        take_combine(suffixes));
    suffixes.take("noftz");
    const size_t hints = translator_.take_cache_hint();
    if (!suffixes.empty() || !exists(wide, count)) throw UndefinedOperation{};
    const size_t values = operation_.variant_as<Combine>() == Combine::kCompareAndSwap ? 2 : 1;
    translator_.expect_operands(first_ + 1 + values + hints);
    address_ = writable_address(translator_, first_, space);

    fence_if(builder_, ordering_.fence_before);
    count == 1 ? update_value(values, wide) : update_vector(count);
    fence_if(builder_, ordering_.fence_after);
  }

 private:
  [[nodiscard]] bool exists(bool wide, uint32_t count) const {
    const auto combine = operation_.variant_as<Combine>();
    if (wide) return count == 1 && first_ == 1 && combine >= Combine::kExchange;
    if (count == 1) return can_combine(operation_);
    const uint32_t element_bits = bits_of(element_of(operation_.type));
    return is_float(operation_.type) && element_bits <= 32 &&
           count * bits_of(operation_.type) <= 128 &&
           combine <= (element_bits == 16 ? Combine::kMaximum : Combine::kAdd);
  }

  void emit(MemoryAccess shape, std::span<const Operand> data) {
    shape.coherent = true;
    shape.unordered = !ordering_.coherent;
    note_ordering(translator_, ordering_, address_.space, shape);
    shape.order.strong = true;
    emit_access(builder_, operation_, address_, shape, data);
  }

  void update_value(size_t values, bool wide) {
    const auto parts_of = [&](size_t index) {
      return wide ? translator_.operands().halves(translator_.operand(index))
                  : std::span(&translator_.operand(index), 1);
    };
    const Type type = operation_.type;
    std::vector<Operand> data;
    for (size_t i = 0; i < values; ++i) {
      for (const ptx::Operand& part : parts_of(first_ + 1 + i))
        append_words(data, translator_.read(part, type), type);
    }
    // So that its operands are always gathered.
    if (wide) data.resize(8, builder_.literal(0));
    emit(shape_of(type, wide ? 2 : 1), data);
    const std::array old{builder_.add_value(type), wide ? builder_.add_value(type) : Value{}};
    if (first_ == 0 || translator_.operand(0).name == "_") return;
    const auto* half = old.begin();
    for (const ptx::Operand& part : parts_of(0)) translator_.write(part, *half++, type);
  }

  /// PTX makes only its elements atomic, so each word is an atomic of its own.
  void update_vector(uint32_t count) {
    const bool halves = bits_of(operation_.type) == 16;
    const Type type = operation_.type;
    if (halves) operation_.type = type == Type::kF16 ? Type::kF16x2 : Type::kBf16x2;
    operation_.source_type = operation_.type;
    const Operand sixteen = builder_.literal(16);
    const auto values = translator_.operands().parts(translator_.operand(first_ + 1), count);
    MemoryAccess shape = shape_of(Type::kU32);
    shape.split_from_bytes = static_cast<uint8_t>(count * bytes_of(type));
    std::vector<Operand> old;
    for (size_t i = 0; i < count; i += halves ? 2 : 1) {
      Operand word = translator_.read(values[i], type).low;
      if (halves)
        word = builder_.compute({Opcode::kInsertBits}, {translator_.read(values[i + 1], type).low,
                                                        word, sixteen, sixteen});
      emit(shape, std::array{word});
      old.push_back(builder_.add_result());
      if (halves) old.push_back(builder_.compute({Opcode::kShiftRight}, {old.back(), sixteen}));
      address_.offset += static_cast<int32_t>(kWordBytes);
      shape.split_offset += kWordBytes;
    }
    if (first_ == 0 || translator_.operand(0).name == "_") return;
    auto word = old.begin();
    for (const ptx::Operand& part : translator_.operands().parts(translator_.operand(0), count))
      translator_.write_word(part, *word++, type);
  }

  Translator& translator_;
  Builder& builder_;
  /// The address's place among the operands.
  size_t first_;
  Ordering ordering_;
  Operation operation_;
  Address address_;
};

void translate_atomic(Translator& translator, const Mnemonic& mnemonic) {
  const bool has_result = mnemonic.name == "atom";
  if (has_result || !translate_async_update(translator, Opcode::kAtomic))
    AtomicTranslator(translator, has_result).run();
}

constexpr auto kAtomicMnemonics = std::to_array<Mnemonic>({
    {"atom", translate_atomic},
    {"red", translate_atomic},
    {"mbarrier", translate_mbarrier},
});

}  // namespace

std::span<const Mnemonic> atomic_mnemonics() { return kAtomicMnemonics; }

}  // namespace warpsim
