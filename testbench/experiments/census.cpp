#include "experiments/census.h"

#include <algorithm>
#include <set>

#include "measure/rig.h"
#include "support/error.h"

namespace warpsim::experiments {
namespace {

/// Waiting takes few issue slots, so under any scheduler every resident warp starts before one
/// ends.
constexpr size_t kCensusLoads = 16;
/// The buffer has a word for each thread, and then as many again for each further field.
constexpr size_t kCensusFields = 5;

}  // namespace

std::string census_kernel() {
  // Each load returns 0, which the next adds to its address.
  const std::string wait = repeat(R"(
    ld.volatile.global.u32 %r2, [%own];
    cvt.u64.u32 %a0, %r2;
    add.u64 %own, %own, %a0;)",
                                  kCensusLoads);
  return "mov.u32 %r0, %clock; mov.u32 %r1, %smid;" + wait + R"(
    st.volatile.global.u32 [%own], %r1;
    mov.u32 %r1, %clock;
    mov.u32 %r2, %nctaid.x;
    mov.u32 %r3, %ntid.x;
    mul.lo.u32 %r2, %r2, %r3;
    mul.wide.u32 %a0, %r2, 4;
    add.u64 %own, %own, %a0; st.global.u32 [%own], %r0;
    add.u64 %own, %own, %a0; st.global.u32 [%own], %r1;
    add.u64 %own, %own, %a0; mov.u32 %r0, %smid; st.global.u32 [%own], %r0;
    add.u64 %own, %own, %a0; mov.u32 %r0, %warpid; st.global.u32 [%own], %r0;)";
}

Specimen census_specimen(const Lab& lab, const Shape& shape) {
  return {"threads that wait for a chain of loads", lab, census_kernel(), shape,
          std::vector<uint32_t>(kCensusFields * size_t{shape.all_threads()})};
}

Census take_census(const Lab& lab, const Shape& shape) {
  const size_t threads = shape.all_threads();
  const Run run =
      lab.launch(census_kernel(), shape, std::vector<uint32_t>(kCensusFields * threads));
  Census census{shape, {}, run.cycles};
  for (size_t i = 0; i < threads; ++i) {
    const auto field = [&](size_t number) { return run.words[number * threads + i]; };
    census.threads.push_back({.first_sm = field(0),
                              .last_sm = field(3),
                              .warp_slot = field(4),
                              .start_clock = field(1),
                              .end_clock = field(2)});
  }
  return census;
}

uint32_t Census::sms_used() const {
  std::set<uint32_t> sms;
  for (const Sighting& sighting : threads) sms.insert(sighting.first_sm);
  return static_cast<uint32_t>(sms.size());
}

uint32_t Census::blocks_at_once() const {
  uint32_t most = 0;
  for (uint32_t block = 0; block < shape.blocks; ++block) {
    const Sighting& arrival = thread(block);
    uint32_t present = 0;
    for (uint32_t other = 0; other < shape.blocks; ++other) {
      const Sighting& stay = thread(other);
      if (stay.first_sm == arrival.first_sm && stay.start_clock <= arrival.start_clock &&
          arrival.start_clock < stay.end_clock)
        ++present;
    }
    most = std::max(most, present);
  }
  return most;
}

uint32_t count_sms(const Lab& lab) {
  return take_census(lab, {2 * lab.config().gpu.sms}).sms_used();
}

Shape resident(const Lab& lab, uint32_t threads, uint32_t shared_bytes) {
  Shape shape{1, threads, shared_bytes};
  const uint32_t expected = lab.room_for(census_kernel(), shape);
  shape.blocks =
      expected == 0
          ? 0
          : take_census(lab.one_sm(), {expected + 2, threads, shared_bytes}).blocks_at_once();
  return shape;
}

Capacity sm_capacity(const Lab& lab) {
  Capacity capacity;
  for (uint32_t threads = kWarpSize;; threads += kWarpSize) {
    const Shape held = resident(lab, threads);
    if (held.blocks == 0 && threads == kWarpSize)
      throw InputError("this GPU cannot run a block of one warp, which the experiment needs");
    if (held.blocks == 0) return capacity;
    capacity.by_block_size.push_back(held);
    capacity.largest_block = threads;
    capacity.blocks = std::max(capacity.blocks, held.blocks);
    capacity.warps = std::max(capacity.warps, held.all_warps());
    capacity.threads = std::max(capacity.threads, held.all_threads());
  }
}

}  // namespace warpsim::experiments
