#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/scheduler/busy_ports.h"
#include "warpsim/policy.h"

namespace warpsim {

/// One scheduler's view of its units: which are busy and until when, and which warps want them.
class UnitPorts {
 public:
  struct Socket {
    tlm::tlm_fw_nonblocking_transport_if<Execution>* unit = nullptr;
    /// The scheduler's number among the peers of the unit's socket.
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
    ports_ = {};
    holds_ = {};
    held_until_ = 0;
    units_used_ = 0;
    std::ranges::fill(lane_free_cycles_, 0);
    // A scheduler's only SP group is its multiplier. The port for others is then never free.
    if (sockets.size() != kFirstLanes) return;
    ports_.hold(kFirstLanes, kNever);
    present_ = ~bit_of(Port::kLanes);
  }

  /// Before a warp of it is first scheduled.
  void expect(const Program& program) { units_used_ |= program.units_used; }

  /// From when a warp is scheduled until it issues.
  void want(Unit unit, WarpMask warp) { wanting_[static_cast<size_t>(unit)] |= warp; }
  void stop_wanting(Unit unit, WarpMask warp) { wanting_[static_cast<size_t>(unit)] &= ~warp; }
  [[nodiscard]] WarpMask wanting(Unit unit) const { return wanting_[static_cast<size_t>(unit)]; }

  /// The next five are as of this slot.
  void advance_to(Cycle slot) {
    ports_.advance_to(slot);
    busy_ = ports_.busy();
  }
  /// The warps that cannot be served.
  [[nodiscard]] WarpMask held_up(Cycle slot) const {
    if (slot < held_until_) [[unlikely]]
      return ~WarpMask{0};
    WarpMask held = 0;
    for (const uint32_t unit : Bits(kUnitsHeldBy[busy_] & units_used_)) held |= wanting_[unit];
    return held;
  }
  [[nodiscard]] bool can_serve(Unit unit, Cycle slot) const {
    return slot >= held_until_ && (kUnitsHeldBy[busy_] >> static_cast<uint32_t>(unit) & 1) == 0;
  }
  /// When any more warps can next be served.
  [[nodiscard]] Cycle first_release(Cycle slot) const {
    return slot < held_until_ ? held_until_ : free_cycle(busy_ & present_);
  }
  /// The port that takes an instruction which can be served, and the socket behind that.
  [[nodiscard]] uint32_t port_for(const Route& route) const {
    return static_cast<uint32_t>(std::bit_width((route.choices & ~busy_) | 1)) - 1;
  }
  [[nodiscard]] uint32_t socket_for(const Route& route, Cycle slot) const {
    uint32_t socket = port_for(route);
    if (socket == kFirstLanes && !lane_free_cycles_.empty()) [[unlikely]] {
      while (lane_free_cycles_[socket - kFirstLanes] > slot) ++socket;
    }
    return socket;
  }

  /// From when the first of some ports is free.
  [[nodiscard]] Cycle free_cycle(PortMask ports) const { return ports_.free_cycle(ports); }

  /// No port has several sockets.
  [[nodiscard]] bool are_single() const { return lane_free_cycles_.empty(); }
  /// For a free port that has but one. `cycle` may be kNever.
  void hold(uint32_t port, Cycle cycle) { ports_.hold(port, cycle); }
  /// The same for any socket.
  void set_free_cycle(uint32_t socket, Cycle cycle) {
    if (!lane_free_cycles_.empty() && socket >= kFirstLanes) [[unlikely]] {
      lane_free_cycles_[std::exchange(socket, kFirstLanes) - kFirstLanes] = cycle;
      cycle = std::ranges::min(lane_free_cycles_);
    }
    ports_.set_free_cycle(socket, cycle);
  }

  void hold_all(Holder holder, Cycle cycle) {
    holds_[static_cast<size_t>(holder)] = cycle;
    held_until_ = std::ranges::max(holds_);
  }
  [[nodiscard]] Cycle end_of_hold(Holder holder) const {
    return holds_[static_cast<size_t>(holder)];
  }

  /// By Port, and then any more SP groups.
  std::vector<Socket> sockets;

 private:
  static constexpr uint32_t kFirstLanes = static_cast<uint32_t>(Port::kLanes);

  PortMask busy_ = 0;
  PortMask present_ = ~PortMask{0};
  uint32_t units_used_ = 0;
  /// The later of `holds_`.
  Cycle held_until_ = 0;
  BusyPorts ports_;
  /// By Unit.
  std::array<WarpMask, kUnitCount> wanting_{};
  /// Of each group behind Port::kLanes, if there are several.
  std::vector<Cycle> lane_free_cycles_;
  std::array<Cycle, 2> holds_{};
};

}  // namespace warpsim
