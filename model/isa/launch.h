#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/fault.h"
#include "isa/memory_map.h"
#include "isa/program.h"
#include "isa/range_allocator.h"
#include "isa/texture.h"

namespace warpsim {

/// What the driver provides to kernels, and collects from them.
struct DeviceServices {
  /// SMs run ahead of one another, so what they report is put in order by its stamp.
  struct Stamp {
    Cycle cycle = 0;
    uint32_t sm = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 of a defaulted comparison.
    auto operator<=>(const Stamp&) const = default;
  };

  std::multimap<Stamp, std::string> printed;
  /// The earliest access just outside an allocation, which silicon lets pass.
  std::optional<std::pair<Stamp, Fault>> near_miss;
  /// Counts all that could end a thread's wait: writes, barriers, clock reads, ending warps.
  uint64_t events = 0;
  uint64_t heap_address = 0;
  RangeAllocator heap;
  std::map<uint64_t, Texture> textures;
};

/// One grid, with all that is needed to run it. It does not change while it runs.
struct Launch {
  const Program* program = nullptr;
  Dim3 grid;
  Dim3 block;
  std::vector<uint8_t> parameters;
  uint32_t dynamic_shared_bytes = 0;

  /// Zeroed memory for the barrier of a cooperative launch; 0 for any other.
  uint64_t grid_workspace = 0;

  const MemoryMap* memory = nullptr;
  DeviceServices* services = nullptr;
  /// Per thread, with room for recursion.
  uint32_t local_bytes = 0;
  uint32_t blocks_per_sm = 1;
  uint32_t clock_mhz = 1;
  ThreadModel thread_model{};
  Cycle max_cycles = kNever;
  /// Program::uniforms, each spread over a row. See bind_uniforms.
  std::vector<Row> uniforms;

  [[nodiscard]] uint32_t threads_per_block() const { return low_word(block.volume()); }
  [[nodiscard]] uint32_t warps_per_block() const {
    return divide_up(threads_per_block(), kWarpSize);
  }
  /// What a block can address. Silicon checks bounds no more finely.
  [[nodiscard]] uint32_t shared_bytes() const {
    return round_up(program->static_shared_bytes + dynamic_shared_bytes, 128U);
  }

  /// Fills `uniforms` from the other fields.
  void bind_uniforms();
};

/// How a launch ended.
struct Outcome {
  std::optional<Fault> fault;
  /// After a deadlock or at the cycle limit.
  std::vector<StuckLanes> stuck;
  uint64_t warp_instructions = 0;
  uint64_t thread_instructions = 0;
};

}  // namespace warpsim
