#include "trace/wave/wave_view.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include "trace/wave/issue_signals.h"
#include "trace/wave/lane_signals.h"
#include "trace/wave/part_signals.h"
#include "trace/wave/rtl_failure_signals.h"
#include "trace/wave/rtl_signals.h"
#include "trace/wave/unit_signals.h"
#include "trace/wave/warp_signals.h"
#include "trace/wave/wave_records.h"

namespace warpsim {
namespace {

constexpr const char* kGpuScope = "warpsim.gpu";

/// Those of an SM's signals that were asked for.
struct SmSignals {
  std::optional<BlockSignals> blocks;
  std::optional<IssueSignals> issue;
  std::optional<WarpSignals> warps;
  std::optional<LaneSignals> lanes;
  std::optional<RtlSignals> rtl;
  std::optional<RegisterSignals> registers;
  std::optional<SharedSignals> shared;
  std::optional<TransactionSignals> transactions;
  std::optional<TmaSignals> tma;

  template <class Event>
  void on(const Event& event) {
    const auto offer = [&event](auto& signals) {
      if constexpr (requires { signals->on(event); }) {
        if (signals) signals->on(event);
      }
    };
    std::apply([&offer](auto&... all) { (offer(all), ...); },
               std::tie(blocks, issue, warps, lanes, rtl, registers, shared, transactions, tma));
  }
};

/// Its scopes are named as the model's modules are.
class WaveView final : public ObserverOf<WaveView> {
 public:
  explicit WaveView(TraceContext& context)
      : context_(context),
        period_(wave_period_picoseconds(context.config.gpu.clock_mhz)),
        packer_(context),
        wave_(packer_, period_, kGpuScope),
        book_(wave_),
        sms_(context.config.gpu.sms),
        parts_(book_, context.config) {
    book_.enter(kGpuScope);
    book_.show_in({0, "GPU", true});
    book_.show(Wave::kClock, SignalBook::Radix::kDecimal);
    book_.show(Wave::kCycle, SignalBook::Radix::kDecimal);
    kernel_ = book_.text("kernel");
    book_.set_shown(false);
    launch_ = book_.value("launch", 32);
    for (uint32_t tpc = 0; tpc < context.config.clusters(); ++tpc) add_tpc(tpc);
    add_partitions();
    if (shows(SignalGroup::kParts)) parts_.add(kGpuScope, PartSlot::Place::kChip);
    if (shows(SignalGroup::kRtl) && !context.rtl.sms.empty())
      rtl_failure_.emplace(book_, kGpuScope, context);
    if (!context.settings.live) return;
    wave_.declare();
    packer_.flush();
  }

  void on(const event::LaunchStarted& start) {
    if (context_.alone()) wave_.begin(start.cycle, context_.from, context_.to);
    show_newest_launch(start.cycle);
    if (!context_.alone()) return;
    // The first blocks are then still on their way.
    if (!marker_)
      opening_cycle_ =
          std::max(context_.from, start.cycle + context_.config.interconnect.latency_cycles);
    for (SmSignals& sm : sms_) sm.on(start);
  }

  void on(const event::Settled& settled) {
    Cycle cycle = settled.cycle;
    for (SmSignals& sm : sms_) {
      sm.on(settled);
      if (sm.issue) cycle = std::min(cycle, sm.issue->undecided_from());
    }
    settle_rtl_failure(settled.cycle);
    wave_.write_before(cycle);
    send();
  }

  void on(const event::LaunchEnded& end) {
    for (SmSignals& sm : sms_) sm.on(event::Settled{end.cycle});
    if (!context_.alone()) {
      show_newest_launch(end.cycle, end.launch);
      return;
    }
    settle_rtl_failure(end.cycle);
    if (rtl_failure_) rtl_failure_->forget_unsettled();
    wave_.end(end.cycle);
    send();
  }

  void on(const event::CacheLookedUp& lookup) {
    const auto found = caches_.find({lookup.site.kind, lookup.site.number});
    if (found != caches_.end()) found->second.on(lookup);
  }

  void on(const event::RtlFailed& failed) {
    if (rtl_failure_) rtl_failure_->on(failed);
  }

  void on(const event::DramBurst& burst) {
    if (!channels_.empty()) channels_[burst.channel].on(burst);
  }

  void on(const event::PartSignalSet& change) { parts_.on(change); }

  template <class Event>
  void on(const Event& event) {
    if constexpr (requires { event.sm; }) sms_[event.sm].on(event);
    if constexpr (requires { event.warp; }) sms_[event.warp.sm].on(event);
    if constexpr (requires { event.work; }) sms_[event.work.warp.sm].on(event);
  }

 private:
  using Kind = CacheSite::Kind;

  [[nodiscard]] bool shows(SignalGroup group) const { return context_.settings.shows(group); }

  void show_newest_launch(Cycle cycle, const Launch* ended = nullptr) {
    const TracedLaunch* newest = nullptr;
    for (const auto& [launch, traced] : context_.launches) {
      if (launch != ended && (newest == nullptr || traced.number > newest->number))
        newest = &traced;
    }
    if (newest == nullptr) return;
    wave_.set_text(kernel_, cycle, newest->kernel->name.c_str());
    wave_.set(launch_, cycle, newest->number);
  }

