#include "hardware/chip/observer_part.h"

#include <algorithm>
#include <tuple>

#include "isa/disassembly.h"
#include "isa/instruction_info.h"

namespace warpsim {
namespace {

/// Bounds both the events that are kept, and how late the observer's own signals change.
constexpr Cycle kHandOverCycles = 64;

}  // namespace

ObserverPart::ObserverPart(ClockDomain& barrier, const LoadedPart& part, const GpuConfig& config)
    : Clocked(barrier),
      site_(barrier, part, {}),
      observer_(site_.make<ChipObserver>(config.gpu.sms)) {}

void ObserverPart::begin(const Grid& grid, Cycle cycle) {
  const Launch& launch = *grid.launch;
  hand_over(cycle);
  const Watched& watched = grids_[&launch] = {
      {grid.number, launch.program->name, launch.grid.volume(), low_word(launch.block.volume())},
      std::vector<std::string>(launch.program->length)};
  site_.attempt("on_grid_start", [&] { observer_->on_grid_start(watched.grid, cycle); });
  wake_at(next_cycle_ = cycle + kHandOverCycles);
}

void ObserverPart::end(const Launch& launch, Cycle cycle) {
  hand_over(grids_.size() == 1 ? kNever : cycle, &launch);
  site_.attempt("on_grid_end", [&] { observer_->on_grid_end(grids_.at(&launch).grid, cycle); });
  grids_.erase(&launch);
  if (grids_.empty()) next_cycle_ = kNever;
}

void ObserverPart::observe(const event::Any& event) {
  if (other_ != nullptr) other_->observe(event);
  if (grids_.empty()) return;
  if (const auto* issue = std::get_if<event::Issued>(&event)) {
    kept_.push_back({issue->cycle, {-1, issue->work.warp.sm}, *issue});
  } else if (const auto* addressed = std::get_if<event::Addressed>(&event)) {
    kept_.push_back({addressed->cycle, {-1, addressed->work.warp.sm}, *addressed});
  } else if (const auto* lookup = std::get_if<event::CacheLookedUp>(&event)) {
    const CacheSite& site = lookup->site;
    kept_.push_back({lookup->cycle, {static_cast<int>(site.kind), site.number}, *lookup});
  }
}

Cycle ObserverPart::tick(Cycle cycle) {
  if (cycle < next_cycle_) return next_cycle_;
  hand_over(cycle);
  return next_cycle_ = cycle + kHandOverCycles;
}

void ObserverPart::hand_over(Cycle cycle, const Launch* ending) {
  std::ranges::stable_sort(kept_, {},
                           [](const Kept& kept) { return std::tie(kept.cycle, kept.source); });
  std::vector<Kept> later;
  for (Kept& kept : kept_) {
    const auto tell_if_due = [&](const auto& event) {
      bool due = event.cycle < cycle;
      if constexpr (requires { event.work; }) due = due || event.work.warp.launch == ending;
      if (due) tell(event);
      return due;
    };
    if (!std::visit(tell_if_due, kept.event)) later.push_back(std::move(kept));
  }
  kept_ = std::move(later);
}

ChipObserver::Warp ObserverPart::warp_of(const WarpId& warp) const {
  return {grids_.at(warp.launch).grid.number, warp.block, warp.index_in_block, warp.sm, warp.slot};
}

void ObserverPart::tell(const event::Issued& issue) {
  const event::Work& work = issue.work;
  std::string& text = grids_.at(work.warp.launch).texts[work.pc];
  if (text.empty()) text = disassemble(*work.warp.launch->program, work.pc);
  const ChipObserver::Issue told{
      issue.cycle, work.id,      warp_of(work.warp), info_of(*work.instruction, work.pc),
      text,        issue.active, issue.enabled};
  site_.attempt("on_issue", [&] { observer_->on_issue(told); });
}

void ObserverPart::tell(const event::Addressed& addressed) {
  const event::Work& work = addressed.work;
  ChipObserver::Access told{addressed.cycle,
                            work.id,
                            warp_of(work.warp),
                            info_of(*work.instruction, work.pc),
                            work.instruction->access.bytes(),
                            addressed.lanes};
  told.instruction.space = public_space(addressed.space);
  auto address = addressed.addresses.begin();
  for (const uint32_t lane : Bits(addressed.lanes)) told.addresses[lane] = *address++;
  site_.attempt("on_access", [&] { observer_->on_access(told); });
}

void ObserverPart::tell(const event::CacheLookedUp& lookup) {
  const ChipObserver::Lookup told{
      lookup.cycle,       lookup.id,      CacheSite::kNames[static_cast<size_t>(lookup.site.kind)],
      lookup.site.number, lookup.address, lookup.hit};
  site_.attempt("on_lookup", [&] { observer_->on_lookup(told); });
}

}  // namespace warpsim
