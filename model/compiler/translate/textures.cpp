#include "compiler/translate/accesses.h"
#include "isa/combine.h"
#include "isa/texture_use.h"

// The instructions on texture and surface objects.
namespace warpsim {
namespace {

Geometry take_geometry(Suffixes& suffixes) {
  return static_cast<Geometry>(suffixes.require_one_of({"1d", "2d", "3d", "a1d", "a2d"}));
}

/// The sources of a kTexture, from `[handle, {coordinates}]`. There a layer comes first.
std::vector<Operand> read_object_operand(Translator& translator, size_t index, Geometry geometry,
                                         Type coordinate_type) {
  const ptx::Operand& operand = translator.operand(index);
  if (operand.kind != ptx::Operand::Kind::kAddress || operand.parts.size() != 2)
    throw UndefinedOperation{};
  const std::span<const ptx::Operand> coordinates = translator.operands().parts(operand.parts[1]);
  const size_t layers = is_layered(geometry) ? 1 : 0;
  if (coordinates.size() < layers + axes_of(geometry)) throw UndefinedOperation{};
  std::vector<Operand> sources;
  append_words(sources, translator.read(operand.parts[0], Type::kU64), Type::kU64);
  for (const ptx::Operand& coordinate : coordinates.subspan(layers, axes_of(geometry)))
    sources.push_back(translator.read(coordinate, coordinate_type).low);
  if (layers != 0) sources.push_back(translator.read(coordinates[0], Type::kU32).low);
  return sources;
}

/// tex and tld4.
void translate_texture(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  TextureUse use{TextureUse::Kind::kSample, take_geometry(suffixes)};
  suffixes.require_one_of({"v4"});
  const Type type = suffixes.take_type();
  const Type coordinate_type = suffixes.take_type();
  if (mnemonic.name == "tld4") {
    use.kind = TextureUse::Kind::kGather;
    use.choice = suffixes.require_one_of({"r", "g", "b", "a"});
    if (axes_of(use.geometry) != 2 || !is_float(coordinate_type)) throw UndefinedOperation{};
  } else {
    suffixes.take("base");
    if (!is_float(coordinate_type)) use.kind = TextureUse::Kind::kFetch;
    if (!is_float(coordinate_type) && use.geometry == Geometry::k1D)
      use.geometry = Geometry::kBuffer;
  }
  const auto& operands = translator.instruction().operands;
  if (!suffixes.empty() || bits_of(type) != 32 || bits_of(coordinate_type) != 32 ||
      operands.size() != 2 || operands[0].kind == ptx::Operand::Kind::kPair) {
    throw UndefinedOperation{};
  }
  builder.effect(Operation{Opcode::kTexture, type, coordinate_type}.with_variant(use.variant()),
                 read_object_operand(translator, 1, use.geometry, coordinate_type));
  std::array<Operand, 4> channels;
  for (Operand& channel : channels) channel = builder.add_result();
  const auto* channel = channels.begin();
  for (const ptx::Operand& part : translator.operands().parts(operands[0], 4))
    translator.write_word(part, *channel++);
}

/// txq and suq. NVIDIA's driver loads no module that asks an object for anything but its size.
void translate_size_query(Translator& translator, const Mnemonic& mnemonic) {
  Suffixes& suffixes = translator.suffixes();
  const TextureUse use{.kind = mnemonic.name == "txq" ? TextureUse::Kind::kTextureSize
                                                      : TextureUse::Kind::kSurfaceSize,
                       .choice = suffixes.require_one_of({"width", "height", "depth"})};
  suffixes.require_one_of({"b32"});
  if (!suffixes.empty()) throw UndefinedOperation{};
  translator.expect_operands(2);
  const ptx::Operand& object = translator.operand(1);
  if (object.kind != ptx::Operand::Kind::kAddress || object.parts.size() != 1)
    throw UndefinedOperation{};
  const Value handle = translator.read(object.parts[0], Type::kU64);
  translator.builder().effect(Operation{Opcode::kTexture}.with_variant(use.variant()),
                              std::array{handle.low, handle.high});
  translator.write_word(translator.operand(0), translator.builder().add_result());
}

/// Of one suld, sust or sured. As on Kepler, one instruction finds the address and a predicate, and
/// an access to global memory follows.
class SurfaceTranslator {
 public:
  SurfaceTranslator(Translator& translator, Opcode opcode)
      : translator_(translator), builder_(translator.builder()), operation_{opcode} {}

