#pragma once

#include <deque>
#include <vector>

#include "sampling/workload.h"

namespace warpsim::sampling {

/// Learns a value as a function of the place, and says how well it knows it. This is a Gaussian
/// process: a plane, a rough surface on that, and noise. How rough and how noisy is not known
/// either, so several guesses are weighed by how well each explains the values.
class Regression {
 public:
  using Place = Signature::Place;

  struct Prediction {
    double mean = 0;
    /// Of that mean, which more values nearby would narrow, and of single values about it.
    double variance = 0;
    double noise_variance = 0;
    /// Of its error with the weighted sum of the errors of all that were relied on.
    double covariance = 0;
    /// The index of the value whose place is nearest.
    size_t nearest = 0;
  };

  /// Beyond `most` values, it forgets the oldest.
  void add(const Place& place, double value, size_t most);
  /// It must have a value.
  [[nodiscard]] Prediction predict(const Place& place) const;
  /// The prediction there has been used, and its error counts `weight` times.
  void rely_on(const Place& place, double weight);

 private:
  struct Guess {
    double roughness = 0;
    double noise = 0;
    double weight = 0;
    /// The Cholesky factor of the values' covariance, row by row.
    std::vector<std::vector<double>> factor{};
    /// The values, with that divided out.
    std::vector<double> whitened{};
  };

  /// The two parts of the covariance of a place's value with each known one.
  struct Kinship {
    std::vector<double> plane;
    std::vector<double> surface;
  };

  /// Predictions that were relied on. Those that lie close are taken as one.
  struct Reliance {
    Place place;
    double weight;
  };

  void fit();
  void count_reliance(const Place& place, double weight);
  [[nodiscard]] Kinship kinship_of(const Place& place, size_t count) const;
  [[nodiscard]] double plane_covariance(const Place& one, const Place& other) const;
  /// What the first value and the usual slopes lead one to expect.
  [[nodiscard]] double expected_at(const Place& place) const;

  std::deque<Place> places_;
  std::deque<double> values_;
  std::vector<Guess> guesses_;
  std::vector<Reliance> reliances_;
  /// Of their weighted sum.
  Kinship relied_;
};

}  // namespace warpsim::sampling
