#pragma once

#include <string>

#include "execution/functional/watcher.h"
#include "report/analysis/source_lines.h"

namespace warpsim {

/// One instruction of one thread, with as many of its values as any but a product has.
struct ThreadStep {
  /// For before it runs.
  ThreadStep(const WarpStep& step, uint32_t lane);
  void take_results(const WarpStep& step, uint32_t lane);

  uint32_t pc;
  /// Its guard held, and it has not faulted.
  bool runs;
  bool has_ended = false;
  std::array<uint32_t, kMaxSources> sources{};
  std::array<uint32_t, kMaxDestinations> results{};
};

/// The lanes for which a step is one. Those that wait for others will run it again.
LaneMask stepping_lanes(const WarpStep& step);

/// Writes one thread's steps, each under its line of source.
class StepPrinter {
 public:
  StepPrinter(const Program& program, SourceLines& sources)
      : program_(program), sources_(sources) {}

  std::string text_of(const ThreadStep& step);

 private:
  const Program& program_;
  SourceLines& sources_;
  std::string origin_;
};

}  // namespace warpsim
