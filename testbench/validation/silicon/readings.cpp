#include "validation/silicon/readings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "validation/silicon/csv.h"

// Each read_ function returns what was wrong with the run, or nothing.
namespace warpsim::silicon {
namespace {

std::string read_values(Program& program, const Run& run) {
  std::map<std::string, std::string> printed;
  for (const Cells& line : split_csv(run.output)) {
    if (line.size() == 2) printed[line[0]] = line[1];
  }
  for (Fact& fact : program.facts) fact.model = printed[fact.name];
  std::string failure;
  for (Timing& timing : program.timings) {
    timing.value.model = parse_number(printed[timing.name]);
    if (!timing.value.model && failure.empty())
      failure = fmt::format("it printed no number for {}", timing.name);
  }
  return failure;
}

std::string read_table(Program& program, const Run& run) {
  std::vector<Cells> rows = split_csv(run.output);
  if (!rows.empty()) rows.erase(rows.begin());
  for (size_t i = 0; i < std::min(rows.size(), program.facts.size()); ++i)
    program.facts[i].model = fmt::format("{}", fmt::join(rows[i], ","));
  if (rows.size() == program.facts.size()) return "";
  return fmt::format("it printed {} rows, not {}", rows.size(), program.facts.size());
}

std::string read_launches(Program& program, const Run& run) {
  if (run.output != "PASS\n") return "it did not pass its own check";
  if (run.launches.size() != program.launches.size())
    return fmt::format("it made {} launches, not {}", run.launches.size(), program.launches.size());
  for (size_t i = 0; i < run.launches.size(); ++i) {
    program.launches[i].cycles.model = run.launches[i].at("cycles").get<double>();
    program.launches[i].instructions.model = run.launches[i].at("warp_instructions").get<double>();
  }
  return "";
}

}  // namespace

void take_readings(Program& program, const Run& run) {
  switch (program.kind) {
    case Program::Kind::kValues:
      program.failure = read_values(program, run);
      break;
    case Program::Kind::kTable:
      program.failure = read_table(program, run);
      break;
    case Program::Kind::kLaunches:
      program.failure = read_launches(program, run);
      break;
  }
  if (run.exit_status != 0)
    program.failure = fmt::format("it ended with status {}", run.exit_status);
}

}  // namespace warpsim::silicon
