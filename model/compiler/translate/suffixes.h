#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ptx/syntax.h"
#include "isa/matrix/product.h"
#include "isa/operation.h"

namespace warpsim {

/// The dotted parts of a mnemonic. A handler takes those that it understands, and the instruction
/// is refused if any are left. Where a required one is missing, UndefinedOperation is thrown.
class Suffixes {
 public:
  Suffixes() = default;
  explicit Suffixes(const ptx::Instruction& instruction)
      : left_(instruction.suffixes.begin(), instruction.suffixes.end()) {}

  bool take(std::string_view name);
  /// The position in `names` of the one that is present.
  std::optional<uint8_t> take_one_of(std::initializer_list<std::string_view> names);
  uint8_t require_one_of(std::initializer_list<std::string_view> names);
  void drop_starting_with(std::string_view prefix);
  Type take_type();
  /// Likewise the first, among the types of matrices.
  Element take_element();
  /// The m, n and k of a suffix such as .m16n8k8.
  MatrixProduct take_shape();
  /// 2 or 4 for .v2 or .v4, and else 1.
  uint32_t take_vector_length();
  /// With the first type, and any rounding, .ftz, .sat and their like.
  Operation take_operation(Opcode opcode);

  [[nodiscard]] bool empty() const { return left_.empty(); }

 private:
  std::vector<std::string_view> left_;
};

}  // namespace warpsim
