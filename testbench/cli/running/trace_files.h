#pragma once

#include <memory>
#include <optional>
#include <thread>
#include "cli/options/trace_options.h"
#include "cli/running/filter_matches.h"
#include "report/report_page.h"
#include "support/output_files.h"
#include "trace/files/wave_file.h"
#include "trace/records.h"

namespace warpsim::cli {

/// Writes the records of a run to the files that the options name. Each file appears whole at the
/// end, or not at all.
class TraceFiles final : public RecordSink {
 public:
  /// Throws InputError if one cannot be started.
  TraceFiles(TraceOptions options, TraceSettings settings, GpuConfig config);

  bool take(RecordKind kind, std::string_view record) override;

  /// Ends the files and, unless `quiet`, says what they hold.
  /// Returns false, having reported it, if one could not be written.
  bool finish(const LaunchLog& log, bool quiet);

 private:
  /// On an error, notes it and gives that file up.
  template <class File, class Action>
  void attempt(File& file, Action action);
  void finish_wave(bool quiet);
  [[nodiscard]] std::string describe_wave() const;

  TraceOptions options_;
  TraceSettings settings_;
  GpuConfig config_;
  FilterMatches matches_;
  std::unique_ptr<WaveFile> wave_;
  std::string layout_;
  /// What the wave leaves out.
  std::string caveat_;
  std::optional<DraftFile> text_;
  std::optional<DraftFile> timeline_;
  std::optional<ReportPage> report_;
  std::vector<std::string> errors_;
};

/// A socket that a child process inherits, and a thread that gives what it sends to a sink.
class RecordReceiver {
 public:
  explicit RecordReceiver(RecordSink& sink);
  /// For when the child has ended. Waits for what it sent.
  ~RecordReceiver();
  RecordReceiver(const RecordReceiver&) = delete;
  RecordReceiver& operator=(const RecordReceiver&) = delete;

  [[nodiscard]] int childs_end() const { return ends_[1]; }

 private:
  std::array<int, 2> ends_{};
  std::thread thread_;
};

}  // namespace warpsim::cli
