#include "driver/hang_watch.h"

#include <algorithm>

namespace warpsim {
namespace {

// The more a loop looks like a wait, the sooner it is suspected. Each limit is seconds of host
// time.
constexpr uint64_t kMostIdlePolls = uint64_t{1} << 20;
constexpr uint64_t kMostPolls = uint64_t{1} << 22;
constexpr uint64_t kMostTrips = uint64_t{1} << 26;
/// For loops that sleep.
constexpr Cycle kMostCycles = Cycle{1} << 31;
constexpr uint64_t kWarpsPerPatience = 256;

uint64_t resident_warps(const Launch& launch, uint32_t sms) {
  return std::min(launch.grid.volume(), uint64_t{sms} * launch.blocks_per_sm) *
         launch.warps_per_block();
}

}  // namespace

HangWatch::HangWatch(const Launch& launch, uint32_t sms)
    : patience_factor_(divide_up(resident_warps(launch, sms), kWarpsPerPatience)) {}

bool HangWatch::first_suspects_hang(const Progress& progress) {
  if (suspected_) return false;
  const Activity& activity = progress.activity;
  if (!mark_ || progress.blocks_ended != mark_->blocks_ended)
    mark_ = {progress.blocks_ended, progress.cycle, activity.polls, activity.trips};
  suspected_ = idle_polls_.count(activity) > kMostIdlePolls ||
               activity.polls - mark_->polls > kMostPolls * patience_factor_ ||
               activity.trips - mark_->trips > kMostTrips * patience_factor_ ||
               progress.cycle > mark_->cycle + kMostCycles;
  return suspected_;
}

}  // namespace warpsim
