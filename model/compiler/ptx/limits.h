#pragma once

#include <cstddef>
#include <cstdint>

// How large PTX may be. These bound the memory that parsing takes; docs/reference/limits.md lists
// them.
namespace warpsim::ptx {

inline constexpr size_t kMaxTextBytes = size_t{256} << 20;
inline constexpr size_t kMaxFileNameBytes = 4096;
/// Of blocks in a function.
inline constexpr uint32_t kMaxBlockDepth = 256;
/// Of brackets and unary operators in an operand, and of an array's dimensions.
inline constexpr uint32_t kMaxNesting = 32;
inline constexpr uint32_t kMaxAlignment = 1U << 23;
inline constexpr uint64_t kMaxArrayElements = uint64_t{1} << 40;

/// A count that the parser keeps.
struct Quota {
  const char* what;
  uint64_t most;
  uint64_t used = 0;
};

/// Modules that are loaded together share these.
struct Quotas {
  Quota statements{"instructions, labels, blocks and declarations", 2'000'000};
  Quota operands{"operands, suffixes and .loc lines", 8'000'000};
  Quota initial_values{"initialized elements", uint64_t{1} << 24};
};

}  // namespace warpsim::ptx
