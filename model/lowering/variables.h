#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>

#include "isa/memory_map.h"
#include "isa/type.h"
#include "ptx/image.h"

namespace warpsim {

/// Where an image's global and constant variables lie in device memory.
struct VariableLayout {
  std::unordered_map<const ptx::Variable*, uint64_t> addresses;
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
