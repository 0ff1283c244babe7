#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "harness/program_bench.h"

// Whole programs under --check, through each compiler.
namespace warpsim::test {
namespace {

class CheckedPrograms : public ProgramBench {
 protected:
  /// As "KIND FILE:LINE", for each side of each that is no note.
  [[nodiscard]] std::set<std::string> findings() const {
    std::set<std::string> all;
    const nlohmann::json statistics = nlohmann::json::parse(read("stats.json"));
    for (const nlohmann::json& finding : statistics.at("findings")) {
      for (const nlohmann::json& side :
           finding["note"] == true ? nlohmann::json::array() : finding["sides"])
        all.insert(finding["kind"].get<std::string>() + " " +
                   std::filesystem::path(side.value("source", "")).filename().string());
    }
    return all;
  }

  /// What the comments of the sources ask for, by case.
  static std::map<std::string, std::set<std::string>> marked_lines() {
    const std::regex mark("finds ([a-z_0-9]+) ([a-z_]+)");
    std::map<std::string, std::set<std::string>> marks;
    for (const auto& file :
         std::filesystem::directory_iterator(WARPSIM_SOURCE_FOLDER "/tests/programs/checked")) {
      std::ifstream lines(file.path());
      int number = 1;
      for (std::string line; std::getline(lines, line); ++number) {
        if (line.find("// finds ") == std::string::npos) continue;
        for (std::sregex_iterator match(line.begin(), line.end(), mark), end; match != end; ++match)
          marks[(*match)[1]].insert(
              fmt::format("{} {}:{}", (*match)[2].str(), file.path().filename().string(), number));
      }
    }
    return marks;
  }
};

TEST_P(CheckedPrograms, HaveEachDefectNamedAndNoFalseAlarm) {
  const bool hopper = compiler_.ends_with("_sm90");
  ASSERT_TRUE(succeeded(build("tests/programs", hopper ? "-DHOPPER" : "")));
  const std::string run = fmt::format("run --quiet --check --gpu {} --stats stats.json program",
                                      hopper ? "h100" : "gtx280");
  const auto marks = marked_lines();
  std::istringstream names(warpsim(run).out);
  int cases = 0;
  for (std::string name; names >> name; ++cases) {
    const CommandResult result = warpsim(fmt::format("{} -- {}", run, name));
    const bool sound = name.starts_with("sound_");
    EXPECT_EQ(result.status, sound ? 0 : 4) << name << "\n" << result.err;
    if (sound) {
      EXPECT_EQ(result.out, "PASS\n") << name;
      continue;
    }
    EXPECT_THAT(findings(), testing::IsSupersetOf(marks.at(name))) << name;
    for (const std::string& mark : marks.at(name))
      EXPECT_THAT(result.err, testing::HasSubstr(mark.substr(mark.find(' ') + 1))) << name;
  }
  EXPECT_GE(cases, hopper ? 151 : 118);
}

INSTANTIATE_TEST_SUITE_P(Cases, CheckedPrograms,
                         testing::Combine(testing::Values("clang", "clang_sm90", "nvcc_sm90"),
                                          testing::Values("checked")),
                         name_of_build);

}  // namespace
}  // namespace warpsim::test
