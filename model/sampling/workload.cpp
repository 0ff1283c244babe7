#include "sampling/workload.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

namespace warpsim::sampling {
namespace {

/// Of a warp slot's instructions in a row, and of an SM's instructions and sectors.
struct Burdens {
  double chain = 0;
  double instructions = 0;
  double sectors = 0;
};

/// The most that any of some places gets. The first `dealt` blocks go round in turn, and each
/// later one to the place with the least.
double busiest_of(std::span<const BlockWork> blocks, uint64_t BlockWork::*amount, size_t places,
                  size_t dealt) {
  std::vector<uint64_t> first(std::min(places, blocks.size()));
  dealt = std::min(dealt, blocks.size());
  for (size_t i = 0; i < dealt; ++i) first[i % places] += blocks[i].*amount;
  uint64_t most = std::ranges::max(first);
  std::priority_queue loads(std::greater<>(), std::move(first));
  for (const BlockWork& block : blocks.subspan(dealt)) {
    const uint64_t load = loads.top() + block.*amount;
    loads.pop();
    loads.push(load);
    most = std::max(most, load);
  }
  return static_cast<double>(most);
}

uint64_t total_of(std::span<const BlockWork> blocks, uint64_t BlockWork::*amount) {
  uint64_t total = 0;
  for (const BlockWork& block : blocks) total += block.*amount;
  return total;
}

Signature signature_of(const Workload& workload, uint32_t sms, const Burdens& loads, double share) {
  // However short its warps, a kernel waits for memory, and for its blocks to start and end.
  constexpr double kLeastChain = 30;
  const double chain = loads.chain + kLeastChain;
  // An instruction of the chain takes several cycles, and a load far below that does not matter.
  const auto beside_chain = [chain](double load) { return std::log(load + 4 * chain); };
  const double sectors_per_sm =
      share * static_cast<double>(workload.lines * kLineBytes) / kSectorBytes / sms;
  const uint64_t longest_warp =
      std::ranges::max(workload.blocks, {}, &BlockWork::longest_warp).longest_warp;
  const Signature::Place place{
      std::log(chain), beside_chain(loads.instructions), beside_chain(loads.sectors),
      beside_chain(sectors_per_sm),
      beside_chain(share * static_cast<double>(workload.most_atomics_on_a_line)),
      // Of these three the first few count for most, since the slowest warp ends the kernel.
      std::cbrt(workload.misses.dram_lines), std::cbrt(workload.misses.far_lines) / 2,
      std::cbrt(share_of(workload.written_lines, workload.lines)) / 2,
      std::log1p(workload.passes_per_instruction), std::log1p(4 * workload.side_share),
      std::log(workload.warps_per_block) / 4,
      // Only a stretch can have a warp that is longer than its chain.
      std::log(std::max((static_cast<double>(longest_warp) + kLeastChain) / chain, 1.0)) / 4};
  return {place,
          share,
          workload.issued,
          workload.blocks.size(),
          total_of(workload.blocks, &BlockWork::sectors),
          longest_warp};
}

}  // namespace

Signature whole_signature(const Workload& workload, uint32_t sms) {
  const size_t resident = size_t{sms} * workload.blocks_per_sm;
  const Burdens loads{busiest_of(workload.blocks, &BlockWork::longest_warp, resident, resident),
                      busiest_of(workload.blocks, &BlockWork::warp_instructions, sms, resident),
                      busiest_of(workload.blocks, &BlockWork::sectors, sms, resident)};
  return signature_of(workload, sms, loads, 1);
}

Signature steady_signature(const Workload& workload, uint32_t sms) {
  const auto blocks = static_cast<double>(workload.blocks.size());
  const auto mean = [&](uint64_t BlockWork::*amount) {
    return static_cast<double>(total_of(workload.blocks, amount)) / blocks;
  };
  const double resident = workload.blocks_per_sm;
  const Burdens loads{mean(&BlockWork::longest_warp),
                      resident * mean(&BlockWork::warp_instructions),
                      resident * mean(&BlockWork::sectors)};
  return signature_of(workload, sms, loads, resident * sms / blocks);
}

}  // namespace warpsim::sampling
