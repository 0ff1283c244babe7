#include "hardware/chip/counter_shares.h"

#include <utility>

namespace warpsim {

void share_out(CounterValues totals, std::span<const CounterShare> shares) {
  if (shares.size() == 1 && shares[0].counters->empty()) {
    *shares[0].counters = std::move(totals);
    return;
  }
  uint64_t issued = 0;
  for (const CounterShare& share : shares) issued += share.warp_instructions;
  const uint64_t whole = issued != 0 ? issued : shares.size();
  for (const auto& [name, total] : totals) {
    uint64_t weight = 0;
    uint64_t given = 0;
    for (const CounterShare& share : shares) {
      weight += issued != 0 ? share.warp_instructions : 1;
      const auto due = static_cast<uint64_t>(__uint128_t{total} * weight / whole);
      (*share.counters)[name] += due - std::exchange(given, due);
    }
  }
}

}  // namespace warpsim
