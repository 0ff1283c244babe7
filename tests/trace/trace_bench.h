#pragma once

#include <nlohmann/json.hpp>

#include "harness/command_bench.h"
#include "harness/kernel_bench.h"
#include "harness/wave_reader.h"

namespace warpsim::test {

/// Runs the command with tracing, and reads back what it wrote.
class TraceBench : public CommandBench {
 protected:
  static constexpr const char* kTour = "run \"$S/traces/tour.ptx\" --block 64 --arg zeros:256 ";

  void SetUp() override {
    if (shell("command -v fst2vcd").status != 0) GTEST_SKIP() << "fst2vcd comes with gtkwave";
  }

  [[nodiscard]] WaveReader read_fst(const std::string& name) const {
    const CommandResult converted = shell("fst2vcd " + name);
    EXPECT_TRUE(succeeded(converted));
    return WaveReader(converted.out);
  }

  /// `command` is all but --wave.
  [[nodiscard]] WaveReader wave_of(const std::string& command) const {
    EXPECT_TRUE(succeeded(warpsim(command + " --wave wave.fst")));
    return read_fst("wave.fst");
  }

  [[nodiscard]] nlohmann::json read_json(const std::string& name) const {
    return nlohmann::json::parse(read(name));
  }

  /// Builds one of testbench/kernels as ./program.
  void build(const std::string& name) const {
    ASSERT_TRUE(succeeded(
        warpsim("build --compiler clang -o program \"$S/testbench/kernels/" + name + ".cu\"")));
  }
};

}  // namespace warpsim::test
