#include "hardware/sm/parts/part_scheduler.h"

#include <fmt/format.h>

#include <utility>

#include "isa/lanes.h"

namespace warpsim {
namespace {

std::string describe_choice(uint32_t warp) {
  return warp == IssueRequest::kNoWarp ? "no warp" : fmt::format("warp {}", warp);
}

}  // namespace

PartScheduler::PartScheduler(ClockDomain& domain, const LoadedPart& part, const GpuConfig& config,
                             PartSite::Where where, std::function<void(Cycle)> hold)
    : lock_step_(config.sim.lock_step),
      hold_(std::move(hold)),
      bridge_(
          "bridge", domain, part, where, config,
          {.on_free = [](PartRequest& /*slot*/) {},
           .on_result =
               [this](PartRequest& slot) { take_late_choice(static_cast<IssueRequest&>(slot)); },
           .on_abandoned = [this](PartRequest& /*slot*/,
                                  bool /*is_free*/) { hold_(bridge_.now() + 1); }},
          where.copy, config.sm.issue_interval_cycles) {}

void PartScheduler::open(std::unique_ptr<SchedulingPolicy> stock) {
  stock_ = std::move(stock);
  promised_ = 0;
  idle_since_.reset();
  tell(prepare(IssueRequest::Kind::kReset));
}

IssueRequest& PartScheduler::prepare(IssueRequest::Kind kind, uint32_t warp) {
  const Cycle now = bridge_.now();
  return requests_.take() = {{now, now, now}, kind, warp, 0, 0, next_};
}

void PartScheduler::tell(IssueRequest& news) {
  bridge_.send(news, PartBridge::Answers::kAtOnce);
  requests_.give_back(news);
}

void PartScheduler::on_start(uint32_t warp, uint64_t block) {
  stock_->on_start(warp, block);
  IssueRequest& news = prepare(IssueRequest::Kind::kWarpStarted, warp);
  news.block = block;
  tell(news);
}

void PartScheduler::on_end(uint32_t warp) {
  stock_->on_end(warp);
  tell(prepare(IssueRequest::Kind::kWarpEnded, warp));
}

void PartScheduler::on_long_wait(uint32_t warp, LongWait wait) {
  stock_->on_long_wait(warp, wait);
  IssueRequest& news = prepare(IssueRequest::Kind::kWaitChanged, warp);
  news.wait = wait;
  tell(news);
}

uint32_t PartScheduler::pick(WarpMask ready, WarpMask held_up) {
  const WarpMask promised = ready & std::exchange(promised_, 0);
  const uint32_t warp = promised != 0 ? lowest(promised) : ask(ready, held_up);
  if (lock_step_ == LockStep::kCycles && !bridge_.dismissed())
    compare_with_stock(warp, ready, held_up);
  if (warp != IssueRequest::kNoWarp) {
    idle_since_.reset();
  } else if (!idle_since_) {
    idle_since_ = bridge_.now();
  } else if (bridge_.now() - *idle_since_ > PartBridge::kPatienceCycles) {
    bridge_.dismiss(fmt::format("has issued no warp since cycle {}", *idle_since_));
  }
  return bridge_.dismissed() ? lowest(ready) : warp;
}

uint32_t PartScheduler::ask(WarpMask ready, WarpMask held_up) {
  IssueRequest& slot = prepare(IssueRequest::Kind::kSlot);
  slot.ready = offered_ = ready;
  slot.held_up = held_up;
  if (bridge_.send(slot, PartBridge::Answers::kAny) != tlm::TLM_COMPLETED) {
    hold_(kNever);
    return IssueRequest::kNoWarp;
  }
  if (!bridge_.dismissed() && slot.result_cycle > bridge_.now()) {
    take_late_choice(slot);
    return IssueRequest::kNoWarp;
  }
  requests_.give_back(slot);
  if (!bridge_.dismissed()) check_choice(slot.warp, ready);
  if (!bridge_.dismissed() && slot.free_cycle > bridge_.now()) hold_(slot.free_cycle);
  return slot.warp;
}

void PartScheduler::take_late_choice(IssueRequest& slot) {
  requests_.give_back(slot);
  check_choice(slot.warp, offered_);
  if (!bridge_.dismissed() && slot.warp != IssueRequest::kNoWarp) promised_ = warp_bit(slot.warp);
  hold_(std::max(slot.result_cycle, slot.free_cycle));
}

void PartScheduler::check_choice(uint32_t warp, WarpMask ready) {
  if (warp == IssueRequest::kNoWarp) return;
  if (warp >= kMaxWarpsPerScheduler || (ready & warp_bit(warp)) == 0)
    bridge_.dismiss(fmt::format("picked warp {}, which is not among {:#x}", warp, ready));
}

void PartScheduler::compare_with_stock(uint32_t warp, WarpMask ready, WarpMask held_up) {
  const WarpMask eligible = ready & stock_->eligible();
  const uint32_t expected =
      eligible != 0 ? stock_->pick(eligible, held_up | (ready ^ eligible)) : IssueRequest::kNoWarp;
  if (warp == expected) return;
  bridge_.dismiss(fmt::format("picked {} of {:#x}, but the policy of sm.scheduler {}",
                              describe_choice(warp), ready, describe_choice(expected)));
}

}  // namespace warpsim
