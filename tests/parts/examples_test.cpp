#include <map>

#include "harness/command_bench.h"
#include "support/text.h"

// Each example is copied from an installed warpsim, built there, and has its study run.
namespace warpsim::test {
namespace {

class PolicyExample : public CommandBench {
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

TEST_F(PolicyExample, TheStridePrefetcherHidesDramFromAWalkDownColumns) {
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

TEST_F(PolicyExample, CacheConsciousSchedulingGainsWhereL1ThrashesAndCostsLittleElsewhere) {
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

}  // namespace
}  // namespace warpsim::test
