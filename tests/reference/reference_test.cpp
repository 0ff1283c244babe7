#include "config/parameters.h"
#include "harness/command_bench.h"

namespace warpsim::test {
namespace {

using ReferencePage = CommandBench;

TEST_F(ReferencePage, IsWhatTheCodeSays) {
  EXPECT_TRUE(
      succeeded(shell("'" WARPSIM_BUILD_FOLDER
                      "/bin/print_reference' | diff \"$S/docs/reference/parameters.md\" -")))
      << "run scripts/reference";
}

TEST_F(ReferencePage, HasEveryParameter) {
  const std::string page = read_file(WARPSIM_SOURCE_FOLDER "/docs/reference/parameters.md");
  GpuConfig config;
  for (const Parameter& parameter : parameters_of(config)) {
    const std::string& key = parameter.key;
    const std::string common = key.substr(0, key.find('.')) + ".CLASS" + key.substr(key.rfind('.'));
    EXPECT_TRUE(page.find("| `" + key + "` |") != std::string::npos ||
                page.find("| `" + common + "` |") != std::string::npos)
        << key;
  }
}

}  // namespace
}  // namespace warpsim::test
