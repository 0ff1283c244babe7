#pragma once

#include <map>
#include <optional>
#include <vector>

#include "isa/program.h"

namespace warpsim {

/// The uniform values of a program, each once.
class UniformPool {
 public:
  Operand intern(Uniform uniform) {
    const auto [entry, added] =
        indices_.try_emplace(uniform, static_cast<uint32_t>(values_.size()));
    if (added) values_.push_back(uniform);
    return {entry->second, true};
  }

  Operand literal(uint32_t value) { return intern({Uniform::Kind::kLiteral, value}); }

  [[nodiscard]] std::optional<uint32_t> literal_value(Operand operand) const {
    if (!operand.uniform || values_[operand.index].kind != Uniform::Kind::kLiteral)
      return std::nullopt;
    return values_[operand.index].value;
  }

  /// Turns a uniform into the literal that it has proved to be.
  void settle(Uniform uniform, uint32_t value) {
    if (indices_.contains(uniform)) values_[indices_[uniform]] = {Uniform::Kind::kLiteral, value};
  }

  [[nodiscard]] const std::vector<Uniform>& values() const { return values_; }

 private:
  std::vector<Uniform> values_;
  std::map<Uniform, uint32_t> indices_;
};

}  // namespace warpsim
