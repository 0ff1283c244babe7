#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/units/unit_table.h"
#include "warpsim/policy.h"

namespace warpsim {

/// One scheduler's view of its units: which are busy and until when, and which warps want them.
class UnitPorts {
 public:
  struct Socket {
    tlm::tlm_fw_nonblocking_transport_if<Execution>* unit = nullptr;
    /// The number of the unit's socket that it is bound to.
    uint16_t number = 0;
  };

  /// Among socket numbers, for a port that has no unit.
  static constexpr uint32_t kAbsent = UINT16_MAX;
  /// What can keep a scheduler from issuing to any unit.
  enum class Holder : uint8_t { kRegisterFile, kModule };

  explicit UnitPorts(const std::vector<uint32_t>& socket_numbers) {
    for (const uint32_t number : socket_numbers)
      sockets.push_back({.number = static_cast<uint16_t>(number)});
    if (sockets.size() > kPortCount) lane_free_cycles_.resize(sockets.size() - kFirstLanes);
  }

  void open() {
    wanting_ = {};
    free_cycles_ = {};
    holds_ = {};
    std::ranges::fill(lane_free_cycles_, 0);
    // A scheduler's only SP group is its multiplier. The port for others is then never free.
    if (sockets.size() == kFirstLanes) free_cycles_[kFirstLanes] = kNever;
  }

  /// From when a warp is scheduled until it issues.
  void want(Unit unit, WarpMask warp) { wanting_[static_cast<size_t>(unit)] |= warp; }
  void stop_wanting(Unit unit, WarpMask warp) { wanting_[static_cast<size_t>(unit)] &= ~warp; }
  [[nodiscard]] WarpMask wanting(Unit unit) const { return wanting_[static_cast<size_t>(unit)]; }

  /// The warps that cannot be served in this slot. Which ports are busy is too hard for the host to
  /// predict, so it works through the whole table with no branch.
  [[nodiscard]] WarpMask held_up(Cycle slot) const {
    return held_up(slot, std::make_index_sequence<kUnitCount>()) | if_busy(kAll, slot);
  }
  [[nodiscard]] bool can_serve(Unit unit, Cycle slot) const {
    const Route& route = route_of(unit);
    return free_cycles_[kAll] <= slot && free_cycle(route.choices) <= slot &&
           (!route.with_load_store || free_cycle(bit_of(Port::kLoadStore)) <= slot);
  }
  /// The socket that takes an instruction which can be served.
  [[nodiscard]] uint32_t socket_for(const Route& route, Cycle slot) const {
    const auto passed = [&](size_t rank) {
      return slot < free_cycles_[route.preferred[rank]] ? 1U : 0U;
    };
    uint32_t socket = route.preferred[passed(0) + (passed(0) & passed(1))];
    if (!lane_free_cycles_.empty() && socket == kFirstLanes) [[unlikely]] {
      while (lane_free_cycles_[socket - kFirstLanes] > slot) ++socket;
    }
    return socket;
  }

  /// From when the first of some ports is free.
  [[nodiscard]] Cycle free_cycle(PortMask ports) const {
    Cycle first = kNever;
    for (const uint32_t port : Bits(ports)) first = std::min(first, free_cycles_[port]);
    return first;
  }
  /// When the next port becomes free, of those that are busy in this slot.
  [[nodiscard]] Cycle first_release(Cycle slot) const {
    // For one that is free already, the difference wraps round and is larger than any other.
    Cycle wait = kNever - slot - 1;
#pragma GCC unroll 16
    for (const Cycle free : free_cycles_) wait = std::min(wait, free - slot - 1);
    return slot + 1 + wait;
  }

  /// `cycle` may be kNever.
  void set_free_cycle(uint32_t socket, Cycle cycle) {
    if (!lane_free_cycles_.empty() && socket >= kFirstLanes) [[unlikely]] {
      lane_free_cycles_[std::exchange(socket, kFirstLanes) - kFirstLanes] = cycle;
      cycle = std::ranges::min(lane_free_cycles_);
    }
    free_cycles_[socket] = cycle;
  }

  void hold_all(Holder holder, Cycle cycle) {
    holds_[static_cast<size_t>(holder)] = cycle;
    free_cycles_[kAll] = std::ranges::max(holds_);
  }
  [[nodiscard]] Cycle end_of_hold(Holder holder) const {
    return holds_[static_cast<size_t>(holder)];
  }

  /// By Port, and then any more SP groups.
  std::vector<Socket> sockets;

 private:
  static constexpr uint32_t kFirstLanes = static_cast<uint32_t>(Port::kLanes);
  /// In free_cycles_, the later of `holds_`.
  static constexpr uint32_t kAll = kPortCount;

  /// Every warp or none.
  [[nodiscard]] WarpMask if_busy(uint32_t port, Cycle slot) const {
    return -static_cast<WarpMask>(slot < free_cycles_[port]);
  }
  template <size_t... kUnit>
  [[nodiscard]] WarpMask held_up(Cycle slot, std::index_sequence<kUnit...> /*units*/) const {
    const auto if_held = [this, slot](const Route& route) {
      WarpMask held = ~WarpMask{0};
      for (const uint32_t port : route.preferred) held &= if_busy(port, slot);
      return route.with_load_store ? held | if_busy(lowest(bit_of(Port::kLoadStore)), slot) : held;
    };
    return ((wanting_[kUnit] & if_held(kRoutes[kUnit])) | ...);
  }

  std::array<Cycle, kPortCount + 1> free_cycles_{};
  /// By Unit.
  std::array<WarpMask, kUnitCount> wanting_{};
  /// Of each group behind Port::kLanes, if there are several.
  std::vector<Cycle> lane_free_cycles_;
  std::array<Cycle, 2> holds_{};
};

}  // namespace warpsim
