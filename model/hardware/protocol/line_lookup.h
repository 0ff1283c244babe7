#pragma once

#include "support/units.h"

namespace warpsim {

/// From where kernels' instructions lie for the caches and DRAM. No data is kept there.
inline constexpr uint64_t kCodeBase = uint64_t{1} << 43;

/// A unit to a read-only cache of its own clock domain, by nb_transport with BEGIN_REQ.
///
/// A hit returns TLM_COMPLETED, with `cycle` moved on to when the unit has the data. A miss returns
/// TLM_ACCEPTED, and the cache later calls back with BEGIN_RESP and a `cycle` after that call's.
struct LineLookup {
  uint64_t address = 0;
  Cycle cycle = 0;
  /// Which of the cache's sockets it came through.
  uint32_t socket = 0;
  /// As in RequestInfo.
  uint64_t id = 0;
  /// So many lines after it are fetched too, if they are missing.
  uint32_t lines_ahead = 0;
  /// Takes no turn at the tags.
  bool own_port = false;
  /// In the answer of a texture cache: the whole line, which is valid until its next call.
  const uint8_t* data = nullptr;
};

}  // namespace warpsim
