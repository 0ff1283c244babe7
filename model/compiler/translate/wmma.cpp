#include <algorithm>
#include <map>
#include <utility>

#include "compiler/translate/accesses.h"
#include "compiler/translate/matrices.h"
#include "compiler/translate/wide.h"

namespace warpsim {

// wmma becomes loads, stores and mma. PTX leaves open which thread holds which element, but
// programs rely on it, so it is as on the H100: a fragment is that of one mma after another.
namespace {

enum class Role : uint8_t { kA, kB, kSum };

/// In m8n32, A and B change places, and the sums are transposed.
bool is_turned(const MatrixProduct& shape) { return shape.m == 8 && shape.n == 32; }

/// One mma of those that make up a wmma.
MatrixProduct step_of(MatrixProduct shape) {
  if (is_turned(shape)) std::swap(shape.a, shape.b);
  shape.m = shape.m == 8 && shape.n == 8 ? 8 : 16;
  shape.n = 8;
  if (shape.a == Element::kTf32) shape.k /= 2;
  return shape;
}

bool is_wmma_shape(const MatrixProduct& shape, Element factor) {
  const uint32_t bits = bits_of(factor);
  if (bits == 64 || bits <= 4)
    return shape.m == 8 && shape.n == 8 && shape.k == (bits == 64 ? 4 : 128 / bits);
  if (factor == Element::kTf32) return shape.m == 16 && shape.n == 16 && shape.k == 8;
  return (bits == 16 || factor == Element::kS8 || factor == Element::kU8) && shape.k == 16 &&
         shape.m * shape.n == 256 && shape.m >= 8 && shape.n >= 8;
}

/// A fragment is a row of tiles. Each has 8 lines, and four neighbouring lanes share a line.
struct Layout {
  struct Tile {
    uint32_t line;
    /// In elements along the lines.
    uint32_t start;
  };

  Layout(const MatrixProduct& shape, Role role, Element element)
      : bits(bits_of(element)), elements(role == Role::kSum ? 2 : std::max(32 / bits, 1U)) {
    const bool turned = is_turned(shape);
    const uint32_t tall = turned ? shape.n : shape.m;
    const uint32_t wide = turned ? shape.m : shape.n;
    const bool is_tall = role == Role::kSum || (role == Role::kA) != turned;
    const uint32_t lines = is_tall ? tall : wide;
    const uint32_t together = is_tall ? std::min(lines, 16U) : 8;
    lines_are_rows = role == Role::kA || (role == Role::kSum && !turned);
    length = role == Role::kSum ? wide : shape.k;
    line_count = lines;
    for (uint32_t first = 0; first < lines; first += together) {
      for (uint32_t start = 0; start < length; start += 4 * elements) {
        for (uint32_t line = first; line < first + together; line += 8)
          tiles.push_back({line, start});
      }
    }
  }

  [[nodiscard]] uint32_t words_each() const { return elements * bits / 32; }
  [[nodiscard]] uint32_t words() const { return low_word(tiles.size()) * words_each(); }

  uint32_t bits;
  /// That one lane has of a tile.
  uint32_t elements;
  bool lines_are_rows;
  uint32_t line_count;
  uint32_t length;
  std::vector<Tile> tiles;
};

/// PTX gives A and B of f16 eight registers in every shape. The needless ones repeat the others.
uint32_t written_words(const Layout& layout, Role role, Element element) {
  return role != Role::kSum && element == Element::kF16 ? 8 : layout.words();
}

/// Moves a fragment to or from memory, where the matrix has rows of `pitch` bytes.
class FragmentMover {
 public:
  FragmentMover(Builder& builder, const Layout& layout, const Address& address, Operand pitch,
                bool along_lines)
      : builder_(builder),
        layout_(layout),
        address_(address),
        pitch_(pitch),
        along_lines_(along_lines),
        lane_(builder.read_special(Special::kLane)) {}

  Words load(Role role) {
    const bool in_halves = layout_.bits == 16;
    if (role != Role::kSum && address_.space == Space::kShared && layout_.bits != 64 &&
        (along_lines_ || in_halves))
      return load_matrices();
    Words words;
    for (const Layout::Tile& tile : layout_.tiles) {
      for (const auto& [address, shape] : places_of(tile)) {
        emit_access(builder_, {Opcode::kLoad}, address, shape, {});
        for (uint32_t i = 0; i < shape.elements; ++i) words.push_back(builder_.add_result());
      }
      if (!along_lines_ && in_halves) words.back() = transposed(words.back());
      if (!along_lines_ && layout_.bits == 8) pack_last_bytes(words);
    }
    return words;
  }

  void store(std::span<const Operand> words) {
    for (const Layout::Tile& tile : layout_.tiles) {
      for (const auto& [address, shape] : places_of(tile)) {
        Words data(words.begin(), words.begin() + shape.elements);
        if (!along_lines_ && layout_.bits == 16) data[0] = transposed(data[0]);
        emit_access(builder_, {Opcode::kStore}, address, shape, data);
        words = words.subspan(shape.elements);
      }
    }
  }

