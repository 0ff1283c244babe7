#pragma once

#include <deque>
#include <vector>
#include "probe/wave_writer.h"
#include "support/units.h"

namespace warpsim {

/// A waveform in the making. It takes changes in any order, each dated by cycle, and gives them to
/// a writer in order of time, with a clock. Of two for one signal and cycle, the later call wins.
class Wave {
 public:
  /// What a signal holds when nothing drives it.
  enum class Rest : uint8_t { kZero, kNothing };

  /// `clock_scope` gets the signals `clock` and `cycle`.
  Wave(WaveWriter& writer, uint64_t period_picoseconds, const std::string& clock_scope);

  static constexpr SignalId kClock = 0;
  static constexpr SignalId kCycle = 1;

  // All signals are added before the first stretch begins.
  SignalId add_number(SignalDeclaration declaration, Rest rest);
  /// `resting_text` must be a literal.
  SignalId add_text(SignalDeclaration declaration, const char* resting_text);
  [[nodiscard]] const SignalDeclaration& declaration(SignalId signal) const {
    return declarations_[signal];
  }

  /// Gives the writer the declarations, as the first cycle that is written would.
  void declare();
  /// Starts a stretch of activity at `first`, of which the cycles `from` to `to` are written.
  void begin(Cycle first, Cycle from, Cycle to);
  /// No change may be dated before `cycle` from now on.
  void write_before(Cycle cycle);
  /// Ends the stretch: every signal comes to rest, and later changes are dropped.
  void end(Cycle cycle);
  [[nodiscard]] bool has_written() const { return written_; }

  void set(SignalId signal, Cycle cycle, uint64_t value) {
    note(cycle, signal, Change::kSet, value);
  }
  void add(SignalId signal, Cycle cycle, int64_t step) {
    note(cycle, signal, Change::kAdd, static_cast<uint64_t>(step));
  }
  /// Gives way to any other change in that cycle.
  void rest(SignalId signal, Cycle cycle) { note(cycle, signal, Change::kRest, 0); }
  /// `text` must last until the stretch ends.
  void set_text(SignalId signal, Cycle cycle, const char* text) {
    set(signal, cycle, reinterpret_cast<uintptr_t>(text));
  }
  /// For text that is made for this one change.
  void set_text(SignalId signal, Cycle cycle, std::string text);

  /// The value from `from` until just before `to`.
  template <class Value>
  void pulse(SignalId signal, Cycle from, Cycle to, Value value) {
    if constexpr (std::is_pointer_v<Value>) {
      set_text(signal, from, value);
    } else {
      set(signal, from, value);
    }
    rest(signal, to);
  }

 private:
  struct Change {
    enum Kind : uint8_t { kSet, kAdd, kRest };
    SignalId signal;
    Kind kind;
    uint64_t value;
  };

  /// `nothing` counts only for numbers. The value of a text is the address of its characters.
  struct Value {
    uint64_t number = 0;
    bool nothing = false;
    bool operator==(const Value&) const = default;
  };

  struct Signal {
    Value resting;
    Value present = resting;
    Value written = resting;
    Cycle set_at = kNever;
    bool is_text = false;
    /// A copy of `present`, whose own characters may not last.
    std::string text{};
    std::string written_text{};
  };

  /// Takes the fields one by one: copying a Change that was just built stalls the host.
  void note(Cycle cycle, SignalId signal, Change::Kind kind, uint64_t value) {
    if (cycle > to_) return;
    if (cycle - next_ >= cycles_.size()) make_room(cycle);
    cycles_[cycle & (cycles_.size() - 1)].emplace_back() = {signal, kind, value};
  }
  void make_room(Cycle cycle);
  void apply(const Change& change, Cycle cycle);
  void mark_changed(SignalId id) { changed_[id / 64] |= uint64_t{1} << id % 64; }
  void write_cycle(Cycle cycle);
  void write_signal(SignalId id, bool even_if_unchanged);

  WaveWriter& writer_;
  uint64_t period_;
  std::vector<SignalDeclaration> declarations_;
  std::vector<Signal> signals_;
  bool declared_ = false;
  bool written_ = false;
  Cycle from_ = 0;
  Cycle to_ = 0;
  /// The first cycle that is not yet applied.
  Cycle next_ = 0;
  /// A ring of the changes from there on. Its size is a power of two.
  std::vector<std::vector<Change>> cycles_ = std::vector<std::vector<Change>>(1);
  /// A bit for each signal that has changed since the last cycle written.
  std::vector<uint64_t> changed_;
  std::deque<std::pair<Cycle, std::string>> made_texts_;
};

}  // namespace warpsim
