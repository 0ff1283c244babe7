#include "output/filter_matches.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "support/messages.h"

namespace warpsim {
namespace {

/// The items of the list that hold none of the numbers, as the user would write them.
std::string unmatched_items(const NumberList& list, const std::set<uint64_t>& numbers) {
  std::vector<std::string> items;
  for (const auto& [first, last] : list.ranges) {
    const auto next = numbers.lower_bound(first);
    if (next != numbers.end() && *next <= last) continue;
    items.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return fmt::format("{}", fmt::join(items, ","));
}

std::set<uint64_t> timed_launches(const LaunchLog& log) {
  std::set<uint64_t> timed;
  uint64_t number = 0;
  log.for_each([&](const nlohmann::ordered_json& launch) {
    if (launch.contains("cycles")) timed.insert(number);
    ++number;
  });
  return timed;
}

void warn_of_missed_launches(const NumberList& chosen, const LaunchLog& log) {
  const std::set<uint64_t> timed = timed_launches(log);
  if (timed.empty()) return report("warning", "--wave-launch matches nothing: no launch was timed");
  if (const std::string missed = unmatched_items(chosen, timed); !missed.empty()) {
    report("warning",
           fmt::format("--wave-launch {} matches nothing: the timed launches were {} to {}", missed,
                       *timed.begin(), *timed.rbegin()));
  }
}

}  // namespace

void FilterMatches::add(std::string_view record) {
  const auto launch = nlohmann::json::parse(record);
  any_launch_ = true;
  any_kernel_ = any_kernel_ || launch["kernel"].get<bool>();
  any_issue_ = any_issue_ || launch["issued"].get<bool>();
  busy_sms_.merge(launch["sms"].get<std::set<uint64_t>>());
}

void FilterMatches::warn_of_misses(const TraceOptions& options, const TraceSettings& settings,
                                   const LaunchLog& log) const {
  if (options.launches) warn_of_missed_launches(settings.launches, log);
  if (!any_launch_) {
    if (!options.launches && (options.cycles || options.sms) && log.launches() == 0)
      report("warning", "the traces' filters match nothing: no kernel ran");
    return;
  }
  const std::string idle_sms = unmatched_items(settings.sms, busy_sms_);
  if (options.cycles && !any_kernel_) {
    report("warning", fmt::format("--wave-cycles {} matches nothing: no chosen kernel ran then. "
                                  "Cycles include copies and each launch's overhead.",
                                  *options.cycles));
  } else if (!idle_sms.empty()) {
    report("warning", fmt::format("--wave-sm {} matches nothing: no block ran there{}", idle_sms,
                                  options.cycles || options.launches ? " at the chosen time" : ""));
  } else if (options.cycles && options.text_file && !any_issue_) {
    report("warning",
           fmt::format("--wave-cycles {} matches nothing in {}: no instruction issued then",
                       *options.cycles, *options.text_file));
  }
}

}  // namespace warpsim
