#include "validation/silicon/runs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "config/load.h"
#include "host/executable.h"
#include "host/runner.h"
#include "host/simulated_command.h"
#include "support/error.h"
#include "support/files.h"
#include "support/output_files.h"
#include "toolchain/compile.h"
#include "validation/silicon/readings.h"

namespace warpsim::silicon {
namespace {

void run_recorded(const GpuConfig& chip, const CompileOptions& options, Program& program) {
  const TemporaryFolder scratch;
  const std::filesystem::path executable = scratch.path() / "program";
  const std::filesystem::path output = scratch.path() / "output.txt";
  compile({program.source}, options, scratch.path(), executable);

  RunSettings settings{chip};
  settings.quiet = true;
  // The profiler emptied the caches before each launch. The programs that time themselves ran free.
  if (program.kind == Program::Kind::kLaunches) settings.config.launch.cold_caches = true;
  const RunFolder folder(scratch.path());
  Command command = command_for(executable, {}, scratch.path());
  command.output = Command::Output::kAloneToFile;
  command.output_file = output;
  const ExitStatus status = run_simulated(command, settings, folder);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (status.code == kExitSignalled + signal) throw RunEnded{status.code};
  }
  Run run{status.code, read_file(output), {}};
  folder.read_log().for_each(
      [&run](const nlohmann::ordered_json& launch) { run.launches.push_back(launch); });
  take_readings(program, run);
  program.cpu_seconds = status.cpu_seconds;
  program.peak_bytes = status.peak_bytes;
}

}  // namespace

void run_suites(const GpuConfig& chip, std::vector<Suite>& suites) {
  if (!find_on_path("nvcc")) {
    throw InputError(fmt::format(
        "nvcc is not on the PATH; the figures of {} were measured on programs that it built, and "
        "another compiler's code is not comparable",
        chip.base));
  }
  CompileOptions options;
  options.compiler = "nvcc";
  options.architecture = architecture_of(load_config(chip.base));
  options.line_info = false;
  for (Suite& suite : suites) {
    if (suite.whole && !suite.unmeasured.empty()) {
      report("warning", fmt::format("{} has no recording of {}", suite.name,
                                    fmt::join(suite.unmeasured, ", ")));
    }
    for (Program& program : suite.programs) {
      if (isatty(STDERR_FILENO) != 0)
        report("note", fmt::format("running {}/{}", suite.name, program.name));
      run_recorded(chip, options, program);
    }
  }
}

}  // namespace warpsim::silicon
