#pragma once

#include <systemc>
#include <vector>

#include "probe/wave_writer.h"
#include "trace/records.h"

namespace warpsim {

/// Keeps the present value of each number of a live wave, for SystemC's trace files to sample.
class TracedSignals final : public RecordSink, private WaveWriter {
 public:
  bool take(RecordKind kind, std::string_view record) override;
  /// Once the wave has been declared. `module` takes the place of its top scope.
  void add_to(sc_core::sc_trace_file* file, const std::string& module) const;

 private:
  void declare(std::span<const SignalDeclaration> signals) override;
  void advance(uint64_t /*picoseconds*/) override {}
  void write_number(SignalId signal, uint64_t value) override { values_[signal] = value; }
  void write_nothing(SignalId signal) override { values_[signal] = 0; }
  void write_text(SignalId /*signal*/, std::string_view /*text*/) override {}

  std::vector<SignalDeclaration> signals_;
  std::vector<sc_dt::uint64> values_;
};

}  // namespace warpsim
