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

}  // namespace warpsim::rtl
