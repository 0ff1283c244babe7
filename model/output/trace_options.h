#pragma once

#include <optional>
#include <string>
#include <vector>
#include "config/gpu_config.h"
#include "trace/settings.h"

namespace warpsim {

/// Reads "0,2,5-7" or "all". Throws InputError, naming `option`, for a number above `most`.
NumberList parse_list(const char* option, const std::string& text, uint64_t most);

/// The options that record a run, as they were typed.
struct TraceOptions {
  std::optional<std::string> wave_file;
  std::optional<std::string> text_file;
  std::optional<std::string> timeline_file;
  std::optional<std::string> report_file;
  std::optional<std::string> sms;
  std::optional<std::string> launches;
  std::optional<std::string> cycles;
  std::optional<std::string> groups;
  bool addresses = false;
  std::optional<std::string> block{};
  std::optional<std::string> thread{};

  /// Throws InputError if they make no sense for the chip. With `may_trace_live`, SMs and signals
  /// may be chosen without a file.
  [[nodiscard]] TraceSettings settings(const GpuConfig& config, bool may_trace_live = false) const;
  /// Has a wave show an SM whose lanes are in RTL, if there are any, or says why it will not.
  void show_rtl(TraceSettings& chosen, const std::vector<uint32_t>& rtl_sms) const;
  /// GTKWave's save file, beside the wave.
  [[nodiscard]] std::string layout_file() const;
  /// All that will be written.
  [[nodiscard]] std::vector<std::string> files() const;
};

}  // namespace warpsim
