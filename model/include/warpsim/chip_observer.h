#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "instruction_info.h"
#include "part.h"

namespace warpsim {

/// Is told of every instruction, address and cache lookup of timed launches, as sim.observer. A
/// chip has one, which hears all SMs in order of cycle and cannot change what happens. What it is
/// given is valid during the call. The manual is reference/policies.md.
class [[gnu::visibility("default")]] ChipObserver {
 public:
  struct Setup {
    Part& part;
    uint32_t sms = 0;
  };

  struct Grid {
    /// Grids are numbered from 1, as they start.
    uint64_t number = 0;
    /// The kernel's mangled name.
    std::string_view symbol;
    uint64_t blocks = 0;
    uint32_t threads_per_block = 0;
  };

  struct Warp {
    uint64_t grid = 0;
    uint64_t block = 0;
    uint32_t index_in_block = 0;
    uint32_t sm = 0;
    uint32_t slot = 0;
  };

  struct Issue {
    uint64_t cycle = 0;
    /// As in the trace and the wave. Its accesses and lookups have the same.
    uint64_t id = 0;
    Warp warp;
    InstructionInfo instruction;
    std::string_view text;
    /// The lanes that are active, and those of them whose guard holds.
    uint32_t active = 0;
    uint32_t enabled = 0;
  };

  /// The lanes of a load, store or atomic that reach one space.
  struct Access {
    uint64_t cycle = 0;
    uint64_t id = 0;
    Warp warp;
    /// Its space is never kGeneric.
    InstructionInfo instruction;
    uint32_t bytes_per_lane = 0;
    uint32_t lanes = 0;
    /// The program's own pointers, or offsets into shared memory, local memory or the parameters.
    std::array<uint64_t, 32> addresses{};
  };

  struct Lookup {
    uint64_t cycle = 0;
    /// 0 if no one instruction caused it.
    uint64_t id = 0;
    /// The cache's table in the configuration, such as "l1", and its SM, TPC or partition.
    std::string_view cache;
    uint32_t number = 0;
    /// Physical: only its low 21 bits are those of the program's pointer.
    uint64_t address = 0;
    bool hit = false;
  };

  virtual ~ChipObserver() = default;

  virtual void on_grid_start(const Grid& /*grid*/, uint64_t /*cycle*/) {}
  virtual void on_issue(const Issue& /*issue*/) {}
  virtual void on_access(const Access& /*access*/) {}
  virtual void on_lookup(const Lookup& /*lookup*/) {}
  /// The place to flush a file, since a program may end without destroying its chip.
  virtual void on_grid_end(const Grid& /*grid*/, uint64_t /*cycle*/) {}
};

}  // namespace warpsim
