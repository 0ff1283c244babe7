#pragma once

#include "output/inspection/thread_step.h"
#include "trace/records.h"

namespace warpsim {

/// Writes the text trace of one thread of a launch.
class Follower final : public Watcher {
 public:
  /// The launch must have that thread. `number` is the launch's.
  Follower(const Launch& launch, uint64_t number, const Dim3& block, const Dim3& thread,
           SourceLines& sources, RecordSink& sink);

  bool before(const WarpStep& step) override;
  void after(const WarpStep& step) override;
  void end_grid(Outcome& outcome) override;

 private:
  void send();

  uint64_t block_;
  uint32_t thread_;
  StepPrinter printer_;
  RecordSink& sink_;
  /// Goes before each record, since another launch's may come between.
  std::string heading_;
  std::string text_;
  std::optional<ThreadStep> running_;
};

}  // namespace warpsim
