#pragma once

#include <systemc>

#include "support/units.h"

namespace warpsim {

/// Converts between cycles and SystemC time. There is no clock signal.
class Clock {
 public:
  explicit Clock(uint32_t mhz) : period_(sc_core::sc_time(1e6 / mhz, sc_core::SC_PS).value()) {}

  /// The first cycle that starts now or later.
  [[nodiscard]] Cycle now() const { return divide_up<Cycle>(now_->value(), period_); }
  [[nodiscard]] sc_core::sc_time period() const { return sc_core::sc_time::from_value(period_); }
  /// `cycle` must not be past.
  [[nodiscard]] sc_core::sc_time delay_until(Cycle cycle) const {
    return sc_core::sc_time::from_value(cycle * period_ - now_->value());
  }

 private:
  const sc_core::sc_time* now_ = &sc_core::sc_time_stamp();
  uint64_t period_;
};

}  // namespace warpsim
