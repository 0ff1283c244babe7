#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <unordered_map>

#include "compiler/ptx/image.h"
#include "execution/memory_map.h"
#include "isa/type.h"

namespace warpsim {

/// Generic addresses. A variable that cannot be used has the reason, which at() throws.
class VariableAddresses {
 public:
  void set(const ptx::Variable* variable, uint64_t address) { addresses_[variable] = address; }
  /// False if it had a flaw already.
  bool spoil(const ptx::Variable* variable, const std::exception_ptr& flaw) {
    return flaws_.emplace(variable, flaw).second;
  }

  [[nodiscard]] bool contains(const ptx::Variable* variable) const {
    return addresses_.contains(variable) || flaws_.contains(variable);
  }
  [[nodiscard]] uint64_t at(const ptx::Variable* variable) const {
    if (const auto flaw = flaws_.find(variable); flaw != flaws_.end())
      std::rethrow_exception(flaw->second);
    return addresses_.at(variable);
  }
  [[nodiscard]] auto begin() const { return addresses_.begin(); }
  [[nodiscard]] auto end() const { return addresses_.end(); }

 private:
  std::unordered_map<const ptx::Variable*, uint64_t> addresses_;
  std::unordered_map<const ptx::Variable*, std::exception_ptr> flaws_;
};

/// Where an image's global and constant variables lie in device memory.
struct VariableLayout {
  VariableAddresses addresses;
  /// Addresses in the constant space count from here.
  uint64_t constant_base = 0;
  uint64_t constant_bytes = 0;

  /// The variable's address within its own state space.
  [[nodiscard]] uint64_t in_own_space(const ptx::Variable& variable) const {
    return addresses.at(&variable) -
           (variable.space == ptx::StateSpace::kConstant ? constant_base : 0);
  }
};

/// Gives zeroed device memory. Managed memory must be at the same address on the host.
using Allocator = std::function<Region(uint64_t bytes, bool managed)>;

/// Allocates and initialises every global and constant variable.
VariableLayout place_variables(const ptx::Image& image, const Allocator& allocate);

/// A function pointer's value, which is the same in every kernel of the image.
inline uint64_t function_address(const ptx::Symbol& function) { return (function.index + 1) * 16; }

/// The bits of a numeric operand as `type`, or nothing if it is not a number.
std::optional<uint64_t> literal_bits(const ptx::Operand& operand, Type type);

}  // namespace warpsim
