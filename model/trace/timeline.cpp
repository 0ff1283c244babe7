#include "trace/timeline.h"

#include <fmt/format.h>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include "trace/ordered_lines.h"

namespace warpsim {
namespace {

/// The host is process 1, and each SM one of those after it. A track is a thread of its process.
class Timeline final : public ObserverOf<Timeline> {
 public:
  explicit Timeline(TraceContext& context) : context_(context) {}

  void on(const event::LaunchStarted& start) { launch_ = start; }

  void on(const event::Transfer& copy) {
    const TraceSettings& settings = context_.settings;
    if (settings.launches.given() || copy.to < settings.from || copy.from > settings.to) return;
    std::string text;
    append_span(
        text, {kHost, 2, "copies"},
        copy.crosses_host_link ? "copy over the host link" : "copy or fill in device memory",
        copy.from, copy.to, fmt::format(R"("bytes":{})", copy.bytes));
    context_.send(RecordKind::kTimeline, text);
  }

  void on(const event::BlockChanged& change) {
    const uint32_t place = change.first_slot / context_.launch->warps_per_block();
    const Track track{kFirstSm + change.sm, 1 + place, fmt::format("block place {}", place)};
    change.started ? open(track, fmt::format("block {}", change.block), change.cycle)
                   : close(track, change.cycle);
  }

  void on(const event::WarpChanged& change) {
    using Kind = event::WarpChanged::Kind;
    const WarpId& warp = change.warp;
    if ((change.kind != Kind::kStarted && change.kind != Kind::kRetired) ||
        !context_.settings.in_detail(warp.sm))
      return;
    const Track track{kFirstSm + warp.sm, kFirstWarpTrack + warp.slot,
                      fmt::format("warp slot {}", warp.slot)};
    if (change.kind == Kind::kRetired) {
      close(track, change.cycle);
      return;
    }
    open(track, fmt::format("warp {} of block {}", warp.index_in_block, warp.block), change.cycle);
  }

  void on(const event::Settled& settled) {
    context_.send(RecordKind::kTimeline, lines_.take_before(settled.cycle));
  }

  void on(const event::LaunchEnded& end) {
    // What a fault or an interruption cut short.
    while (!open_.empty()) close(Track(open_.begin()->first), end.cycle);
    if (overlaps(launch_.asked, end.cycle)) {
      std::string& text = lines_.add(end.cycle, 0);
      const Track kernels{kHost, 1, "kernels"};
      append_span(text, kernels, context_.kernel, launch_.asked, end.cycle,
                  fmt::format(R"("launch":{})", context_.launch_number));
      append_span(text, kernels, "launch overhead", launch_.asked, launch_.cycle);
    }
    on(event::Settled{kNever});
  }

 private:
  static constexpr uint32_t kHost = 1;
  static constexpr uint32_t kFirstSm = 2;
  static constexpr uint32_t kFirstWarpTrack = 2000;

  struct Track {
    uint32_t process = 0;
    uint32_t thread = 0;
    std::string name;
    bool operator<(const Track& other) const {
      return std::pair(process, thread) < std::pair(other.process, other.thread);
    }
  };

  [[nodiscard]] bool overlaps(Cycle from, Cycle to) const {
    return to >= context_.from && from <= context_.to;
  }

  void open(const Track& track, std::string name, Cycle cycle) {
    open_[track] = {std::move(name), cycle};
  }

  void close(const Track& track, Cycle cycle) {
    const auto [name, from] = open_.extract(track).mapped();
    if (overlaps(from, cycle))
      append_span(lines_.add(cycle, track.process), track, name, from, std::max(from, cycle));
  }

  void append_span(std::string& text, const Track& track, const std::string& name, Cycle from,
                   Cycle to, const std::string& argument = "") {
    const auto append_name = [&](const char* kind, const std::string& shown) {
      text += fmt::format(
          ",\n{{\"ph\":\"M\",\"name\":\"{}_name\",\"pid\":{},\"tid\":{},\"args\":{{\"name\":\"{}\"}"
          "}}}",
          kind, track.process, track.thread, shown);
    };
    if (named_.insert({track.process, 0, ""}).second)
      append_name("process",
                  track.process == kHost ? "host" : fmt::format("SM {}", track.process - kFirstSm));
    if (named_.insert(track).second) append_name("thread", track.name);
    // In whole nanoseconds, so that one span ends exactly where the next starts.
    const auto nanoseconds = [this](Cycle cycle) {
      return cycle * 1000 / context_.config.gpu.clock_mhz;
    };
    const auto microseconds = [](uint64_t time) {
      return fmt::format("{}.{:03}", time / 1000, time % 1000);
    };
    text += fmt::format(
        ",\n{{\"ph\":\"X\",\"name\":{},\"pid\":{},\"tid\":{},\"ts\":{},\"dur\":{},\"args\":{{"
        "\"cycle\":{},\"cycles\":{}{}{}}}}}",
        nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
        track.process, track.thread, microseconds(nanoseconds(from)),
        microseconds(nanoseconds(to) - nanoseconds(from)), from, to - from,
        argument.empty() ? "" : ",", argument);
  }

  TraceContext& context_;
  event::LaunchStarted launch_;
  std::map<Track, std::pair<std::string, Cycle>> open_;
  std::set<Track> named_;
  OrderedLines lines_;
};

}  // namespace

std::unique_ptr<Observer> make_timeline(TraceContext& context) {
  return std::make_unique<Timeline>(context);
}

}  // namespace warpsim
