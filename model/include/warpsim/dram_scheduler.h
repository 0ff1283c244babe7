#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "part.h"

namespace warpsim {

/// Chooses the request that a DRAM channel serves next, as dram.scheduler. Each channel has one.
/// Times are DRAM command clocks. The manual is reference/policies.md.
class [[gnu::visibility("default")]] DramScheduler {
 public:
  struct Setup {
    Part& part;
    uint32_t channel = 0;
    uint32_t banks = 0;
    uint32_t queue_entries = 0;
  };

  struct Request {
    /// Rows are numbered across the channel's banks.
    uint64_t row = 0;
    uint32_t bank = 0;
    uint32_t bytes = 0;
    bool write = false;
    /// Its row is open, or is being opened.
    bool row_open = false;
    uint64_t arrival = 0;
    /// When it would be served, if it were picked now.
    uint64_t start = 0;
  };

  virtual ~DramScheduler() = default;

  /// Returns an index into `queue`, which is not empty and has the oldest first. If another request
  /// arrives before that one's start, it is asked again.
  virtual size_t pick(std::span<const Request> queue, uint64_t now) = 0;

  virtual void on_serve(const Request& /*request*/) {}
};

}  // namespace warpsim
