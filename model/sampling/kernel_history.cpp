#include "sampling/kernel_history.h"

#include <algorithm>
#include <cmath>

namespace warpsim::sampling {
namespace {

/// For the standard deviation of the sum of a kernel's estimates.
constexpr double kTolerance = 0.008;
constexpr double kSlackAtOnce = 0.25;
constexpr double kDeviationsInMargin = 2.5;
/// N samples that agree may still have missed a kind of launch that makes up 3 / N of all. This
/// allows for one whose time is 5% off.
constexpr double kUnseenMargin = 3 * 0.05;
constexpr size_t kMostSamples = 96;
/// A prime, so that audits do not keep to one step of a program's loop.
constexpr uint64_t kLongestAuditGap = 127;
constexpr uint64_t kAuditGrowth = 6;

}  // namespace

std::optional<KernelHistory::Estimate> KernelHistory::estimate(const Signature& signature,
                                                               double other_cycles) {
  if (++seen_ > next_audit_) return std::nullopt;
  const Regression::Prediction log = regression_.predict(signature.place);
  const double cycles = std::exp(log.mean + log.noise_variance / 2) / signature.share;
  // Errors at places far apart partly cancel, so what counts is what this one adds to the total's.
  const double variance = variance_ + cycles * (cycles * log.variance + 2 * log.covariance);
  const double added = std::sqrt(variance) - std::sqrt(variance_);
  const double allowed = kTolerance * (cycles + other_cycles);
  slack_cycles_ += allowed;
  if (added > allowed + kSlackAtOnce * slack_cycles_) return std::nullopt;

  const double before = std::sqrt(variance_ + noise_variance_);
  slack_cycles_ -= added;
  variance_ = variance;
  noise_variance_ += cycles * cycles * log.noise_variance;
  regression_.rely_on(signature.place, cycles);
  const double margin = kDeviationsInMargin * (std::sqrt(variance_ + noise_variance_) - before) +
                        cycles * kUnseenMargin / static_cast<double>(samples_.size());
  return Estimate{cycles, margin, &samples_[log.nearest]};
}

void KernelHistory::learn(Sample sample) {
  next_audit_ = seen_ + std::min(kAuditGrowth * seen_, kLongestAuditGap - 1);
  regression_.add(sample.signature.place,
                  std::log(std::max(sample.cycles, 1.0) * sample.signature.share), kMostSamples);
  samples_.push_back(std::move(sample));
  if (samples_.size() > kMostSamples) samples_.pop_front();
}

}  // namespace warpsim::sampling
