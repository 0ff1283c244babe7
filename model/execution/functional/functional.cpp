#include "execution/functional/functional.h"

#include <algorithm>
#include <utility>

#include "execution/functional/run_ahead.h"

namespace warpsim {
namespace {

constexpr uint64_t kProgressInstructions = 1U << 20;

/// Decides which blocks are resident, and gives each its slices.
class Executor {
 public:
  Executor(const Launch& launch, uint32_t sms, Cycle first_cycle, Workers& workers)
      : launch_(launch),
        sms_(sms),
        first_cycle_(first_cycle),
        runner_(launch, sms, first_cycle),
        ahead_(launch, sms, runner_, workers) {}

  Outcome run(const ProgressCheck& goes_on) {
    // One block at a time is fastest. More are let in only while none ends, since they may be
    // waiting for each other as blocks resident together can.
    admit(launch_.grid_workspace != 0 ? launch_.grid.volume() : 1);
    Outcome& outcome = runner_.outcome;
    while (ended_ < launch_.grid.volume() && !outcome.fault) run_round(goes_on);
    if (outcome.fault) outcome.stuck = live_lanes();
    launch_.services->take_from(runner_.log());
    return outcome;
  }

 private:
  using Place = BlockRunner::Place;

  void run_round(const ProgressCheck& goes_on) {
    std::optional<Fault>& fault = runner_.outcome.fault;
    if (runner_.places.size() == 1 && started_ == ended_) {
      started_ = ended_ += ahead_.run(started_);
      if (ended_ != std::exchange(ended_at_last_round_, ended_)) {
        report_progress(goes_on);
        return;
      }
    }
    any_waits_ = false;
    for (Place& place : runner_.places) {
      run_slice(place);
      if (!fault) report_progress(goes_on);
      if (fault) return;
    }
    if (ended_ == std::exchange(ended_at_last_round_, ended_) &&
        !admit(any_waits_ ? runner_.places.size() : 1) && livelocked())
      fault = Fault{Fault::Kind::kDeadlock};
  }

  /// Makes room for up to so many more blocks. False if the chip has none, or no block needs it.
  bool admit(uint64_t blocks) {
    const uint64_t room = uint64_t{sms_} * launch_.blocks_per_sm - runner_.places.size();
    blocks = std::min({blocks, room, launch_.grid.volume() - started_});
    for (uint64_t i = 0; i < blocks; ++i) runner_.add_place();
    return blocks != 0;
  }

  void run_slice(Place& place) {
    if (place.barriers.all_ended()) {
      if (started_ == launch_.grid.volume()) return;
      runner_.start(place, started_++);
    }
    const BlockRunner::Slice slice = runner_.run_slice(place);
    if (slice == BlockRunner::Slice::kEnded) ++ended_;
    if (slice == BlockRunner::Slice::kWaiting) any_waits_ = true;
    if (slice != BlockRunner::Slice::kStopped && runner_.elapsed() > launch_.max_cycles)
      runner_.outcome.fault = Fault{Fault::Kind::kCycleLimit};
  }

  void report_progress(const ProgressCheck& goes_on) {
    if (runner_.outcome.warp_instructions < next_report_) return;
    next_report_ = runner_.outcome.warp_instructions + kProgressInstructions;
    if (!goes_on({ended_, first_cycle_ + runner_.elapsed(), runner_.activity(),
                  [this] { return live_lanes(); }}))
      runner_.outcome.fault = Fault{Fault::Kind::kInterrupted};
  }

  [[nodiscard]] bool livelocked() const {
    return std::ranges::all_of(runner_.places, [](const Place& place) {
      return std::ranges::all_of(place.warps, &Warp::is_stuck);
    });
  }

  [[nodiscard]] std::vector<StuckLanes> live_lanes() const {
    std::vector<StuckLanes> lanes;
    for (const Place& place : runner_.places) {
      for (const Warp& warp : place.warps) warp.list_stuck_lanes("runs", lanes);
    }
    return lanes;
  }

  const Launch& launch_;
  uint32_t sms_;
  Cycle first_cycle_;
  BlockRunner runner_;
  RunAhead ahead_;
  uint64_t started_ = 0;
  uint64_t ended_ = 0;
  uint64_t ended_at_last_round_ = 0;
  /// In this round of slices, a block gave up its own because it only waited.
  bool any_waits_ = false;
  uint64_t next_report_ = kProgressInstructions;
};

}  // namespace

Outcome run_functional(const Launch& launch, uint32_t sms, Cycle first_cycle,
                       const ProgressCheck& goes_on, Workers& workers) {
  return Executor(launch, sms, first_cycle, workers).run(goes_on);
}

}  // namespace warpsim
