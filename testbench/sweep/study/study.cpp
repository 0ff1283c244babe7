#include "sweep/study/study.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <locale>

#include "support/error.h"
#include "system/digest.h"

namespace warpsim::sweep {
namespace {

void check_size(const Study& study) {
  std::vector<size_t> factors;
  if (study.programs.size() > 1) factors.push_back(study.programs.size());
  for (const Axis& axis : study.axes) factors.push_back(axis.values.size());
  // The product need not fit an integer.
  double count = 1;
  for (const size_t factor : factors) count *= static_cast<double>(factor);
  if (count <= kMaxPoints) return;
  throw InputError(fmt::format("this sweep has {:.12g} points ({}), and the limit is {}; split it",
                               count, fmt::join(factors, " x "), kMaxPoints));
}

/// The program's name, if rows have it, and then each value with or without its key.
std::vector<std::string> coordinates_of(const Study& study, const Point& point, bool with_keys) {
  std::vector<std::string> parts;
  if (study.names_programs || study.axes.empty())
    parts.push_back(study.programs[point.program].name);
  for (size_t i = 0; i < study.axes.size(); ++i) {
    const Axis& axis = study.axes[i];
    parts.push_back((with_keys ? axis.key + "=" : "") + axis.values[point.choices[i]]);
  }
  return parts;
}

}  // namespace

std::vector<Point> points_of(const Study& study) {
  check_size(study);
  std::vector<Point> points;
  points.reserve(study.programs.size());
  for (size_t program = 0; program < study.programs.size(); ++program)
    points.push_back({program, {}});
  for (const Axis& axis : study.axes) {
    std::vector<Point> extended;
    for (const Point& point : points) {
      for (size_t choice = 0; choice < axis.values.size(); ++choice)
        extended.emplace_back(point).choices.push_back(choice);
    }
    points = std::move(extended);
  }
  return points;
}

std::optional<std::string> value_of(const Study& study, const Point& point,
                                    const std::string& key) {
  for (size_t i = 0; i < study.axes.size(); ++i) {
    if (study.axes[i].key == key) return study.axes[i].values[point.choices[i]];
  }
  return {};
}

std::string gpu_of(const Study& study, const Point& point) {
  return value_of(study, point, kGpuKey).value_or(study.gpu);
}

std::vector<std::string> settings_of(const Study& study, const Point& point) {
  std::vector<std::string> settings = study.settings;
  for (size_t i = 0; i < study.axes.size(); ++i) {
    const Axis& axis = study.axes[i];
    if (names_parameter(axis.key))
      settings.push_back(axis.key + "=" + axis.values[point.choices[i]]);
  }
  return settings;
}

std::string label_of(const Study& study, const Point& point) {
  return fmt::format("{}", fmt::join(coordinates_of(study, point, true), " "));
}

std::string folder_name_of(const Study& study, const Point& point) {
  return plain_name(fmt::format("{}", fmt::join(coordinates_of(study, point, false), "_")),
                    digest_of(coordinates_of(study, point, true)));
}

std::string plain_name(std::string_view readable, std::string_view unique) {
  constexpr size_t kReadableLength = 60;
  constexpr size_t kDigestLength = 10;
  std::string name(readable.substr(0, kReadableLength));
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !std::isalnum(c, std::locale::classic()); },
      '_');
  return name + "-" + digest_of({std::string(unique)}).substr(0, kDigestLength);
}

}  // namespace warpsim::sweep
