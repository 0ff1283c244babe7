#pragma once

#include <cstddef>

namespace warpsim {

inline constexpr size_t kHostLineBytes = 64;

/// Asks the host for the line at `offset` from `address`. Only a hint, so that need not be valid.
inline void prefetch(const void* address, size_t offset = 0) {
  __builtin_prefetch(static_cast<const char*>(address) + offset);
  // Without this, GCC drops calls to a function that only prefetches, as having no effect.
  asm volatile("");
}

/// The same into the second level of its caches, which leaves the first to present work.
inline void prefetch_for_later(const void* address) {
  __builtin_prefetch(address, 0, 2);
  asm volatile("");
}

/// For `bytes` that start a line.
inline void prefetch_all(const void* start, size_t bytes) {
  for (size_t offset = 0; offset < bytes; offset += kHostLineBytes) prefetch(start, offset);
}

}  // namespace warpsim
