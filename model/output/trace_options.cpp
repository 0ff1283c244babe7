#include "output/trace_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <charconv>
#include <filesystem>
#include <sstream>
#include "support/error.h"
#include "support/messages.h"

namespace warpsim {
namespace {

std::optional<uint64_t> whole_number(std::string_view text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// An empty list has one empty item, so that it is refused like any other bad one.
std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list + ",");
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

std::pair<Cycle, Cycle> parse_cycles(const std::string& text) {
  const size_t colon = text.find(':');
  const std::optional<Cycle> from = colon == 0 ? 0 : whole_number(text.substr(0, colon));
  const std::optional<Cycle> to =
      colon + 1 == text.size() ? kNever : whole_number(text.substr(colon + 1));
  if (colon == std::string::npos || !from || !to || *from > *to) {
    throw InputError(fmt::format(
        "--wave-cycles must be FROM:TO with FROM at most TO, and either may be left out; not '{}'",
        text));
  }
  return {*from, *to};
}

void append_point(const char* option, const std::string& text, std::vector<uint32_t>& point) {
  std::vector<std::string> items = items_of(text);
  const bool is_short = items.size() <= 3;
  items.resize(3, "0");
  for (const std::string& item : items) {
    const std::optional<uint64_t> number = whole_number(item);
    if (!is_short || !number || *number > UINT32_MAX)
      throw InputError(fmt::format("{} must be one to three numbers from 0, as 5 or 2,1; not '{}'",
                                   option, text));
    point.push_back(static_cast<uint32_t>(*number));
  }
}

uint32_t parse_groups(const std::string& text) {
  uint32_t groups = 0;
  for (const std::string& item : items_of(text)) {
    const auto* found = std::find(kSignalGroupNames.begin(), kSignalGroupNames.end(), item);
    if (found == kSignalGroupNames.end()) {
      throw InputError(fmt::format("--wave-signals has no group '{}'; the groups are {}", item,
                                   fmt::join(kSignalGroupNames, ", ")));
    }
    groups |= 1U << (found - kSignalGroupNames.begin());
  }
  return groups;
}

}  // namespace

NumberList parse_list(const char* option, const std::string& text, uint64_t most) {
  if (text == "all") return {{{0, most}}};
  NumberList list;
  for (const std::string& item : items_of(text)) {
    const size_t dash = item.find('-');
    const std::optional<uint64_t> first = whole_number(item.substr(0, dash));
    const std::optional<uint64_t> last =
        dash == std::string::npos ? first : whole_number(item.substr(dash + 1));
    if (!first || !last || *first > *last)
      throw InputError(
          fmt::format("{} must be numbers from 0, as in 0,2,5-7, or all; not '{}'", option, text));
    if (*last > most)
      throw InputError(fmt::format("{} names {}, but the last is {}", option, *last, most));
    list.ranges.emplace_back(*first, *last);
  }
  return list;
}

TraceSettings TraceOptions::settings(const GpuConfig& config, bool may_trace_live) const {
  TraceSettings chosen{wave_file.has_value(),
                       text_file.has_value(),
                       timeline_file.has_value(),
                       report_file.has_value(),
                       {},
                       {}};
  if (!chosen.any() && ((sms && !may_trace_live) || launches || cycles))
    throw InputError(
        "--wave-sm, --wave-launch and --wave-cycles need --wave, --trace, --timeline or --report");
  if (groups && !chosen.wave && !may_trace_live) throw InputError("--wave-signals needs --wave");
  if (addresses && !chosen.text) throw InputError("--trace-addresses needs --trace");
  chosen.addresses = addresses;
  if (block || thread) {
    if (!chosen.text) throw InputError("--trace-block and --trace-thread need --trace");
    append_point("--trace-block", block.value_or("0"), chosen.followed);
    append_point("--trace-thread", thread.value_or("0"), chosen.followed);
  }
  if (chosen.wave && !wave_file->ends_with(".fst") && !wave_file->ends_with(".vcd"))
    throw InputError(fmt::format("--wave must name a .fst or .vcd file, not '{}'", *wave_file));
  if (sms) chosen.sms = parse_list("--wave-sm", *sms, config.gpu.sms - 1);
  if (launches) chosen.launches = parse_list("--wave-launch", *launches, kNever);
  if (cycles) std::tie(chosen.from, chosen.to) = parse_cycles(*cycles);
  if (groups) chosen.groups = parse_groups(*groups);
  chosen.filtered = sms || launches || cycles || groups;
  return chosen;
}

void TraceOptions::show_rtl(TraceSettings& chosen, const std::vector<uint32_t>& rtl_sms) const {
  if (!rtl_sms.empty()) chosen.default_sm = rtl_sms[0];
  const auto in_detail = [&chosen](uint32_t sm) { return chosen.in_detail(sm); };
  if (!chosen.wave || !chosen.shows(SignalGroup::kRtl) || (rtl_sms.empty() && !groups) ||
      std::any_of(rtl_sms.begin(), rtl_sms.end(), in_detail))
    return;
  const std::string problem = rtl_sms.empty()
                                  ? "--wave-signals rtl needs --rtl"
                                  : "the wave has no RTL, since --wave-sm names no SM of --rtl-sm";
  if (groups == "rtl") throw InputError(problem);
  report("warning", problem);
}

std::string TraceOptions::layout_file() const {
  return std::filesystem::path(wave_file.value()).replace_extension(".gtkw");
}

std::vector<std::string> TraceOptions::files() const {
  std::vector<std::string> all;
  for (const auto* file : {&wave_file, &text_file, &timeline_file, &report_file}) {
    if (*file) all.push_back(**file);
  }
  if (wave_file) all.push_back(layout_file());
  return all;
}

}  // namespace warpsim
