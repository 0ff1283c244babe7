#pragma once

#include <vector>
#include "probe/wave_writer.h"
#include "trace/context.h"

namespace warpsim {

/// Packs a waveform into records, each of which ends between two times.
class WavePacker final : public WaveWriter {
 public:
  explicit WavePacker(TraceContext& context) : context_(context) {}

  void declare(std::span<const SignalDeclaration> signals) override;
  void advance(uint64_t picoseconds) override;
  void write_number(SignalId signal, uint64_t value) override;
  void write_nothing(SignalId signal) override;
  void write_text(SignalId signal, std::string_view text) override;
  /// Sends what it holds.
  void flush();

 private:
  /// Lengthens the record, and returns where the new bytes go.
  char* extend(size_t bytes);
  template <class... Numbers>
  void pack(Numbers... numbers);
  void pack_text(std::string_view text);

  TraceContext& context_;
  /// The record is its first `length_` bytes.
  std::vector<char> buffer_;
  size_t length_ = 0;
};

/// Makes the calls that a record was packed from.
void unpack_wave(std::string_view record, WaveWriter& writer);

}  // namespace warpsim
