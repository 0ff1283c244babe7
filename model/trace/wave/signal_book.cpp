#include "trace/wave/signal_book.h"

#include <fmt/format.h>
#include <cmath>

namespace warpsim {

void SignalBook::show_in(const Section& section, std::string label) {
  if (shown_) sections_.try_emplace(section.rank, section, "");
  rank_ = section.rank;
  label_ = std::move(label);
}

SignalId SignalBook::count(const char* name, uint32_t bits) {
  const SignalId signal = wave_.add_number({scope_, name, bits}, Wave::Rest::kZero);
  show(signal, Radix::kDecimal);
  return signal;
}

SignalId SignalBook::value(const char* name, uint32_t bits, Radix radix) {
  const SignalId signal = wave_.add_number({scope_, name, bits}, Wave::Rest::kNothing);
  show(signal, radix);
  return signal;
}

SignalId SignalBook::text(const char* name, const char* resting_text) {
  const SignalId signal = wave_.add_text({scope_, name, 0}, resting_text);
  show(signal, Radix::kDecimal);
  return signal;
}

void SignalBook::show(SignalId signal, Radix radix) {
  if (!shown_) return;
  const auto& [scope, name, bits] = wave_.declaration(signal);
  const std::string range = bits > 1 ? fmt::format("[{}:0]", bits - 1) : "";
  // The flags are GTKWave's for right-justified hex and decimal.
  sections_.at(rank_).second +=
      fmt::format("@{}\n+{{{}{}{}}} {}.{}{}\n", radix == Radix::kHex ? 22 : 24, label_,
                  label_.empty() ? "" : " ", name, scope, name, range);
}

std::string SignalBook::layout(Cycle first_cycle, uint64_t period_picoseconds, bool all_open,
                               std::optional<Cycle> marker) const {
  // GTKWave shows 2 to the power of minus the zoom in 200 pixels.
  constexpr double kPixelsPerCycle = 42;
  const double zoom = -std::log2(static_cast<double>(period_picoseconds) * 200 / kPixelsPerCycle);
  std::string text = fmt::format(
      "[timestart] {}\n[size] 1500 1000\n*{:.6f} {}\n[sst_expanded] 0\n[signals_width] 210\n",
      first_cycle * period_picoseconds, zoom,
      marker ? std::to_string(*marker * period_picoseconds) : "-1");
  for (const auto& entry : sections_) {
    const auto& [section, lines] = entry.second;
    const bool open = all_open || section.open;
    text += fmt::format("@{}\n-{}\n{}@{}\n-{}\n", open ? "800200" : "c00200", section.title, lines,
                        open ? "1000200" : "1401200", section.title);
  }
  return text;
}

}  // namespace warpsim
