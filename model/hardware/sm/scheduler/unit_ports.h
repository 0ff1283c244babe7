#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/scheduler/issue_slots.h"
#include "hardware/sm/units/unit_table.h"

namespace warpsim {

/// One scheduler's view of its units: which are busy and until when, and which warps want them.
class UnitPorts {
 public:
  struct Socket {
    tlm::tlm_fw_nonblocking_transport_if<Execution>* unit = nullptr;
    /// The number of the unit's socket that it is bound to.
    uint16_t number = 0;
  };

  UnitPorts(const std::vector<uint32_t>& socket_numbers, uint32_t issue_width)
      : several_a_slot_(issue_width > 1) {
    for (const uint32_t number : socket_numbers)
      sockets.push_back({.number = static_cast<uint16_t>(number)});
    if (sockets.size() > kPortCount) lane_free_cycles_.resize(sockets.size() - kFirstLanes);
  }

  void open(SlotGrid grid) {
    grid_ = grid;
    brief_cycles_ = several_a_slot_ ? 0 : grid.interval();
    units_used_ = 0;
    wanting_ = {};
    free_cycles_ = {};
    std::ranges::fill(lane_free_cycles_, 0);
    first_release_ = kNever;
    // A scheduler's only SP group is its multiplier. The port for others is then never free.
    busy_ = absent_ = sockets.size() == kFirstLanes ? bit_of(Port::kLanes) : 0;
    if (absent_ != 0) free_cycles_[kFirstLanes] = kNever;
  }

  /// Before a warp of it is first scheduled.
  void expect(const Program& program) { units_used_ |= program.units_used; }

  /// From when a warp is scheduled until it issues.
  void want(Unit unit, WarpMask warp) { wanting_[static_cast<size_t>(unit)] |= warp; }
  void stop_wanting(Unit unit, WarpMask warp) { wanting_[static_cast<size_t>(unit)] &= ~warp; }
  [[nodiscard]] WarpMask wanting(Unit unit) const { return wanting_[static_cast<size_t>(unit)]; }

  /// What follows is as of this slot, which must not be before the last.
  void advance_to(Cycle slot) {
    if (slot < first_release_) return;
    first_release_ = kNever;
    for (const uint32_t port : Bits(busy_ ^ absent_)) {
      const bool stays = free_cycles_[port] > slot;
      busy_ ^= (stays ? 0U : 1U) << port;
      first_release_ = std::min(first_release_, stays ? free_cycles_[port] : kNever);
    }
  }
  /// The next slot in which any port becomes free.
  [[nodiscard]] Cycle first_release() const { return first_release_; }
  [[nodiscard]] bool can_serve(Unit unit) const {
    return (kUnitsHeldBy[busy_] >> static_cast<uint32_t>(unit) & 1) == 0;
  }
  /// The warps that cannot be served.
  [[nodiscard]] WarpMask held_up() const {
    WarpMask held = 0;
    for (const uint32_t unit : Bits(kUnitsHeldBy[busy_] & units_used_)) held |= wanting_[unit];
    return held;
  }
  /// The socket that takes an instruction which can be served.
  [[nodiscard]] uint32_t socket_for(const Route& route, Cycle slot) const {
    const uint32_t free = route.choices & ~busy_;
    auto socket = static_cast<uint32_t>(std::bit_width(free | 1)) - 1;
    if (socket == kFirstLanes && !lane_free_cycles_.empty()) [[unlikely]] {
      while (lane_free_cycles_[socket - kFirstLanes] > slot) ++socket;
    }
    return socket;
  }

  /// From when the first of some ports is free, if that is later than the slot after it was last
  /// used.
  [[nodiscard]] Cycle free_cycle(PortMask ports) const {
    Cycle first = kNever;
    for (const uint32_t port : Bits(ports)) first = std::min(first, free_cycles_[port]);
    return first;
  }

  /// For a socket that has taken an instruction in `slot`. `free_cycle` may be kNever.
  void hold(uint32_t socket, Cycle free_cycle, Cycle slot) {
    if (free_cycle > slot + brief_cycles_) set_free_cycle(socket, free_cycle);
  }
  /// Returns the slot from which it is free.
  Cycle set_free_cycle(uint32_t socket, Cycle cycle) {
    const Cycle slot = cycle == kNever ? kNever : grid_.first_from(cycle);
    Cycle first = slot;
    if (socket >= kFirstLanes && !lane_free_cycles_.empty()) [[unlikely]] {
      lane_free_cycles_[std::exchange(socket, kFirstLanes) - kFirstLanes] = slot;
      first = std::ranges::min(lane_free_cycles_);
    }
    free_cycles_[socket] = first;
    busy_ |= 1U << socket;
    first_release_ = std::min(first_release_, first);
    return slot;
  }

  /// By Port, and then any more SP groups.
  std::vector<Socket> sockets;

 private:
  static constexpr uint32_t kFirstLanes = static_cast<uint32_t>(Port::kLanes);

  PortMask busy_ = 0;
  PortMask absent_ = 0;
  uint32_t units_used_ = 0;
  bool several_a_slot_;
  /// A hold of no more than this keeps nothing from issuing.
  Cycle brief_cycles_ = 0;
  Cycle first_release_ = kNever;
  SlotGrid grid_{0, 1};
  std::array<Cycle, kPortCount> free_cycles_{};
  /// By Unit.
  std::array<WarpMask, kUnitCount> wanting_{};
  /// Of each group behind Port::kLanes, if there are several.
  std::vector<Cycle> lane_free_cycles_;
};

}  // namespace warpsim
