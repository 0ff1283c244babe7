#include "rtl/cosim/tally.h"

#include "isa/disassembly.h"

namespace warpsim::rtl {

std::map<std::string, uint64_t> Tally::ByPc::by_mnemonic(const Program& program) const {
  std::map<std::string, uint64_t> totals;
  for (uint32_t pc = 0; pc < counts_.size(); ++pc) {
    if (counts_[pc] != 0) totals[mnemonic_at(program, pc)] += counts_[pc];
  }
  return totals;
}

const std::shared_ptr<Tally>& Tallies::of(const Launch& launch) {
  std::shared_ptr<Tally>& tally = tallies_[&launch];
  if (!tally) {
    tally = std::make_shared<Tally>();
    tally->program = launch.program;
    tally->grid = launch.grid;
    tally->block = launch.block;
  }
  return tally;
}

Tally Tallies::take(const Launch& launch) {
  Tally tally = *of(launch);
  tallies_.erase(&launch);
  return tally;
}

}  // namespace warpsim::rtl
