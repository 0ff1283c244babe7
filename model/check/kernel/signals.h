#pragma once

#include "check/kernel/locator.h"

namespace warpsim {

// How threads order each other through memory. Each is for before the access is made.

/// For an atomic, or a volatile, relaxed, acquiring or releasing load or store.
///
/// A write releases what lies behind its thread's last fence. A read acquires at once unless it
/// says that it is relaxed, since CUDA's own guide puts no fence after one.
void pass_flags(CheckedGrid& grid, const WarpStep& step, const Located& located);

void arrive_at_mbarriers(CheckedGrid& grid, const WarpStep& step, const Located& located);
void test_mbarriers(CheckedGrid& grid, const WarpStep& step, const Located& located);
/// With the phase that its word in memory has. The offset must be within bounds.
BlockOrder::Mbarrier& mbarrier_at(CheckedBlock& block, uint32_t offset);

}  // namespace warpsim