 private:
  Operand field(uint32_t first, uint32_t count) {
    return builder_.compute({Opcode::kExtractBits},
                            {lane_, builder_.literal(first), builder_.literal(count)});
  }
  Operand scaled_sum(Operand value, Operand scale, Operand addend) {
    return builder_.compute({Opcode::kMultiplyAdd}, {value, scale, addend});
  }
  Operand transposed(Operand word) {
    return builder_.compute({Opcode::kTransposeMatrix}, {builder_.literal(kAllLanes), word});
  }

  /// A lane's own part of every address is worked out once, and so is each row's.
  Address at(uint32_t row, uint32_t bytes) {
    const auto [entry, added] = rows_.try_emplace(row, address_);
    Address address = entry->second;
    const std::optional<uint32_t> pitch = builder_.known(pitch_);
    if (pitch && *pitch < kWindowBytes) {
      address.offset += static_cast<int32_t>(row * *pitch);
    } else if (added && row != 0) {
      address.base = entry->second.base =
          plus(builder_.compute({Opcode::kMultiply}, {pitch_, builder_.literal(row)}));
    }
    address.offset += static_cast<int32_t>(bytes);
    return address;
  }

  Value plus(Operand bytes) {
    const bool wide = address_.space == Space::kGlobal || address_.space == Space::kGeneric;
    if (!wide) return builder_.word(builder_.compute({Opcode::kAdd}, {address_.base.low, bytes}));
    return add_64(builder_, Opcode::kAdd, address_.base, builder_.word(bytes));
  }

  void go_to_lanes(Operand row, Operand place, uint32_t place_bytes) {
    if (std::exchange(at_lanes_, true)) return;
    address_.base = plus(
        scaled_sum(row, pitch_,
                   builder_.compute({Opcode::kMultiply}, {place, builder_.literal(place_bytes)})));
  }

  /// A tile of halves that lies the other way moves as it lies, and is transposed in registers.
  std::vector<std::pair<Address, MemoryAccess>> places_of(const Layout::Tile& tile) {
    const uint32_t bits = layout_.bits;
    if (along_lines_ || bits == 16) {
      go_to_lanes(field(2, 3), field(0, 2), layout_.words_each() * kWordBytes);
      const Address address =
          along_lines_ ? at(tile.line, tile.start * bits / 8) : at(tile.start, tile.line * 2);
      return {{address, shape_of(Type::kU32, layout_.words_each())}};
    }
    go_to_lanes(
        builder_.compute({Opcode::kMultiply}, {field(0, 2), builder_.literal(layout_.elements)}),
        field(2, 3), bits / 8);
    std::vector<std::pair<Address, MemoryAccess>> places;
    places.reserve(layout_.elements);
    for (uint32_t i = 0; i < layout_.elements; ++i)
      places.emplace_back(at(tile.start + i, tile.line * bits / 8),
                          bits == 8 ? shape_of(Type::kU8) : shape_of(Type::kU32, bits / 32));
    return places;
  }

  void pack_last_bytes(Words& words) {
    for (uint32_t width = 8; width < 32; width += 8) {
      const Operand upper = words.back();
      words.pop_back();
      words.back() =
          builder_.compute({Opcode::kInsertBits},
                           {upper, words.back(), builder_.literal(8), builder_.literal(width)});
    }
  }

  /// Up to four tiles at a time. The second and third are each one step from the first.
  Words load_matrices() {
    const std::vector<Layout::Tile>& tiles = layout_.tiles;
    const auto place_of = [this](const Layout::Tile& tile) {
      return along_lines_ ? std::pair(tile.line, tile.start * layout_.bits / 8)
                          : std::pair(tile.start, tile.line * 2);
    };
    const auto count = std::min(low_word(tiles.size()), 4U);
    Operand row = field(0, 3);
    Operand bytes = builder_.literal(0);
    for (uint32_t step = 1; step < count; step *= 2) {
      const auto [rows, further] = place_of(tiles[step]);
      Operand& moved = rows != 0 ? row : bytes;
      moved = scaled_sum(field(2 + step, 1), builder_.literal(rows + further), moved);
    }
    go_to_lanes(row, bytes, 1);
    Words words;
    for (size_t first = 0; first < tiles.size(); first += count) {
      const auto [rows, further] = place_of(tiles[first]);
      for (const Operand word :
           emit_matrix_load(builder_, at(rows, further),
                            along_lines_ ? MatrixOrder::kRows : MatrixOrder::kColumns, count))
        words.push_back(word);
    }
    return words;
  }

