#include "sampling/regression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpsim::sampling {
namespace {

/// A standard deviation, and how likely it is before anything is known.
struct Prior {
  double deviation;
  double weight;
};

constexpr std::array<Prior, 3> kRoughnesses{{{0.02, 0.35}, {0.06, 0.45}, {0.18, 0.2}}};
constexpr std::array<Prior, 4> kNoises{{{0.003, 0.6}, {0.012, 0.3}, {0.05, 0.08}, {0.2, 0.02}}};
constexpr double kSlopeDeviation = 0.25;
/// The surface at places so far apart has little in common.
constexpr double kReach = 2;
constexpr double kLeastWeight = 1e-4;

double dot(std::span<const double> one, std::span<const double> other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

Signature::Place difference(Signature::Place place, const Signature::Place& from) {
  for (size_t i = 0; i < place.size(); ++i) place[i] -= from[i];
  return place;
}

double surface_covariance(const Signature::Place& one, const Signature::Place& other) {
  const Signature::Place apart = difference(one, other);
  return std::exp(-std::sqrt(dot(apart, apart)) / kReach);
}

/// Solves factor * x = plane + roughness^2 * surface.
std::vector<double> solved(const std::vector<std::vector<double>>& factor, double roughness,
                           std::span<const double> plane, std::span<const double> surface) {
  std::vector<double> x;
  x.reserve(plane.size() + 1);
  for (size_t i = 0; i < plane.size(); ++i) {
    const double covariance = plane[i] + roughness * roughness * surface[i];
    x.push_back((covariance - dot(x, factor[i])) / factor[i][i]);
  }
  return x;
}

}  // namespace

void Regression::add(const Place& place, double value, size_t most) {
  places_.push_back(place);
  values_.push_back(value);
  if (values_.size() > most) {
    places_.pop_front();
    values_.pop_front();
  }
  fit();
}

double Regression::plane_covariance(const Place& one, const Place& other) const {
  return 1 + kSlopeDeviation * kSlopeDeviation *
                 dot(difference(one, places_[0]), difference(other, places_[0]));
}

double Regression::expected_at(const Place& place) const {
  return values_[0] + dot(Signature::kUsualSlopes, difference(place, places_[0]));
}

/// With the first `count` places.
Regression::Kinship Regression::kinship_of(const Place& place, size_t count) const {
  Kinship kinship;
  for (size_t i = 0; i < count; ++i) {
    kinship.plane.push_back(plane_covariance(place, places_[i]));
    kinship.surface.push_back(surface_covariance(place, places_[i]));
  }
  return kinship;
}

void Regression::fit() {
  // Until the end, a weight is a logarithm.
  guesses_.clear();
  for (const Prior& roughness : kRoughnesses) {
    for (const Prior& noise : kNoises)
      guesses_.push_back(
          {roughness.deviation, noise.deviation, std::log(roughness.weight * noise.weight)});
  }
  for (size_t i = 0; i < places_.size(); ++i) {
    const Kinship kinship = kinship_of(places_[i], i);
    for (Guess& guess : guesses_) {
      std::vector<double> row =
          solved(guess.factor, guess.roughness, kinship.plane, kinship.surface);
      const double deviation =
          std::sqrt(plane_covariance(places_[i], places_[i]) + guess.roughness * guess.roughness +
                    guess.noise * guess.noise - dot(row, row));
      const double surprise =
          (values_[i] - expected_at(places_[i]) - dot(row, guess.whitened)) / deviation;
      guess.weight -= surprise * surprise / 2 + std::log(deviation);
      guess.whitened.push_back(surprise);
      row.push_back(deviation);
      guess.factor.push_back(std::move(row));
    }
  }
  const double best = std::ranges::max_element(guesses_, {}, &Guess::weight)->weight;
  for (Guess& guess : guesses_) guess.weight = std::exp(guess.weight - best);
  std::erase_if(guesses_, [](const Guess& guess) { return guess.weight < kLeastWeight; });
  double total = 0;
  for (const Guess& guess : guesses_) total += guess.weight;
  for (Guess& guess : guesses_) guess.weight /= total;

  relied_ = {std::vector<double>(places_.size()), std::vector<double>(places_.size())};
  for (const Reliance& reliance : reliances_) count_reliance(reliance.place, reliance.weight);
}

void Regression::count_reliance(const Place& place, double weight) {
  const Kinship kinship = kinship_of(place, places_.size());
  for (size_t i = 0; i < places_.size(); ++i) {
    relied_.plane[i] += weight * kinship.plane[i];
    relied_.surface[i] += weight * kinship.surface[i];
  }
}

void Regression::rely_on(const Place& place, double weight) {
  constexpr size_t kMostReliances = 256;
  constexpr double kAsGoodAsOne = 0.995;
  const auto kinship = [&place](const Reliance& other) {
    return surface_covariance(place, other.place);
  };
  auto nearest = std::ranges::max_element(reliances_, {}, kinship);
  if (reliances_.empty() ||
      (reliances_.size() < kMostReliances && kinship(*nearest) < kAsGoodAsOne))
    nearest = reliances_.insert(reliances_.end(), {place, 0});
  nearest->weight += weight;
  count_reliance(nearest->place, weight);
}

Regression::Prediction Regression::predict(const Place& place) const {
  const Kinship kinship = kinship_of(place, places_.size());
  double relied_plane = 0;
  double relied_surface = 0;
  for (const Reliance& reliance : reliances_) {
    relied_plane += reliance.weight * plane_covariance(place, reliance.place);
    relied_surface += reliance.weight * surface_covariance(place, reliance.place);
  }
  Prediction sum;
  for (const Guess& guess : guesses_) {
    const double rough = guess.roughness * guess.roughness;
    const std::vector<double> row =
        solved(guess.factor, guess.roughness, kinship.plane, kinship.surface);
    const std::vector<double> relied =
        solved(guess.factor, guess.roughness, relied_.plane, relied_.surface);
    const double mean = dot(row, guess.whitened);
    sum.mean += guess.weight * mean;
    sum.variance +=
        guess.weight * (mean * mean + plane_covariance(place, place) + rough - dot(row, row));
    sum.noise_variance += guess.weight * guess.noise * guess.noise;
    sum.covariance += guess.weight * (relied_plane + rough * relied_surface - dot(row, relied));
  }
  sum.variance = std::max(sum.variance - sum.mean * sum.mean, 0.0);
  // Errors that seem bound to cancel are not counted on to.
  sum.covariance = std::max(sum.covariance, 0.0);
  sum.mean += expected_at(place);
  // Of several at one place, the latest.
  const auto nearest = std::max_element(kinship.surface.rbegin(), kinship.surface.rend());
  sum.nearest = static_cast<size_t>(kinship.surface.rend() - nearest) - 1;
  return sum;
}

}  // namespace warpsim::sampling
