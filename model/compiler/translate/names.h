#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "compiler/ptx/syntax.h"
#include "compiler/translate/builder.h"

namespace warpsim {

/// The variables, registers and labels of one function, as an instruction sees them.
class Names {
 public:
  /// A scalar register, a component of a vector, or half of 128 bits.
  struct Register {
    const ptx::Variable* declaration = nullptr;
    Value words;
    uint32_t word_count = 1;
    uint32_t writes = 0;
    /// What readers get: `words`, or the uniform values that its only write gave them.
    Value value = words;
  };

  /// Where a name is used.
  struct Viewpoint {
    uint32_t scope = 0;
    /// Of the instruction. A variable is seen only after its declaration.
    size_t position = 0;
  };
  /// From here only the parameters and results are seen.
  static constexpr Viewpoint kSignature{std::numeric_limits<uint32_t>::max(), 0};

  Names(const ptx::Function& function, Builder& builder);

  /// Returns the one before.
  Viewpoint look_from(Viewpoint viewpoint) { return std::exchange(viewpoint_, viewpoint); }

  /// Each returns null if there is no such name.
  [[nodiscard]] const ptx::Variable* variable(std::string_view name) const {
    return declared(name).variable;
  }
  [[nodiscard]] const ptx::Label* label(std::string_view name, uint32_t scope) const;
  /// A vector needs its component, as in `v.x`. 128 bits have the halves .x and .y, and without
  /// either mean the lower.
  Register* find_register(std::string_view name);

 private:
  struct Declared {
    const ptx::Variable* variable = nullptr;
    /// The 5 of %r5, in a range.
    uint32_t number = 0;
  };
  using Key = std::pair<uint32_t, std::string_view>;
  /// A declaration, and which of its registers.
  using RegisterKey = std::pair<uint64_t, const ptx::Variable*>;
  struct KeyHash {
    template <class Number, class Rest>
    size_t operator()(const std::pair<Number, Rest>& key) const {
      return std::hash<Rest>{}(key.second) + key.first;
    }
  };
  template <class Value>
  using Table = std::unordered_map<Key, Value, KeyHash>;

  [[nodiscard]] Declared declared(std::string_view name) const;
  [[nodiscard]] Declared declared_in(uint32_t scope, std::string_view name) const;
  void count_write(const ptx::Operand& operand);

  const ptx::Function& function_;
  Builder& builder_;
  Viewpoint viewpoint_ = kSignature;
  Table<const ptx::Variable*> variables_;
  /// By the prefix of `%r<8>`.
  Table<const ptx::Variable*> ranges_;
  Table<const ptx::Label*> labels_;
  std::unordered_map<RegisterKey, Register, KeyHash> registers_;
};

/// The place in a vector that "x" or "r", say, names.
std::optional<uint32_t> component_named(std::string_view name);

}  // namespace warpsim
