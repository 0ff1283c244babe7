#pragma once

#include <driver_types.h>

#include <cstdint>
#include <functional>
#include <map>

namespace warpsim::cudart {

/// What the program has said about its managed memory, which it may read back. Nothing migrates.
class ManagedAdvice {
 public:
  static constexpr uint64_t kPageBytes = 4096;

  struct Page {
    bool read_mostly = false;
    bool accessed_by_device = false;
    bool accessed_by_host = false;
    cudaMemLocation preferred{};
    cudaMemLocation prefetched{};
  };

  /// Changes every page that the range touches.
  void change(uint64_t address, uint64_t bytes, const std::function<void(Page&)>& edit);
  /// What all those pages agree on.
  [[nodiscard]] Page common(uint64_t address, uint64_t bytes) const;

 private:
  /// Each entry holds from its address up to the next.
  std::map<uint64_t, Page> runs_{{0, {}}};
};

}  // namespace warpsim::cudart
