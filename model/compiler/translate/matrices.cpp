#include "compiler/translate/matrices.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/translate/accesses.h"

namespace warpsim {
namespace {

Type register_type_of(Element element) {
  if (element == Element::kF64) return Type::kF64;
  return element == Element::kF32 ? Type::kF32 : Type::kU32;
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

bool takes_sum(const MatrixProduct& product, Element sum) {
  if (product.a == Element::kF64) return sum == Element::kF64;
  if (product.a >= Element::kS8) return sum == Element::kS32;
  return sum == Element::kF32 ||
         (sum == Element::kF16 && product.a != Element::kBf16 && product.a != Element::kTf32);
}

/// The selector's operand follows the metadata's.
void take_metadata(Translator& translator, size_t index, MatrixProduct& product, Words& sources) {
  sources.push_back(translator.read_word(index));
  const uint32_t selector = translator.number(index + 1);
  const uint32_t choices = (bits_of(product.a) <= 8 ? 32 : 64) / product.a_bytes();
  if (selector >= choices)
    translator.fail(fmt::format("the sparsity selector must be below {}", choices));
  product.selector = static_cast<uint8_t>(selector);
}

void translate_mma(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Suffixes& suffixes = translator.suffixes();
  for (const char* suffix : {"sync", "aligned"}) suffixes.require_one_of({suffix});
  MatrixProduct product = suffixes.take_shape();
  product.sparse = suffixes.take_one_of({"sp", "sp::ordered_metadata"}).has_value();
  for (Element* element : {&product.d, &product.a, &product.b, &product.c})
    *element = suffixes.take_element();
  product.a_transposed = is_by_columns(translator, 0);
  product.b_transposed = !is_by_columns(translator, 1);
  const Operation operation = take_arithmetic(suffixes, product);
  const bool transposed = product.a_transposed || product.b_transposed;
  if (!suffixes.empty() || !exists(product) || (transposed && !product.by_quad_pairs()))
    throw UndefinedOperation{};
  translator.expect_operands(product.sparse ? 6 : 4);

  Words sources = read_fragment(translator, 3, product.c, product.sum_words(product.c));
  append(sources, read_fragment(translator, 1, product.a, product.a_words()));
  append(sources, read_fragment(translator, 2, product.b, product.b_words()));
  if (product.sparse) take_metadata(translator, 4, product, sources);
  write_fragment(translator, 0, product.d,
                 emit_product(translator.builder(), operation, product, sources));
}

/// The numbers that follow the operand which says whether C counts.
void take_scales(Translator& translator, size_t index, MatrixProduct& product) {
  const auto is_either = [&](uint32_t yes, uint32_t no) {
    const uint32_t number = translator.number(index++);
    if (number != yes && number != no)
      translator.fail(
          fmt::format("operand {} must be {} or {}", index, no, static_cast<int32_t>(yes)));
    return number == yes;
  };
  const bool transposes = bits_of(product.a) == 16;
  translator.expect_operands(index + (product.d != Element::kS32 ? 2 : 0) +
                             (transposes ? (product.a_in_shared ? 2 : 1) : 0));
  if (product.d == Element::kS32) return;
  const bool negates_a = is_either(-1U, 1);
  product.negated = negates_a != is_either(-1U, 1);
  product.a_transposed = transposes && product.a_in_shared && is_either(1, 0);
  product.b_transposed = transposes && is_either(1, 0);
}

void translate_group_multiply(Translator& translator) {
  Suffixes& suffixes = translator.suffixes();
  MatrixProduct product = suffixes.take_shape();
  product.of_warpgroup = true;
  product.sparse = suffixes.take("sp");
  for (Element* element : {&product.d, &product.a, &product.b}) *element = suffixes.take_element();
  product.c = product.d;
  Operation operation = take_arithmetic(suffixes, product);
  operation.opcode = Opcode::kGroupMultiply;
  if (std::exchange(product.m, 16) != 64 || !suffixes.empty() || !exists(product))
    throw UndefinedOperation{};
  const size_t scale = product.sparse ? 5 : 3;
  translator.expect_operands(scale + 1, scale + 5);
  product.a_in_shared = translator.operands().parts(translator.operand(1)).size() == 1;
  product.tag = translator.kernel().group_multiplies++;
  take_scales(translator, scale + 1, product);

  Words sources = read_fragment(translator, 0, product.c, product.sum_words(product.c));
  if (product.a_in_shared) {
    append_words(sources, translator.read(1, Type::kU64), Type::kU64);
  } else {
    append(sources, read_fragment(translator, 1, product.a, product.a_words()));
  }
  append_words(sources, translator.read(2, Type::kU64), Type::kU64);
  if (product.sparse) take_metadata(translator, 3, product, sources);
  sources.push_back(translator.read_word(scale, Type::kPred));
  write_fragment(translator, 0, product.d,
                 emit_product(translator.builder(), operation, product, sources));
}

void translate_wgmma(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Suffixes& suffixes = translator.suffixes();
  for (const char* suffix : {"sync", "aligned"}) suffixes.require_one_of({suffix});
  if (translate_grouping(translator, Token::kMultiply)) return;
  if (suffixes.require_one_of({"fence", "mma_async"}) == 1) {
    translate_group_multiply(translator);
    return;
  }
  // The scoreboard already has a wgmma wait for its registers.
  translator.expect_operands(0);
  fence_if(translator.builder(), true, FenceScope::kBlock);
}

/// Each lane's address is that of a row.
MemoryAccess matrix_row_shape() { return shape_of(Type::kU32, 4); }

void translate_matrix_move(Translator& translator, const Mnemonic& mnemonic) {
  Suffixes& suffixes = translator.suffixes();
  for (const char* suffix : {"sync", "aligned", "m8n8", "b16"}) suffixes.require_one_of({suffix});
  const uint32_t count = 1U << suffixes.require_one_of({"x1", "x2", "x4"});
  const MatrixOrder order = suffixes.take("trans") ? MatrixOrder::kColumns : MatrixOrder::kRows;
  const bool loads = mnemonic.opcode == Opcode::kLoadMatrix;
  translator.expect_operands(2);
  Address address = shared_address(translator, loads ? 1 : 0, take_space(suffixes));
  address.space = Space::kShared;
  if (loads) {
    write_fragment(translator, 0, Element::kF16,
                   emit_matrix_load(translator.builder(), address, order, count));
  } else {
    emit_access(translator.builder(), Operation{mnemonic.opcode}.with_variant(order), address,
                matrix_row_shape(), read_fragment(translator, 1, Element::kF16, count));
  }
}

constexpr auto kMatrixMnemonics = std::to_array<Mnemonic>({
    {"mma", translate_mma},
    {"wgmma", translate_wgmma},
    {"wmma", translate_wmma},
    {"ldmatrix", translate_matrix_move, Opcode::kLoadMatrix},
    {"stmatrix", translate_matrix_move, Opcode::kStoreMatrix},
});

}  // namespace

std::span<const Mnemonic> matrix_mnemonics() { return kMatrixMnemonics; }

Words read_fragment(Translator& translator, size_t index, Element element, uint32_t words) {
  const Type type = register_type_of(element);
  Words read;
  for (const ptx::Operand& part :
       translator.operands().parts(translator.operand(index), words / words_of(type)))
    append_words(read, translator.read(part, type), type);
  return read;
}

void write_fragment(Translator& translator, size_t index, Element element,
                    std::span<const Operand> words) {
  const Type type = register_type_of(element);
  auto word = words.begin();
  for (const ptx::Operand& part : translator.operands().parts(
           translator.operand(index), low_word(words.size()) / words_of(type))) {
    const Operand low = *word++;
    translator.write(
        part, words_of(type) == 2 ? Value{low, *word++} : translator.builder().word(low), type);
  }
}

Operation take_arithmetic(Suffixes& suffixes, MatrixProduct& product) {
  Operation operation{Opcode::kMatrixMultiply};
  if (product.a == Element::kF64) {
    operation.rounding =
        static_cast<Rounding>(suffixes.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
  } else if (product.a == Element::kB1) {
    product.exclusive = suffixes.require_one_of({"and", "xor"}) == 1;
    suffixes.require_one_of({"popc"});
  } else if (product.d == Element::kS32) {
    product.saturates = suffixes.take("satfinite");
  }
  return operation;
}

bool exists(const MatrixProduct& product) {
  const uint32_t bits = bits_of(product.a);
  const bool mixes = bits <= 8 && bits == bits_of(product.b) &&
                     is_eight_bit_float(product.a) == is_eight_bit_float(product.b);
  const bool is_factor = product.a != Element::kF32 && product.a != Element::kS32;
  if (!is_factor || (product.a != product.b && !mixes) || !takes_sum(product, product.c) ||
      !takes_sum(product, product.d))
    return false;
  const uint32_t row_bits = product.k * bits / (product.sparse ? 2 : 1);
  if (product.k % 4 != 0 || (product.sparse && (bits == 1 || bits == 64 || product.m != 16)))
    return false;
  if (product.of_warpgroup)
    return row_bits == 256 && bits != 4 && bits != 64 && product.n % 8 == 0 && product.n - 1U < 256;
  if (product.n != 8) return false;
  if (product.m == 8) {
    if (product.by_quad_pairs()) return product.k == 4 && bits_of(product.c) <= bits_of(product.d);
    return bits == 64 ? product.k == 4 : product.d == Element::kS32 && row_bits == 128;
  }
  return product.m == 16 && (bits == 64 ? product.k == 4 || product.k == 8 || product.k == 16
                                        : row_bits == 128 || row_bits == 256);
}

Words emit_product(Builder& builder, const Operation& operation, const MatrixProduct& product,
                   std::span<const Operand> sources) {
  builder.effect(operation, sources).product = product;
  Words results(product.sum_words(product.d));
  for (Operand& result : results) result = builder.add_result();
  return results;
}

Words emit_matrix_load(Builder& builder, const Address& address, MatrixOrder order,
                       uint32_t count) {
  emit_access(builder, Operation{Opcode::kLoadMatrix}.with_variant(order), address,
              matrix_row_shape(), {});
  Words results(count);
  for (Operand& result : results) result = builder.add_result();
  return results;
}

bool is_by_columns(Translator& translator, size_t position) {
  for (const std::string& suffix : translator.instruction().suffixes) {
    if ((suffix == "row" || suffix == "col") && position-- == 0)
      return translator.suffixes().take(suffix) && suffix == "col";
  }
  throw UndefinedOperation{};
}

}  // namespace warpsim
