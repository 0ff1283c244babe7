#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "host/joining/timeline_joiner.h"
#include "host/joining/wave_joiner.h"

namespace warpsim {

/// Takes the records of one process after another, and gives them to a sink as those of one run.
class RecordJoiner final : public RecordSink {
 public:
  /// Gives the run's symbol for one of the process's.
  using Renaming = std::function<std::string(const std::string&)>;

  RecordJoiner(const GpuConfig& config, NumberList chosen_launches, RecordSink& sink);

  /// Without a renaming it is the run's first, whose records are right as they are.
  void begin_process(Shift shift, Renaming renaming);
  bool take(RecordKind kind, std::string_view record) override;
  /// Takes those that the process kept in a file, if there is one.
  void replay(const std::filesystem::path& file);

 private:
  bool add_report(std::string_view record);
  bool add_caveat(std::string caveat);
  [[nodiscard]] std::string shifted_text(std::string_view record) const;

  NumberList chosen_launches_;
  RecordSink& sink_;
  WaveJoiner wave_;
  TimelineJoiner timeline_;
  Shift shift_;
  Renaming renaming_;
  /// The stretches that hold a chosen launch, and whether the present records are of one.
  std::set<uint64_t> chosen_stretches_;
  bool is_chosen_ = true;
  bool has_caveat_ = false;
  bool has_earlier_caveat_ = false;
};

}  // namespace warpsim
