// A barrier for all the blocks of a cooperative launch: a counter in memory, to which the first
// thread of each block adds. One round adds 2^31 in all, so the top bit tells rounds apart.
#pragma once
#pragma clang system_header

#include "atomics.h"
#include "barriers.h"
#include "control.h"
#include "ranks.h"

namespace __warpsim {

struct GridWorkspace {
  unsigned reserved;
  unsigned arrivals;
};

inline constexpr unsigned kGridRound = 1u << 31;

/// The driver gives one to a cooperative launch, and null to any other.
WARPSIM_INTRINSIC GridWorkspace* grid_workspace() {
  unsigned high, low;
  asm("mov.u32 %0, %%envreg1;" : "=r"(high));
  asm("mov.u32 %0, %%envreg2;" : "=r"(low));
  return reinterpret_cast<GridWorkspace*>(1ull * high << 32 | low);
}

/// Returns what wait_at_grid_barrier needs.
WARPSIM_INTRINSIC unsigned arrive_at_grid_barrier() {
  if (grid_workspace() == nullptr) __trap();
  __syncthreads();
  if (rank_in_block() != 0) return 0;
  __threadfence();
  const unsigned share = block_rank() == 0 ? kGridRound - unsigned(grid_blocks() - 1) : 1;
  return atomicAdd(&grid_workspace()->arrivals, share);
}

WARPSIM_INTRINSIC void wait_at_grid_barrier(unsigned before) {
  if (rank_in_block() == 0) {
    const volatile unsigned& arrivals = grid_workspace()->arrivals;
    while (((arrivals ^ before) & kGridRound) == 0) {
    }
    __threadfence();
  }
  __syncthreads();
}

WARPSIM_INTRINSIC void sync_grid() { wait_at_grid_barrier(arrive_at_grid_barrier()); }

}  // namespace __warpsim
