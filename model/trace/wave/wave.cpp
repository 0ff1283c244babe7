#include "trace/wave/wave.h"

#include <bit>
#include <stdexcept>
#include <utility>

#include "isa/lanes.h"

namespace warpsim {

Wave::Wave(WaveWriter& writer, uint64_t period_picoseconds, const std::string& clock_scope)
    : writer_(writer), period_(period_picoseconds) {
  add_number({clock_scope, "clock", 1}, Rest::kZero);
  add_number({clock_scope, "cycle", 40}, Rest::kZero);
}

SignalId Wave::add_number(SignalDeclaration declaration, Rest rest) {
  declarations_.push_back(std::move(declaration));
  signals_.push_back({{0, rest == Rest::kNothing}});
  return static_cast<SignalId>(signals_.size() - 1);
}

SignalId Wave::add_text(SignalDeclaration declaration, const char* resting_text) {
  declarations_.push_back(std::move(declaration));
  Signal& signal = signals_.emplace_back(Signal{{reinterpret_cast<uintptr_t>(resting_text)}});
  signal.is_text = true;
  signal.text = resting_text;
  return static_cast<SignalId>(signals_.size() - 1);
}

void Wave::declare() {
  if (!std::exchange(declared_, true)) writer_.declare(declarations_);
}

void Wave::begin(Cycle first, Cycle from, Cycle to) {
  changed_.resize(divide_up<size_t>(signals_.size(), 64));
  next_ = first;
  from_ = from;
  to_ = to;
}

void Wave::set_text(SignalId signal, Cycle cycle, std::string text) {
  if (cycle <= to_)
    set_text(signal, cycle, made_texts_.emplace_back(cycle, std::move(text)).second.c_str());
}

void Wave::make_room(Cycle cycle) {
  // FST's writer would take such a change without complaint, and make a wrong file.
  if (cycle < next_) throw std::logic_error("a signal changed in a cycle that was already written");
  std::vector<std::vector<Change>> larger(std::bit_ceil(cycle - next_ + 1));
  for (Cycle held = next_; held < next_ + cycles_.size(); ++held)
    larger[held & (larger.size() - 1)] = std::move(cycles_[held & (cycles_.size() - 1)]);
  cycles_ = std::move(larger);
}

void Wave::write_before(Cycle cycle) {
  for (; next_ < cycle && next_ <= to_; ++next_) {
    std::vector<Change>& changes = cycles_[next_ & (cycles_.size() - 1)];
    for (const Change& change : changes) apply(change, next_);
    changes.clear();
    if (next_ >= from_) write_cycle(next_);
  }
  while (!made_texts_.empty() && made_texts_.front().first < next_) made_texts_.pop_front();
}

void Wave::end(Cycle cycle) {
  write_before(cycle);
  const bool shown = next_ > from_ && written_;
  for (std::vector<Change>& changes : cycles_) changes.clear();
  made_texts_.clear();
  for (SignalId id = kCycle + 1; id < signals_.size(); ++id)
    apply({id, Change::kRest, 0}, kNever - 1);
  if (shown) write_cycle(next_);
}

void Wave::apply(const Change& change, Cycle cycle) {
  Signal& signal = signals_[change.signal];
  if (change.kind == Change::kRest) {
    if (signal.set_at == cycle) return;
    signal.present = signal.resting;
  } else {
    signal.present = {change.value + (change.kind == Change::kAdd ? signal.present.number : 0)};
    signal.set_at = cycle;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): set_text made the number from this pointer.
  if (signal.is_text) signal.text = reinterpret_cast<const char*>(signal.present.number);
  mark_changed(change.signal);
}

void Wave::write_cycle(Cycle cycle) {
  const bool first = !std::exchange(written_, true);
  if (first) {
    declare();
    for (SignalId id = kCycle + 1; id < signals_.size(); ++id) mark_changed(id);
  }
  writer_.advance(cycle * period_);
  writer_.write_number(kClock, 1);
  writer_.write_number(kCycle, cycle);
  // By number, since the order in which they changed depends on the look-ahead.
  for (uint32_t word = 0; word < changed_.size(); ++word) {
    for (const uint32_t bit : Bits(std::exchange(changed_[word], 0)))
      write_signal(word * 64 + bit, first);
  }
  writer_.advance(cycle * period_ + period_ / 2);
  writer_.write_number(kClock, 0);
}

void Wave::write_signal(SignalId id, bool even_if_unchanged) {
  Signal& signal = signals_[id];
  if (signal.is_text) {
    if (signal.text == signal.written_text && !even_if_unchanged) return;
    writer_.write_text(id, signal.written_text = signal.text);
    return;
  }
  if (std::exchange(signal.written, signal.present) == signal.present && !even_if_unchanged) return;
  signal.present.nothing ? writer_.write_nothing(id)
                         : writer_.write_number(id, signal.present.number);
}

}  // namespace warpsim
