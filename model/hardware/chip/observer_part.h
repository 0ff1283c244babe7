#pragma once

#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "hardware/engine/part_site.h"
#include "hardware/protocol/grid_payloads.h"
#include "warpsim/chip_observer.h"

namespace warpsim {

/// Serves a user's ChipObserver. Domains run ahead of each other, so it keeps their events until a
/// barrier, and hands them over in an order that depends on neither look-ahead nor threads.
class ObserverPart final : public Observer, private Clocked {
 public:
  ObserverPart(ClockDomain& barrier, const LoadedPart& part, const GpuConfig& config);

  void begin(const Grid& grid, Cycle cycle);
  void end(const Launch& launch, Cycle cycle);
  /// It passes every event on to `other`, which may be null.
  void stand_before(Observer* other) { other_ = other; }

  void observe(const event::Any& event) override;
  [[nodiscard]] bool follows(uint32_t sm) const override {
    return other_ != nullptr && other_->follows(sm);
  }
  [[nodiscard]] bool wants_addresses() const override { return true; }

 private:
  struct Watched {
    ChipObserver::Grid grid;
    /// By pc. Each is disassembled when it is first issued.
    std::vector<std::string> texts;
  };

  struct Kept {
    Cycle cycle = 0;
    /// SMs by number, and then each kind of cache.
    std::pair<int, uint32_t> source;
    std::variant<event::Issued, event::Addressed, event::CacheLookedUp> event;
  };

  Cycle tick(Cycle cycle) override;
  /// Hands over what is dated before `cycle`, and all that is of the launch `ending`.
  void hand_over(Cycle cycle, const Launch* ending = nullptr);
  void tell(const event::Issued& issue);
  void tell(const event::Addressed& addressed);
  void tell(const event::CacheLookedUp& lookup);
  [[nodiscard]] ChipObserver::Warp warp_of(const WarpId& warp) const;

  PartSite site_;
  std::unique_ptr<ChipObserver> observer_;
  Observer* other_ = nullptr;
  std::map<const Launch*, Watched> grids_;
  std::vector<Kept> kept_;
  Cycle next_cycle_ = kNever;
};

}  // namespace warpsim
