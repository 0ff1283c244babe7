#include <map>

#include "harness/command_bench.h"
#include "support/text.h"

// Each example is copied from an installed warpsim, built there, and has its study run.
namespace warpsim::test {
namespace {

class PartExample : public CommandBench {
 protected:
  using Row = std::map<std::string, std::string>;

  [[nodiscard]] CommandResult build_and_sweep(const std::string& name) const {
    return shell(
        fmt::format("'{0}' --install '{1}' --prefix prefix >log && cp -r "
                    "prefix/share/warpsim/examples/parts/{2} "
                    "mine && "
                    "'{0}' -S mine -B mine/build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" "
                    "-DCMAKE_CXX_FLAGS=-O1 && "
                    "'{0}' --build mine/build && prefix/bin/warpsim sweep mine/study.toml --out "
                    "results --jobs 1",
                    WARPSIM_CMAKE, WARPSIM_BUILD_FOLDER, name));
  }

  [[nodiscard]] std::vector<Row> rows_of(const std::string& folder) const {
    const std::string table = read(folder + "/results.csv");
    const std::vector<std::string_view> lines = split(trimmed(table, "\r\n"), '\n');
    const std::vector<std::string_view> columns = split(lines[0], ',');
    std::vector<Row> rows(lines.size() - 1);
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::vector<std::string_view> cells = split(lines[row + 1], ',');
      for (size_t i = 0; i < columns.size(); ++i) rows[row][std::string(columns[i])] = cells.at(i);
      EXPECT_EQ(rows[row]["status"], "ok");
    }
    return rows;
  }

  static double figure(const Row& row, const std::string& column = "cycles") {
    return std::stod(row.at(column));
  }
};

TEST_F(PartExample, TheStridePrefetcherHidesDramFromAWalkDownColumns) {
  ASSERT_TRUE(succeeded(build_and_sweep("stride_prefetcher")));
  const std::vector<Row> rows = rows_of("results");
  ASSERT_EQ(rows.size(), 9);
  const double without = figure(rows[0]);
  EXPECT_EQ(figure(rows[3], "l1.useful_prefetches"), 0);
  EXPECT_LT(figure(rows[6]), without / 1.5);
  EXPECT_LT(figure(rows[7]), figure(rows[6]) / 1.5);
  EXPECT_GT(figure(rows[7], "l1.useful_prefetches"), 0.95 * figure(rows[7], "l1.prefetches"));
  EXPECT_GT(figure(rows[7], "parts.l1.prefetcher.predictions"), 0);
}

TEST_F(PartExample, CacheConsciousSchedulingGainsWhereL1ThrashesAndCostsLittleElsewhere) {
  ASSERT_TRUE(succeeded(build_and_sweep("cache_conscious")));
  const std::vector<Row> rows = rows_of("results");
  ASSERT_EQ(rows.size(), 4);
  for (size_t size = 0; size < 2; ++size) {
    EXPECT_LT(figure(rows[2 + size]), 0.8 * figure(rows[size]));
    EXPECT_LT(figure(rows[2 + size], "l1.misses"), 0.8 * figure(rows[size], "l1.misses"));
  }

  ASSERT_TRUE(succeeded(
      shell("prefix/bin/warpsim sweep "
            "prefix/share/warpsim/examples/parts/cache_conscious/benchmarks.toml "
            "--out benchmarks --jobs 1 --vary sm.scheduler=gto,mine/build/libcache_conscious.so")));
  const std::vector<Row> pairs = rows_of("benchmarks");
  ASSERT_EQ(pairs.size(), 10);
  for (size_t gto = 0; gto < pairs.size(); gto += 2)
    EXPECT_LE(figure(pairs[gto + 1]), 1.03 * figure(pairs[gto])) << pairs[gto].at("program");
}

TEST_F(PartExample, ARegisterCacheMakesUpForMissingBanks) {
  ASSERT_TRUE(succeeded(build_and_sweep("register_cache")));
  const std::vector<Row> rows = rows_of("results");
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(figure(rows[0], "parts.registers.module.hits"), 0);
  for (const Row& row : rows) {
    EXPECT_EQ(figure(row, "parts.registers.module.hits") +
                  figure(row, "parts.registers.module.bank_reads"),
              figure(row, "registers.reads"));
  }
  EXPECT_LT(figure(rows[3]), 0.8 * figure(rows[0]));
  EXPECT_LT(figure(rows[3], "stall.register_conflict"),
            0.1 * figure(rows[0], "stall.register_conflict"));
}

TEST_F(PartExample, AGeluUnitBeatsSoftwareUnlessItIsNarrow) {
  ASSERT_TRUE(succeeded(build_and_sweep("gelu")));
  const std::vector<Row> rows = rows_of("results");
  ASSERT_EQ(rows.size(), 6);
  const auto of = [&rows](const char* program, const char* lanes) {
    return *std::ranges::find_if(rows, [&](const Row& row) {
      return row.at("program") == program && row.at("sm.custom_lanes") == lanes;
    });
  };
  EXPECT_LT(figure(of("instruction", "8")), 0.5 * figure(of("software", "8")));
  EXPECT_GT(figure(of("instruction", "1")), 2 * figure(of("instruction", "8")));
  EXPECT_EQ(figure(of("instruction", "8"), "parts.sm.custom_unit.beats"), 4096 * 16 / 8);
  if (!has_nvcc()) return;
  EXPECT_EQ(
      shell(
          "prefix/bin/warpsim run mine/activation.cu --compiler nvcc --gpu h100 --mode functional "
          "--set sm.instructions=mine/build/libgelu.so")
          .out,
      "PASS\n");
}

TEST_F(PartExample, TheSchedulerInSystemVerilogGivesTheCyclesAndCountersOfLrr) {
  if (shell("command -v verilator").status != 0) GTEST_SKIP() << "Verilator is not on the PATH";
  ASSERT_TRUE(succeeded(build_and_sweep("rtl_scheduler")));
  const std::vector<Row> rows = rows_of("results");
  ASSERT_EQ(rows.size(), 4);
  size_t counters = 0;
  for (const auto& [column, value] : rows[0]) {
    if (column != "cycles" && !column.starts_with("stall.") && !column.starts_with("issue."))
      continue;
    EXPECT_EQ(rows[2].at(column), value) << column;
    ++counters;
  }
  EXPECT_GT(counters, 16);
  EXPECT_NE(figure(rows[3]), figure(rows[2]));
}

}  // namespace
}  // namespace warpsim::test
