#pragma once

#include <array>
#include <span>

#include "config/gpu_config.h"
#include "execution/memory_access.h"
#include "hardware/protocol/memory_request.h"

namespace warpsim {

struct Transaction {
  uint64_t line = 0;
  /// The lanes that it serves.
  LaneMask lanes = 0;
  SectorMask sectors = 0;

  [[nodiscard]] uint32_t bytes() const { return count_of(sectors) * kSectorBytes; }
};

/// Turns the addresses of a warp into memory transactions, by one generation's rule.
class Coalescer {
 public:
  explicit Coalescer(CoalescingRule rule) : rule_(rule) {}

  /// `word_bytes` is each lane's size. `whole_lines` is for accesses that L1 will cache. The result
  /// is valid until the next call.
  std::span<const Transaction> operator()(const LaneAddresses& addresses, LaneMask lanes,
                                          uint32_t word_bytes, bool whole_lines);
  std::span<const Transaction> operator()(ConsecutiveWords addresses, LaneMask lanes,
                                          bool whole_lines);

 private:
  template <class Addresses>
  std::span<const Transaction> apply_rule(const Addresses& addresses, LaneMask lanes,
                                          uint32_t word_bytes, bool whole_lines);
  template <class Addresses>
  void in_order(const Addresses& addresses, LaneMask lanes, uint32_t word_bytes);
  template <class Addresses>
  void segments(const Addresses& addresses, LaneMask lanes, uint32_t word_bytes);
  template <class Addresses>
  void lines(const Addresses& addresses, LaneMask lanes, bool whole_lines);
  template <class Addresses>
  void sectors(const Addresses& addresses, LaneMask lanes);
  void add(uint64_t address, uint32_t bytes, LaneMask lanes) {
    found_[count_++] = {address / kLineBytes * kLineBytes, lanes, sectors_of(address, bytes)};
  }

  CoalescingRule rule_;
  std::array<Transaction, kWarpSize> found_;
  size_t count_ = 0;
};

}  // namespace warpsim