  Builder& builder_;
  const Layout& layout_;
  Address address_;
  Operand pitch_;
  /// The elements of a line are neighbours in memory.
  bool along_lines_;
  Operand lane_;
  bool at_lanes_ = false;
  std::map<uint32_t, Address> rows_;
};

void translate_fragment_move(Translator& translator, const MatrixProduct& shape, bool loads) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  const auto role = static_cast<Role>(loads ? suffixes.require_one_of({"a", "b", "c"})
                                            : suffixes.require_one_of({"", "", "d"}));
  const Element element = suffixes.take_element();
  const bool by_columns = is_by_columns(translator, 0);
  const auto sums_in_shape = [&](const ElementInfo& info) {
    MatrixProduct whole = shape;
    whole.a = whole.b = static_cast<Element>(&info - kElements.data());
    whole.c = whole.d = element;
    return is_wmma_shape(shape, whole.a) && exists(step_of(whole));
  };
  if (role == Role::kSum ? std::ranges::none_of(kElements, sums_in_shape)
                         : !is_wmma_shape(shape, element))
    throw UndefinedOperation{};
  const Layout layout(shape, role, element);
  const bool along_lines = layout.lines_are_rows != by_columns;
  if (!along_lines && layout.bits < 8) throw UndefinedOperation{};
  translator.expect_operands(2, 3);

  const Operand stride = translator.instruction().operands.size() == 3
                             ? translator.read_word(2)
                             : builder.literal(along_lines ? layout.length : layout.line_count);
  builder.set_shareable(true);
  const std::optional<uint32_t> known = builder.known(stride);
  const Operand pitch =
      known ? builder.literal(low_word(uint64_t{*known} * layout.bits / 8))
            : builder.compute({layout.bits < 8 ? Opcode::kShiftRight : Opcode::kShiftLeft},
                              {stride, builder.literal(lowest(layout.bits < 8 ? 8 / layout.bits
                                                                              : layout.bits / 8))});
  const Space space = take_space(suffixes);
  FragmentMover mover(builder, layout,
                      loads ? translator.operands().address(translator.operand(1), space)
                            : writable_address(translator, 0, space),
                      pitch, along_lines);
  Words words = loads ? mover.load(role) : read_fragment(translator, 1, element, layout.words());
  if (!loads) mover.store(words);
  builder.set_shareable(false);
  if (!loads) return;
  for (size_t i = 0; words.size() < written_words(layout, role, element); ++i)
    words.push_back(words[i]);
  write_fragment(translator, 0, element, words);
}

void translate_fragment_product(Translator& translator, MatrixProduct shape) {
  Suffixes& suffixes = translator.suffixes();
  is_by_columns(translator, 0);
  is_by_columns(translator, 1);
  shape.d = suffixes.take_element();
  shape.a = shape.c = suffixes.take_element();
  // For f16, PTX names only the types of the sums.
  if (shape.a == Element::kF16 || shape.a == Element::kF32) {
    shape.a = shape.b = Element::kF16;
  } else {
    shape.b = suffixes.take_element();
    shape.c = suffixes.take_element();
  }
  const Operation operation = take_arithmetic(suffixes, shape);
  const MatrixProduct step = step_of(shape);
  if (!suffixes.empty() || !is_wmma_shape(shape, shape.a) || !exists(step))
    throw UndefinedOperation{};
  translator.expect_operands(4);

  const auto read = [&](size_t index, Role role, Element element) {
    return read_fragment(translator, index, element,
                         written_words(Layout(shape, role, element), role, element));
  };
  Words tall = read(1, Role::kA, shape.a);
  Words wide = read(2, Role::kB, shape.b);
  const Words sums = read(3, Role::kSum, shape.c);
  if (is_turned(shape)) std::swap(tall, wide);
  const uint32_t passes = shape.k / step.k;
  const uint32_t across = (is_turned(shape) ? shape.m : shape.n) / step.n;
  const auto append_share = [](Words& to, const Words& from, size_t index, size_t count) {
    for (const Operand word : std::span(from).subspan(index * count, count)) to.push_back(word);
  };
  Words results;
  for (uint32_t tile = 0; tile < sums.size() / step.sum_words(step.c); ++tile) {
    Words sources;
    append_share(sources, sums, tile, step.sum_words(step.c));
    for (uint32_t pass = 0; pass < passes; ++pass) {
      append_share(sources, tall, tile / across * passes + pass, step.a_words());
      append_share(sources, wide, tile % across * passes + pass, step.b_words());
      sources = emit_product(translator.builder(), operation, step, sources);
    }
    append_share(results, sources, 0, sources.size());
  }
  write_fragment(translator, 0, shape.d, results);
}

}  // namespace

void translate_wmma(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Suffixes& suffixes = translator.suffixes();
  suffixes.require_one_of({"sync"});
  suffixes.take("aligned");
  const MatrixProduct shape = suffixes.take_shape();
  const uint8_t action = suffixes.require_one_of({"load", "store", "mma"});
  const uint32_t after = translator.builder().skip_unless_guard();
  if (action == 2) {
    translate_fragment_product(translator, shape);
  } else {
    meet_if_checked(translator);
    translate_fragment_move(translator, shape, action == 0);
    meet_if_checked(translator);
  }
  translator.builder().place(after);
}

}  // namespace warpsim
