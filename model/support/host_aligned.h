#pragma once

#include <new>
#include <vector>

#include "support/prefetch.h"

namespace warpsim {

template <class T>
struct HostLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{kHostLineBytes};

  T* allocate(size_t count) { return static_cast<T*>(operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* items, size_t /*count*/) { operator delete(items, kAlignment); }
  bool operator==(const HostLineAllocator&) const = default;
};

/// A vector that starts a line of the host's caches, so that groups of its items straddle none.
template <class T>
using HostAligned = std::vector<T, HostLineAllocator<T>>;

}  // namespace warpsim
