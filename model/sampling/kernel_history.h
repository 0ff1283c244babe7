#pragma once

#include <deque>
#include <optional>

#include "driver/command.h"
#include "sampling/regression.h"

namespace warpsim::sampling {

inline double running_cycles(const GridResult& result) {
  return static_cast<double>(result.cycles - result.overhead_cycles);
}

/// Blocks that were timed.
struct Sample {
  Signature signature;
  GridResult result;
  /// What they count for: all after the overhead, or for a stretch what it adds to a large grid.
  double cycles = 0;

  /// What filling and draining the chip added to that.
  [[nodiscard]] double ramp_cycles() const { return running_cycles(result) - cycles; }
};

/// What is known of the time of one kernel's whole launches, or of its stretches.
class KernelHistory {
 public:
  struct Estimate {
    double cycles = 0;
    /// See GridResult::margin_cycles.
    double margin_cycles = 0;
    /// The most alike. It lasts until the next is learnt.
    const Sample* sample = nullptr;
  };

  /// Nothing, if the blocks should be timed. The error is judged beside their own cycles and
  /// `other_cycles`, so work that is a small part of its run is seldom timed.
  std::optional<Estimate> estimate(const Signature& signature, double other_cycles);
  void learn(Sample sample);

 private:
  std::deque<Sample> samples_;
  Regression regression_;
  uint64_t seen_ = 0;
  /// Of the sum of all its estimates: what more timing could have spared, and the noise.
  double variance_ = 0;
  double noise_variance_ = 0;
  /// How much the root of the first may still grow, since earlier estimates added less than
  /// allowed.
  double slack_cycles_ = 0;
  /// One is timed now and then however well it seems known, since a signature cannot show all.
  uint64_t next_audit_ = 0;
};

struct KernelHistories {
  KernelHistory of_launches;
  KernelHistory of_stretches;
  /// It cannot be rehearsed, or a rehearsal has come to nothing.
  bool always_timed = false;
};

}  // namespace warpsim::sampling
