#pragma once

#include <array>
#include <functional>
#include <span>
#include <systemc>
#include <vector>

#include "hardware/engine/clock.h"
#include "hardware/engine/clock_domain.h"
#include "support/workers.h"

namespace warpsim {

/// The one SystemC process of a chip. It runs the clock domains ahead of SystemC time, a stage and
/// a window at a time, and those of one stage side by side.
///
/// The front takes turns with the three stages behind it. What one side sends the other takes at
/// least the look-ahead, so each can run that far past the other. Those three go in order through
/// one window, so each may send to a later one without delay. A member of the barrier stage runs
/// alone, when every other domain has finished all earlier cycles; no window passes a cycle for
/// which it is woken. Results therefore depend neither on the look-ahead nor on the threads.
class Engine final : public sc_core::sc_module {
 public:
  struct Settings {
    uint32_t lookahead_cycles = 1;
    /// Domains of the same side send to each other too, which halves the windows.
    bool talks_within_sides = false;
    /// Other SystemC processes may wake the back at any time, so it keeps in step with them.
    bool back_in_step = false;
    /// Null for one thread.
    Workers* workers = nullptr;
  };

  SC_HAS_PROCESS(Engine);
  Engine(const sc_core::sc_module_name& name, Clock clock, const Settings& settings);

  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// Every domain's are branches of these.
  [[nodiscard]] const Counters& counters() const { return counters_; }

  // These four are for the barrier stage.

  /// For as long as domains of the front send to each other, dating their messages this far ahead.
  /// Else kNever.
  void limit_front_windows(Cycle cycles) { front_window_cycles_ = cycles; }
  /// Null while all parts have kept their contracts.
  [[nodiscard]] const Breach* first_breach() const;
  void collect_counters();
  /// It hears each domain's events in order, on SystemC's thread. It may be null.
  void set_observer(Observer* observer) { observer_ = observer; }

  /// If set, it uses one thread, and tells the host's seconds for each task of each step that
  /// threads would share.
  std::function<void(std::span<const double>)> on_window_timed;

 private:
  friend class ClockDomain;
  using Stage = ClockDomain::Stage;

  /// Returns its number.
  uint32_t add(ClockDomain& domain);
  void keep_front_in_step() { front_in_step_ = true; }
  void note_wake(ClockDomain& domain);
  [[nodiscard]] Cycle next_cycle_of(Stage stage) const;
  void advance();
  void run_stage(Stage stage, Cycle horizon);
  void choose_domains(Stage stage, Cycle horizon);
  [[nodiscard]] uint32_t thread_count() const {
    return settings_.workers != nullptr ? settings_.workers->threads().count : 1;
  }
  [[nodiscard]] bool worth_sharing();
  void run_side_by_side(Cycle horizon);
  void deliver(bool may_share);
  void share(size_t count, const std::function<void(size_t)>& task,
             const std::function<void()>& first = {}) const;

  Clock clock_;
  Settings settings_;
  Counters counters_;
  Observer* observer_ = nullptr;
  std::vector<ClockDomain*> domains_;
  /// By stage, those that have work to come.
  std::array<std::vector<ClockDomain*>, 5> awake_;
  /// Those of the present window, in the order they were built.
  std::vector<ClockDomain*> running_;
  std::vector<ClockDomain*> shared_;
  std::vector<ClockDomain*> uncollected_;
  uint64_t shareable_ticks_ = 0;
  /// The last window with several domains was worth sharing.
  bool sharing_ = false;
  bool front_in_step_ = false;
  Cycle front_window_cycles_ = kNever;
  uint32_t deltas_waited_ = 0;
  bool advancing_ = false;
  bool delivering_in_parts_ = false;
  sc_core::sc_event wake_;
};

}  // namespace warpsim
