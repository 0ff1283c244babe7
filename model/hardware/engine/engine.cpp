#include "hardware/engine/engine.h"

#include <algorithm>
#include <bit>
#include <chrono>

namespace warpsim {
namespace {

/// Sharing a window costs about as much as a tenth of these ticks, and starting threads likewise.
constexpr uint64_t kTicksWorthSharing = 2000;
constexpr uint64_t kTicksWorthStarting = 200000;
constexpr size_t kMessagesWorthSharing = 512;
/// The most threads that timed windows can tell of.
constexpr uint32_t kTimedParts = 16;

HostCache::Spill spill_with(size_t busy_domains) {
  using enum HostCache::Spill;
  constexpr size_t kMostWithTheirRequests = 8;
  constexpr size_t kMostWithTheirModules = 32;
  if (busy_domains <= kMostWithTheirRequests) return kNothing;
  return busy_domains <= kMostWithTheirModules ? kRequests : kEverything;
}

Cycle plus(Cycle cycle, Cycle cycles) { return cycle == kNever ? kNever : cycle + cycles; }

}  // namespace

Engine::Engine(const sc_core::sc_module_name& name, Clock clock, const Settings& settings)
    : sc_module(name), clock_(clock), settings_(settings) {
  SC_METHOD(advance);
  sensitive << wake_;
  dont_initialize();
}

uint32_t Engine::add(ClockDomain& domain) {
  domains_.push_back(&domain);
  return static_cast<uint32_t>(domains_.size() - 1);
}

void Engine::note_wake(ClockDomain& domain) {
  if (delivering_in_parts_) return;
  if (!std::exchange(domain.awake_, true))
    awake_[static_cast<size_t>(domain.stage_)].push_back(&domain);
  if (!advancing_) wake_.notify(clock_.delay_until(domain.next_));
}

const Breach* Engine::first_breach() const {
  const Breach* first = nullptr;
  for (const ClockDomain* domain : domains_) {
    if (domain->breach && (first == nullptr || domain->breach->cycle < first->cycle))
      first = &*domain->breach;
  }
  return first;
}

void Engine::collect_counters() {
  for (ClockDomain* domain : uncollected_) {
    domain->probe.counters.collect();
    domain->has_run_ = false;
  }
  uncollected_.clear();
}

Cycle Engine::next_cycle_of(Stage stage) const {
  Cycle next = kNever;
  for (const ClockDomain* domain : awake_[static_cast<size_t>(stage)])
    next = std::min(next, domain->next_);
  return next;
}

void Engine::advance() {
  // Users' timed and clocked processes go first. In one delta cycle the order would be left open.
  if (front_in_step_ && deltas_waited_++ != 2) return wake_.notify(sc_core::SC_ZERO_TIME);
  deltas_waited_ = 0;
  const Cycle now = clock_.now();
  const Cycle lookahead = settings_.lookahead_cycles;
  // A domain's own messages can bring answers after a round trip.
  const Cycle longest =
      settings_.talks_within_sides || settings_.back_in_step ? lookahead : 2 * lookahead;
  const Cycle longest_behind = settings_.back_in_step ? 1 : longest;
  advancing_ = true;
  Cycle next = 0;
  while (true) {
    const Cycle barrier = next_cycle_of(Stage::kBarrier);
    const Cycle front = next_cycle_of(Stage::kFront);
    const Cycle behind = std::min({next_cycle_of(Stage::kDispatch), next_cycle_of(Stage::kMiddle),
                                   next_cycle_of(Stage::kBack)});
    next = std::min({barrier, front, behind});
    if (next > now) break;
    if (next == barrier) {
      run_stage(Stage::kBarrier, next + 1);
    } else if (next == front) {
      run_stage(Stage::kFront,
                std::min({barrier, plus(behind, lookahead),
                          next + (front_in_step_ ? 1 : std::min(longest, front_window_cycles_))}));
    } else {
      const Cycle horizon =
          std::min({barrier, plus(front_in_step_ ? now : front, lookahead), next + longest_behind});
      const auto limit = [&] { return std::min(horizon, next_cycle_of(Stage::kBarrier)); };
      // The dispatcher may set a barrier as little as a link's latency ahead of itself.
      while (next_cycle_of(Stage::kDispatch) < limit())
        run_stage(Stage::kDispatch, std::min(limit(), next_cycle_of(Stage::kDispatch) + lookahead));
      for (const Stage stage : {Stage::kMiddle, Stage::kBack}) run_stage(stage, limit());
    }
  }
  advancing_ = false;
  wake_.cancel();
  if (next != kNever) wake_.notify(clock_.delay_until(next));
}

void Engine::choose_domains(Stage stage, Cycle horizon) {
  std::vector<ClockDomain*>& awake = awake_[static_cast<size_t>(stage)];
  const auto earlier = [](const ClockDomain* a, const ClockDomain* b) {
    return a->number_ < b->number_;
  };
  if (!std::ranges::is_sorted(awake, earlier)) std::ranges::sort(awake, earlier);
  running_.clear();
  for (ClockDomain* domain : awake) {
    if (domain->next_ < horizon) running_.push_back(domain);
  }
  const auto awake_in = [this](Stage side) { return awake_[static_cast<size_t>(side)].size(); };
  const HostCache::Spill spill = spill_with(awake_in(Stage::kFront) + awake_in(Stage::kBack));
  for (ClockDomain* domain : running_) {
    if (!std::exchange(domain->has_run_, true)) uncollected_.push_back(domain);
    domain->probe.observer = observer_;
    domain->host_cache.set_spill(spill);
  }
}

void Engine::run_stage(Stage stage, Cycle horizon) {
  choose_domains(stage, horizon);
  if (running_.empty()) return;
  if (running_.size() > 1) sharing_ = worth_sharing();
  if (running_.size() > 1 && sharing_) {
    run_side_by_side(horizon);
  } else {
    for (size_t i = 0; i < running_.size(); ++i)
      running_[i]->run_until(horizon, i + 1 < running_.size() ? running_[i + 1] : nullptr);
  }
  // Nearly all that the front sends is for the crossbar, which only one thread could take.
  deliver(sharing_ && stage != Stage::kFront);
  std::erase_if(awake_[static_cast<size_t>(stage)], [](ClockDomain* domain) {
    domain->awake_ = domain->next_ != kNever;
    return !domain->awake_;
  });
}

bool Engine::worth_sharing() {
  if (on_window_timed) return true;
  if (thread_count() == 1) return false;
  if (!settings_.workers->threads().sparing) return true;
  uint64_t ticks = 0;
  for (const ClockDomain* domain : running_) ticks += domain->ticks_in_window_;
  if (ticks < kTicksWorthSharing) return false;
  shareable_ticks_ += ticks;
  return shareable_ticks_ >= kTicksWorthStarting;
}

void Engine::run_side_by_side(Cycle horizon) {
  // Detailed events point at their operands, so they cannot be kept for later.
  const auto stays = [this](const ClockDomain* domain) {
    return domain->pinned_ ||
           (observer_ != nullptr && std::ranges::any_of(domain->sms, [this](uint32_t sm) {
              return observer_->follows(sm);
            }));
  };
  shared_.clear();
  for (ClockDomain* domain : running_) {
    if (stays(domain)) continue;
    shared_.push_back(domain);
    if (observer_ != nullptr) domain->probe.observer = domain->events_.standing_in_for(*observer_);
  }
  share(
      shared_.size(), [this, horizon](size_t index) { shared_[index]->run_until(horizon); },
      [this, &stays, horizon] {
        for (ClockDomain* domain : running_) {
          if (stays(domain)) domain->run_until(horizon);
        }
      });
  if (observer_ == nullptr) return;
  for (ClockDomain* domain : shared_) domain->events_.pass_to(*observer_);
}

void Engine::deliver(bool may_share) {
  size_t messages = 0;
  for (const ClockDomain* domain : running_) messages += domain->messages_;
  const uint32_t threads = on_window_timed ? kTimedParts : thread_count();
  const uint32_t parts =
      may_share && messages >= kMessagesWorthSharing ? std::bit_ceil(threads) : 1;
  const auto deliver_part = [this, parts](size_t part) {
    for (const ClockDomain* domain : running_) {
      for (Outbox* outbox : domain->filled_) outbox->deliver(static_cast<uint32_t>(part), parts);
    }
  };
  if (parts == 1) {
    deliver_part(0);
  } else {
    delivering_in_parts_ = true;
    share(parts, deliver_part);
    delivering_in_parts_ = false;
    for (ClockDomain* domain : domains_) {
      if (domain->next_ != kNever) note_wake(*domain);
    }
  }
  for (ClockDomain* domain : running_) {
    for (Outbox* outbox : domain->filled_) outbox->clear();
    domain->filled_.clear();
    domain->messages_ = 0;
  }
}

void Engine::share(size_t count, const std::function<void(size_t)>& task,
                   const std::function<void()>& first) const {
  if (!on_window_timed) {
    settings_.workers->share(count, task, first);
    return;
  }
  if (first) first();
  std::vector<double> seconds(count);
  for (size_t i = 0; i < count; ++i) {
    const auto start = std::chrono::steady_clock::now();
    task(i);
    seconds[i] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  on_window_timed(seconds);
}

}  // namespace warpsim
