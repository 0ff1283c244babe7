#include "ip/traced_signals.h"

#include <fmt/format.h>

#include "trace/wave/wave.h"
#include "trace/wave/wave_records.h"

namespace warpsim {

bool TracedSignals::take(RecordKind kind, std::string_view record) {
  if (kind == RecordKind::kWave) unpack_wave(record, *this);
  return true;
}

void TracedSignals::declare(std::span<const SignalDeclaration> signals) {
  signals_.assign(signals.begin(), signals.end());
  values_.resize(signals.size());
}

void TracedSignals::add_to(sc_core::sc_trace_file* file, const std::string& module) const {
  const size_t top_length = signals_[Wave::kClock].scope.size();
  // The clock changes twice between two samples, and SystemC traces no text.
  for (SignalId id = Wave::kCycle; id < signals_.size(); ++id) {
    const SignalDeclaration& signal = signals_[id];
    if (signal.bits == 0) continue;
    sc_core::sc_trace(file, values_[id],
                      fmt::format("{}{}.{}", module, signal.scope.substr(top_length), signal.name),
                      static_cast<int>(signal.bits));
  }
}

}  // namespace warpsim
