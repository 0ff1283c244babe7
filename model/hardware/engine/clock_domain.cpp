#include "hardware/engine/clock_domain.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "hardware/engine/engine.h"
#include "isa/floating_point_environment.h"
#include "isa/lanes.h"

namespace warpsim {

/// The members for which the agenda has no bit. They share its last.
class ClockDomain::Crowd {
 public:
  explicit Crowd(ClockDomain& domain)
      : ticker_(domain, [this](Cycle cycle) {
          Cycle next = kNever;
          for (Clocked* member : members) next = std::min(next, member->tick(cycle));
          return next;
        }) {}

  std::vector<Clocked*> members;

 private:
  Ticker ticker_;
};

ClockDomain::ClockDomain(Engine& engine, Stage stage)
    : probe{engine.counters().branch()},
      engine_(engine),
      stage_(stage),
      number_(engine.add(*this)) {
  host_cache.keep(*this);
  host_cache.keep_items(due_later_);
  host_cache.keep_items(openers_);
  host_cache.keep_items(filled_);
}

ClockDomain::~ClockDomain() = default;

void ClockDomain::keep_in_step() { engine_.keep_front_in_step(); }

uint64_t ClockDomain::add(Clocked& member) {
  if (turn_count_ < kReach) {
    turns_[turn_count_] = &member;
    return uint64_t{1} << turn_count_++;
  }
  if (!crowd_) {
    Clocked* displaced = turns_[--turn_count_];
    crowd_ = std::make_unique<Crowd>(*this);
    crowd_->members.push_back(displaced);
  }
  crowd_->members.push_back(&member);
  return uint64_t{1} << (kReach - 1);
}

[[gnu::noinline]] void ClockDomain::wake_later(Clocked& member, Cycle cycle) {
  if (cycle < now_) SC_REPORT_ERROR("warpsim", "an event arrived for a cycle already simulated");
  if (std::exchange(member.due_later_, cycle) == kNever) due_later_.push_back(&member);
  first_due_later_ = std::min(first_due_later_, cycle);
  if (reach_ != 0 || cycle >= next_) return;
  next_ = cycle;
  engine_.note_wake(*this);
}

[[gnu::noinline]] void ClockDomain::put_on_agenda() {
  first_due_later_ = kNever;
  std::erase_if(due_later_, [this](Clocked* member) {
    if (member->due_later_ - now_ < kReach)
      mark(member->bit_, std::exchange(member->due_later_, kNever));
    first_due_later_ = std::min(first_due_later_, member->due_later_);
    return member->due_later_ == kNever;
  });
}

Cycle ClockDomain::next_busy_cycle(Cycle from) const {
  if (busy_cycles_ == 0) return first_due_later_;
  const uint32_t ahead = lowest(std::rotr(busy_cycles_, static_cast<int>(from % kReach)));
  return std::min(from + ahead, first_due_later_);
}

/// Returns the first cycle with work from the horizon on. `between` is called before each tick.
template <class Between>
Cycle ClockDomain::run_agenda(Between between) {
  uint32_t ticks = 0;
  Cycle cycle = next_busy_cycle(now_);
  for (; cycle < horizon_; cycle = next_busy_cycle(cycle)) {
    now_ = cycle;
    if (cycle == first_due_later_) put_on_agenda();
    uint64_t& marks = agenda_[cycle % kReach];
    do {
      Clocked& member = *turns_[lowest(marks)];
      marks &= marks - 1;
      between();
      const Cycle next = member.tick(cycle);
      if (next - cycle < kReach) {
        mark(member.bit_, next);
      } else if (next < member.due_later_) {
        wake_later(member, next);
      }
      ++ticks;
    } while (marks != 0);
    busy_cycles_ ^= uint64_t{1} << cycle % kReach;
  }
  ticks_in_window_ = ticks;
  return cycle;
}

void ClockDomain::run_until(Cycle horizon, ClockDomain* next_domain) {
  std::optional<DefaultFloatingPoint> environment;
  if (!DefaultFloatingPoint::in_force()) environment.emplace();
  const bool crowded = host_cache.crowded();
  if (crowded) host_cache.open_window(next_domain != nullptr ? &next_domain->host_cache : nullptr);
  horizon_ = horizon;
  reach_ = kReach;
  for (WindowOpener* opener : openers_) opener->open_window(horizon);
  next_ = crowded ? run_agenda([this] { host_cache.fetch_some(); }) : run_agenda([] {});
  reach_ = 0;
  constexpr uint32_t kBusyTicks = 16;
  if (crowded) host_cache.close_window(ticks_in_window_ >= kBusyTicks);
}

}  // namespace warpsim