  /// Has the layout open on the lane that failed first, a little before it did.
  void settle_rtl_failure(Cycle cycle) {
    const auto first = rtl_failure_ ? rtl_failure_->settle(cycle) : std::nullopt;
    if (!first) return;
    constexpr Cycle kCyclesBefore = 16;
    marker_ = first->cycle;
    opening_cycle_ = std::max(context_.from, first->cycle - std::min(first->cycle, kCyclesBefore));
    layout_sent_ = false;
    book_.set_shown(true);
    rtl_failure_->show(book_);
    const std::optional<RtlSignals>& lanes = sms_[first->sm].rtl;
    if (!lanes) {
      context_.send(
          RecordKind::kWaveCaveat,
          fmt::format("the lane that failed is in SM {0}; --wave-sm {0} shows its signals",
                      first->sm));
      return;
    }
    book_.show_in(
        {RtlFailureSignals::kRank + 1,
         fmt::format("sm{}.rtl.lanes{}.lane{}", first->sm, first->group, first->lane), true},
        "failed");
    lanes->show_lane(book_, first->group, first->lane);
  }

  void add_cache(const std::string& scope, CacheSite site, const std::string& suffix = "") {
    if (shows(SignalGroup::kMemory))
      caches_.try_emplace({site.kind, site.number}, book_,
                          fmt::format("{}.{}{}", scope, site.name(), suffix));
  }

  void add_tpc(uint32_t tpc) {
    const GpuConfig& config = context_.config;
    const std::string scope = fmt::format("{}.tpc{}", kGpuScope, tpc);
    const bool had_detail = has_detail_;
    bool in_detail = false;
    for (uint32_t sm = tpc * config.cluster.sms;
         sm < std::min((tpc + 1) * config.cluster.sms, config.gpu.sms); ++sm) {
      add_sm(fmt::format("{}.sm{}", scope, sm), sm);
      in_detail = in_detail || context_.settings.in_detail(sm);
    }
    if (!in_detail) return;
    book_.set_shown(!had_detail);
    add_cache(scope, {Kind::kConstantL2, tpc});
    add_cache(scope, {Kind::kTextureL1, tpc});
  }

  /// The layout has room for the detail of one SM.
  void add_sm(const std::string& scope, uint32_t index) {
    const GpuConfig& config = context_.config;
    SmSignals& sm = sms_[index];
    const bool in_detail = context_.settings.in_detail(index);
    const bool leads = in_detail && !std::exchange(has_detail_, true);
    book_.set_shown(true);
    if (shows(SignalGroup::kBlocks)) sm.blocks.emplace(book_, scope + ".blocks", index, leads);
    if (!in_detail) return;
    book_.set_shown(leads);
    if (shows(SignalGroup::kIssue)) sm.issue.emplace(book_, scope, context_);
    if (shows(SignalGroup::kWarps)) sm.warps.emplace(book_, scope, context_);
    if (shows(SignalGroup::kLanes)) sm.lanes.emplace(book_, scope, context_);
    if (shows(SignalGroup::kRtl) && std::ranges::count(context_.rtl.sms, index) != 0)
      sm.rtl.emplace(book_, scope, context_);
    if (shows(SignalGroup::kRegisters)) sm.registers.emplace(book_, scope + ".registers", config);
    if (shows(SignalGroup::kShared)) sm.shared.emplace(book_, scope + ".shared", config);
    if (shows(SignalGroup::kMemory)) sm.transactions.emplace(book_, scope + ".load_store");
    if (shows(SignalGroup::kMemory) && config.gpu.compute_major >= 9)
      sm.tma.emplace(book_, scope + ".tma");
    if (config.l1.present()) add_cache(scope, {Kind::kL1, index});
    add_cache(scope, {Kind::kInstructionL1, index});
    add_cache(scope, {Kind::kConstantL1, index});
    if (shows(SignalGroup::kParts)) parts_.add(scope, PartSlot::Place::kSm, index);
  }

  void add_partitions() {
    const GpuConfig& config = context_.config;
    book_.set_shown(true);
    if (config.constant_l3.present()) add_cache(kGpuScope, {Kind::kConstantL3});
    for (uint32_t i = 0; i < config.dram.channels; ++i) {
      if (config.l2.present()) add_cache(kGpuScope, {Kind::kL2, i}, fmt::format("_{}", i));
      if (config.texture_l2.present())
        add_cache(kGpuScope, {Kind::kTextureL2, i}, fmt::format("_{}", i));
      if (shows(SignalGroup::kDram))
        channels_.emplace_back(book_, fmt::format("{}.dram{}", kGpuScope, i));
    }
  }

  void send() {
    packer_.flush();
    if (!wave_.has_written() || std::exchange(layout_sent_, true)) return;
    const bool groups_chosen = context_.settings.groups != TraceSettings{}.groups;
    context_.send(RecordKind::kWaveLayout,
                  book_.layout(opening_cycle_, period_, groups_chosen, marker_));
  }

  TraceContext& context_;
  uint64_t period_;
  WavePacker packer_;
  Wave wave_;
  SignalBook book_;
  SignalId kernel_ = 0;
  SignalId launch_ = 0;
  std::vector<SmSignals> sms_;
  PartSignals parts_;
  std::map<std::pair<Kind, uint32_t>, CacheSignals> caches_;
  std::vector<DramSignals> channels_;
  std::optional<RtlFailureSignals> rtl_failure_;
  std::optional<Cycle> marker_;
  bool has_detail_ = false;
  bool layout_sent_ = false;
  Cycle opening_cycle_ = 0;
};

}  // namespace

std::unique_ptr<Observer> make_wave_view(TraceContext& context) {
  return std::make_unique<WaveView>(context);
}

}  // namespace warpsim
