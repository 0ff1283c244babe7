#pragma once

#include <gtest/gtest.h>

#include <string>

#include "harness/seeds.h"
#include "rtl/cosim/settings.h"

namespace warpsim::test {

/// A fixture whose tests skip in a build without lanes.
template <class Base = testing::Test>
class NeedsLanes : public Base {
 protected:
  void SetUp() override {
    if (std::string_view(WARPSIM_STOCK_LANE).empty())
      GTEST_SKIP() << "warpsim was built without Verilator, or with WARPSIM_RTL off";
    Base::SetUp();
  }
};

/// The stock lane, or one that tests/CMakeLists.txt builds.
inline std::string lane_file(const std::string& name) {
  return name == "stock" ? WARPSIM_STOCK_LANE : WARPSIM_TEST_LANES "/" + name + ".so";
}

inline std::string with_lane(const std::string& name) {
  return " --rtl --rtl-lane '" + lane_file(name) + "' ";
}

/// For a chip of up to four SMs.
inline rtl::Settings rtl_with(const std::string& lane, bool count_mismatches = false) {
  return {lane_file(lane), {0, 1, 2, 3}, count_mismatches};
}

}  // namespace warpsim::test
