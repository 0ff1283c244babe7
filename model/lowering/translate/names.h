#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "lowering/translate/builder.h"
#include "ptx/syntax.h"

namespace warpsim {

/// The variables, registers and labels of one function, by scope.
class Names {
 public:
  struct Register {
    Value words;
    uint32_t word_count = 1;
    uint32_t writes = 0;
    /// What readers get: `words`, or the uniform values that its only write gave them.
    Value value = words;
  };

  Names(const ptx::Function& function, Builder& builder);

  /// Each searches `scope` and then those round it, and returns null if there is no such name.
  [[nodiscard]] const ptx::Variable* variable(std::string_view name, uint32_t scope) const;
  [[nodiscard]] const ptx::Label* label(std::string_view name, uint32_t scope) const;
  Register* find_register(std::string_view name, uint32_t scope);

 private:
  using Key = std::pair<uint32_t, std::string_view>;

  [[nodiscard]] const ptx::Variable* declared_in(uint32_t scope, std::string_view name) const;
  void count_write(const ptx::Operand& operand, uint32_t scope);

  const ptx::Function& function_;
  Builder& builder_;
  std::map<Key, const ptx::Variable*> variables_;
  /// By the prefix of `%r<8>`.
  std::map<Key, const ptx::Variable*> ranges_;
  std::map<Key, const ptx::Label*> labels_;
  std::map<std::pair<uint32_t, std::string>, Register> registers_;
};

}  // namespace warpsim