  void run() {
    take_suffixes();
    translator_.expect_operands(2);
    // The access needs the guard for the predicate.
    const std::optional<uint32_t> after =
        builder_.guarded() ? std::optional(builder_.skip_unless_guard()) : std::nullopt;
    operation_.opcode == Opcode::kLoad ? load() : update();
    if (after) builder_.place(*after);
  }

 private:
  void take_suffixes() {
    Suffixes& suffixes = translator_.suffixes();
    const bool reduces = operation_.opcode == Opcode::kAtomic;
    suffixes.require_one_of({"b"});
    use_ = {TextureUse::Kind::kLocate, take_geometry(suffixes),
            suffixes.require_one_of({"trap", "clamp", "zero"})};
    count_ = reduces ? 1 : suffixes.take_vector_length();
    type_ = suffixes.take_type();
    shape_ = shape_of(type_, count_);
    if (reduces) {
      operation_ = Operation{Opcode::kAtomic, type_}.with_variant(take_combine(suffixes));
      if (operation_.variant_as<Combine>() > Combine::kOr || !can_combine(operation_))
        throw UndefinedOperation{};
      shape_.coherent = shape_.unordered = true;
      shape_.order.strong = true;
    } else {
      shape_.coherent = suffixes.take_one_of({"cg", "cv"}).has_value();
      // These are hints, which a cache may ignore.
      suffixes.take_one_of({"ca", "cs", "wb", "wt"});
    }
    if (!suffixes.empty() || is_float(type_)) throw UndefinedOperation{};
  }

  /// Appends the access, and returns the predicate under which it is made.
  Operand emit(size_t object, std::span<const Operand> data) {
    MemoryAccess& size =
        builder_
            .effect(Operation{Opcode::kTexture}.with_variant(use_.variant()),
                    read_object_operand(translator_, object, use_.geometry, Type::kS32))
            .access;
    size.element_bytes = shape_.element_bytes;
    size.elements = shape_.elements;
    Address address;
    address.space = Space::kGlobal;
    address.base = builder_.add_value(Type::kU64);
    const Operand made = builder_.add_result(true);
    builder_.set_guard(Guard::kIfTrue, made);
    emit_access(builder_, operation_, address, shape_, data);
    builder_.set_guard(Guard::kAlways);
    return made;
  }

  void load() {
    const Operand made = emit(1, {});
    std::vector<Operand> words(shape_.elements);
    for (Operand& word : words) word = builder_.add_result();
    for (Operand& word : words)
      word = builder_.compute({Opcode::kSelect}, {word, builder_.literal(0), made});
    auto word = words.begin();
    for (const ptx::Operand& part : translator_.operands().parts(translator_.operand(0), count_)) {
      const Operand low = *word++;
      translator_.write(part, words_of(type_) == 2 ? Value{low, *word++} : builder_.word(low),
                        type_);
    }
  }

  void update() {
    std::vector<Operand> data;
    for (const ptx::Operand& part : translator_.operands().parts(translator_.operand(1), count_))
      append_words(data, translator_.read(part, type_), type_);
    emit(0, data);
    if (operation_.opcode == Opcode::kAtomic) builder_.add_value(type_);
  }

  Translator& translator_;
  Builder& builder_;
  Operation operation_;
  TextureUse use_;
  Type type_{};
  uint32_t count_ = 1;
  MemoryAccess shape_;
};

void translate_surface(Translator& translator, const Mnemonic& mnemonic) {
  SurfaceTranslator(translator, mnemonic.opcode).run();
}

constexpr auto kTextureMnemonics = std::to_array<Mnemonic>({
    {"tex", translate_texture},
    {"tld4", translate_texture},
    {"txq", translate_size_query},
    {"suq", translate_size_query},
    {"suld", translate_surface, Opcode::kLoad},
    {"sust", translate_surface, Opcode::kStore},
    {"sured", translate_surface, Opcode::kAtomic},
});

}  // namespace

std::span<const Mnemonic> texture_mnemonics() { return kTextureMnemonics; }

}  // namespace warpsim
