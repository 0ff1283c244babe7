#include <gmock/gmock.h>

#include "config/load.h"
#include "support/files.h"
#include "support/text.h"

// The files in format1/ were written by `warpsim config` of version 0.1.0. Never write them anew.
namespace warpsim::test {
namespace {

/// Each "[table] key = value" of a file that `warpsim config` wrote.
std::vector<std::string> assignments_in(std::string_view toml) {
  std::vector<std::string> assignments;
  std::string table;
  for (const std::string_view line : split(toml, '\n')) {
    if (line.starts_with('[')) {
      table = line;
    } else if (!line.empty() && !table.empty()) {
      assignments.push_back(table + " " + std::string(trimmed(line.substr(0, line.find('#')))));
    }
  }
  return assignments;
}

TEST(StoredConfigurations, LoadWithEveryValueThatTheyState) {
  for (const std::string name : {"h100", "own_chip"}) {
    const std::string path = WARPSIM_SOURCE_FOLDER "/tests/config/format1/" + name + ".toml";
    std::string text = read_file(path);
    const std::vector<std::string> stored = assignments_in(text);
    ASSERT_GT(stored.size(), 300);
    const auto expect_whole = [&](const GpuConfig& config) {
      const std::vector<std::string> loaded = assignments_in(to_toml(config));
      for (const std::string& assignment : stored)
        EXPECT_THAT(loaded, testing::Contains(assignment)) << name;
    };
    expect_whole(load_config(path));
    // Without its base, which would supply most of the same values.
    expect_whole(parse_config(text.insert(text.find("base ="), "# "), path));
  }
}

}  // namespace
}  // namespace warpsim::test
