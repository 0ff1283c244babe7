#pragma once

#include <vector>

#include "compiler/translate/handlers.h"

namespace warpsim {

// What mma, wgmma and wmma have in common.

using Words = std::vector<Operand>;

/// The registers of a fragment, which must come to `words` words.
Words read_fragment(Translator& translator, size_t index, Element element, uint32_t words);
void write_fragment(Translator& translator, size_t index, Element element,
                    std::span<const Operand> words);

/// Takes .satfinite, the operation on single bits, and a rounding for f64. Returns the operation of
/// the product, whose types must be known.
Operation take_arithmetic(Suffixes& suffixes, MatrixProduct& product);
/// Whether PTX has the product, whatever its layouts.
bool exists(const MatrixProduct& product);
/// Appends it, and returns D.
Words emit_product(Builder& builder, const Operation& operation, const MatrixProduct& product,
                   std::span<const Operand> sources);

/// Appends an ldmatrix, and returns its results.
Words emit_matrix_load(Builder& builder, const Address& address, MatrixOrder order, uint32_t count);
/// Whether the instruction's first or second .row or .col is .col.
bool is_by_columns(Translator& translator, size_t position);

}  // namespace warpsim
