#include "trace/timeline.h"

#include <fmt/format.h>
#include <map>
#include <set>
#include "trace/ordered_lines.h"
#include "trace/timeline_events.h"

namespace warpsim {
namespace {

class Timeline final : public ObserverOf<Timeline> {
 public:
  explicit Timeline(TraceContext& context) : context_(context) {}

  void on(const event::Transfer& copy) {
    const TraceSettings& settings = context_.settings;
    if (settings.launches.given() || copy.to < settings.from || copy.from > settings.to) return;
    std::string text;
    const bool within = copy.way == event::Transfer::Way::kWithin;
    append_span(text, track_of(copy.stream, kCopies),
                within ? "copy or fill in device memory" : "copy over the host link", copy.from,
                copy.to, fmt::format(R"("bytes":{})", copy.bytes));
    context_.send(RecordKind::kTimeline, text);
  }

  void on(const event::BlockChanged& change) {
    const Track track{kFirstSm + change.sm, 1 + change.place,
                      fmt::format("block place {}", change.place)};
    change.started ? open(track, change.launch, fmt::format("block {}", change.block), change.cycle)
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
    open(track, warp.launch, fmt::format("warp {} of block {}", warp.index_in_block, warp.block),
         change.cycle);
  }

  void on(const event::Settled& settled) {
    context_.send(RecordKind::kTimeline, lines_.take_before(settled.cycle));
  }

  void on(const event::LaunchEnded& end) {
    // What a fault or an interruption cut short.
    for (const auto& [track, span] : std::map(open_)) {
      if (span.launch == end.launch) close(track, end.cycle);
    }
    const TracedLaunch& traced = context_.launches.at(end.launch);
    const Cycle asked = traced.start.asked + end.waited_cycles;
    if (overlaps(asked, end.cycle)) {
      std::string& text = lines_.add(end.cycle, 0);
      const Track kernels = free_track(traced.stream, asked, end.cycle);
      append_span(text, kernels, traced.kernel->name, asked, end.cycle,
                  fmt::format(R"("launch":{})", traced.number));
      append_span(text, kernels, "launch overhead", asked, traced.start.cycle + end.waited_cycles);
    }
    on(event::Settled{context_.alone() ? kNever : end.cycle});
  }

 private:
  static constexpr uint32_t kHost = kTimelineHost;
  static constexpr uint32_t kFirstSm = kHost + 1;
  static constexpr uint32_t kFirstWarpTrack = 2000;
  static constexpr uint32_t kCopies = 1;

  struct Track {
    uint32_t process = 0;
    uint32_t thread = 0;
    std::string name;
    bool operator<(const Track& other) const {
      return std::pair(process, thread) < std::pair(other.process, other.thread);
    }
  };

  struct OpenSpan {
    const Launch* launch = nullptr;
    std::string name;
    Cycle from = 0;
  };

  [[nodiscard]] bool overlaps(Cycle from, Cycle to) const {
    return to >= context_.from && from <= context_.to;
  }

  /// A stream has two tracks, and more where the kernels of a graph run side by side.
  Track track_of(uint64_t stream, uint32_t row) {
    const auto number = static_cast<uint32_t>(host_tracks_.size() + 1);
    std::string name = row == kCopies ? "copies" : "kernels";
    if (stream != 0) name = fmt::format("stream {}: {}", stream, name);
    if (row > kCopies) name += fmt::format(" ({})", row);
    return {kHost, host_tracks_.try_emplace({stream, row}, number).first->second, name};
  }

  Track free_track(uint64_t stream, Cycle from, Cycle to) {
    for (uint32_t row = 0;; ++row) {
      if (row == kCopies) continue;
      Track track = track_of(stream, row);
      if (Cycle& end = track_ends_[track.thread]; end <= from) {
        end = to;
        return track;
      }
    }
  }

  void open(const Track& track, const Launch* launch, std::string name, Cycle cycle) {
    open_[track] = {launch, std::move(name), cycle};
  }

  void close(const Track& track, Cycle cycle) {
    const OpenSpan span = open_.extract(track).mapped();
    if (!overlaps(span.from, cycle)) return;
    const uint64_t launch = context_.launches.at(span.launch).number;
    append_span(lines_.add(cycle, track.process), track, span.name, span.from,
                std::max(span.from, cycle),
                context_.alone() ? "" : fmt::format(R"("launch":{})", launch));
  }

  void append_span(std::string& text, const Track& track, const std::string& name, Cycle from,
                   Cycle to, const std::string& argument = "") {
    const TimelinePlace place{track.process, track.thread};
    if (named_.insert({track.process, 0, ""}).second) {
      text += timeline_name(
          "process", place,
          track.process == kHost ? "host" : fmt::format("SM {}", track.process - kFirstSm));
    }
    if (named_.insert(track).second) text += timeline_name("thread", place, track.name);
    text += timeline_span(place, name, from, to, context_.config.gpu.clock_mhz, argument);
  }

  TraceContext& context_;
  std::map<Track, OpenSpan> open_;
  /// By stream and row.
  std::map<std::pair<uint64_t, uint32_t>, uint32_t> host_tracks_{{{0, 0}, 1}, {{0, kCopies}, 2}};
  std::map<uint32_t, Cycle> track_ends_;
  std::set<Track> named_;
  OrderedLines lines_;
};

}  // namespace

std::unique_ptr<Observer> make_timeline(TraceContext& context) {
  return std::make_unique<Timeline>(context);
}

}  // namespace warpsim
