#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hardware/engine/host_cache.h"
#include "probe/event_buffer.h"
#include "probe/probe.h"

namespace warpsim {

class Clocked;
class Engine;

/// Called before the first tick of each window, on the domain's thread.
class WindowOpener {
 public:
  virtual void open_window(Cycle horizon) = 0;

 protected:
  virtual ~WindowOpener() = default;
};

/// What a domain has sent in a window. It is emptied at the barrier, while no domain runs.
class Outbox {
 public:
  /// Hands over what is for the domains whose number leaves `part` when divided by `parts`, a power
  /// of two. Different parts may be delivered side by side.
  virtual void deliver(uint32_t part, uint32_t parts) = 0;
  virtual void clear() = 0;

 protected:
  virtual ~Outbox() = default;
};

/// How a user's part broke its contract.
struct Breach {
  Cycle cycle = 0;
  std::string message;
};

/// Modules that run together, on one host thread at a time. In each cycle those that have work take
/// turns, always the first built first. They reach other domains only through links.
class ClockDomain {
 public:
  /// Its place in a round of the Engine.
  enum class Stage : uint8_t { kFront, kDispatch, kMiddle, kBack, kBarrier };

  ClockDomain(Engine& engine, Stage stage);
  ClockDomain(const ClockDomain&) = delete;
  ClockDomain& operator=(const ClockDomain&) = delete;
  ~ClockDomain();

  /// The cycle that it is in, or was in last.
  [[nodiscard]] Cycle now() const { return now_; }
  /// The end of its window. All that other domains date before this has arrived.
  [[nodiscard]] Cycle horizon() const { return horizon_; }
  [[nodiscard]] uint32_t number() const { return number_; }

  void attend_to(WindowOpener& opener) { openers_.push_back(&opener); }
  void note_message(Outbox& outbox, bool is_its_first) {
    ++messages_;
    if (is_its_first) filled_.push_back(&outbox);
  }
  /// For one with code from outside warpsim, which may not be thread-safe. Such domains run one
  /// after another on SystemC's own thread.
  void pin() { pinned_ = true; }
  /// For one of the front stage in which SystemC's processes run too, and may wake it at any time.
  void keep_in_step();

  Probe probe;
  HostCache host_cache;
  /// The SMs in it, of which an observer may want details.
  std::vector<uint32_t> sms;
  /// The first by a part in it.
  std::optional<Breach> breach;

 private:
  friend class Clocked;
  friend class Engine;
  class Crowd;

  /// The agenda reaches this far, and has a bit for so many members.
  static constexpr uint32_t kReach = 64;

  uint64_t add(Clocked& member);
  void mark(uint64_t member_bit, Cycle cycle) {
    agenda_[cycle % kReach] |= member_bit;
    busy_cycles_ |= uint64_t{1} << cycle % kReach;
  }
  void wake_later(Clocked& member, Cycle cycle);
  void put_on_agenda();
  [[nodiscard]] Cycle next_busy_cycle(Cycle from) const;
  template <class Between>
  Cycle run_agenda(Between between);
  /// `next_domain` is the one that this thread runs next, if that is known.
  void run_until(Cycle horizon, ClockDomain* next_domain = nullptr);

  Cycle now_ = 0;
  /// kReach while it runs, and else 0.
  Cycle reach_ = 0;
  /// A bit for each cycle that has anything on the agenda.
  uint64_t busy_cycles_ = 0;
  Cycle first_due_later_ = kNever;
  Cycle horizon_ = 0;
  /// By their bits.
  std::array<Clocked*, kReach> turns_{};
  /// For each cycle, a bit for the members that may have work.
  std::array<uint64_t, kReach> agenda_{};
  uint32_t turn_count_ = 0;
  /// Those with a wake that is not on the agenda.
  std::vector<Clocked*> due_later_;
  std::unique_ptr<Crowd> crowd_;
  std::vector<WindowOpener*> openers_;
  /// The outboxes that have anything, and how many messages that is.
  std::vector<Outbox*> filled_;
  size_t messages_ = 0;

  Engine& engine_;
  Stage stage_;
  uint32_t number_;
  /// When it next has work, as of its last window and the wakes since.
  Cycle next_ = kNever;
  uint32_t ticks_in_window_ = 0;
  bool awake_ = false;
  bool has_run_ = false;
  bool pinned_ = false;
  EventBuffer events_;
};

/// A module that does work of its own, at cycles that it names.
class Clocked {
 public:
  explicit Clocked(ClockDomain& domain) : domain_(domain), bit_(domain.add(*this)) {}
  Clocked(const Clocked&) = delete;
  Clocked& operator=(const Clocked&) = delete;

  void wake_at(Cycle cycle) {
    if (cycle - domain_.now_ < domain_.reach_) [[likely]] {
      domain_.mark(bit_, cycle);
    } else if (cycle < due_later_) {
      domain_.wake_later(*this, cycle);
    }
  }
  [[nodiscard]] ClockDomain& domain() const { return domain_; }

 protected:
  virtual ~Clocked() = default;

 private:
  friend class ClockDomain;

  /// Does what is due, and returns the next cycle with work of any kind, or kNever. It may be
  /// called when nothing is due, and must then change nothing.
  virtual Cycle tick(Cycle cycle) = 0;

  ClockDomain& domain_;
  uint64_t bit_;
  /// The first of its wakes that is not on the agenda.
  Cycle due_later_ = kNever;
};

/// Clocked as a member, for a module that owns its domain or has several kinds of work.
class Ticker final : public Clocked {
 public:
  Ticker(ClockDomain& domain, std::function<Cycle(Cycle)> tick)
      : Clocked(domain), tick_(std::move(tick)) {}

 private:
  Cycle tick(Cycle cycle) override { return tick_(cycle); }

  std::function<Cycle(Cycle)> tick_;
};

}  // namespace warpsim
