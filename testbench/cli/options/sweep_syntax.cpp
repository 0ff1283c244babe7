#include "cli/options/sweep_syntax.h"

#include <cmath>

#include "cli/commands/sweep.h"
#include "sweep/point/point_runner.h"

namespace warpsim::cli {
namespace {

constexpr const char* kSweepExamples = R"(Examples:
  warpsim sweep --vary sm.lanes=8:64:x2 --vary sm.scheduler=lrr,gto --out lanes matmul.cu
  warpsim sweep --vary sm.lanes=8:64:x2 --baseline sm.lanes=8 --out speedups matmul.cu
  warpsim sweep --gpu g80 --gpu fermi --vary gpu.sms=2:16:2 --out chips ./app -- 1024
  warpsim sweep --gpu h100 --vary gpu.sms=32:128:x2 --out sms -- python attention.py
  warpsim sweep study.toml --out study --executor slurm --sbatch=--time=30

DIR gets results.csv, kernels.csv, index.html, SVG figures, and a folder for each point.
The exit status is 0 if some point has figures, 1 if none has, 2 for bad usage or input, and 3 if
points were lost.)";

/// Those of the options that were given, as `warpsim run` takes them.
std::vector<std::string> as_typed(const std::vector<CLI::Option*>& options) {
  std::vector<std::string> words;
  for (const CLI::Option* option : options) {
    for (const std::string& value : option->results())
      words.push_back(option->get_name() + "=" + value);
  }
  return words;
}

void add_sweep_options(CLI::App& command, SweepOptions& options) {
  add_repeatable(command, "--vary", options.axes, "KEY=V1,V2,...",
                 "A parameter or gpu, and its values; also FROM:TO[:STEP] and FROM:TO:x2");
  add_repeatable(command, "--baseline", options.baseline, "KEY=VALUE",
                 "The value of a varied key that speedups are measured from");
  command.add_option("--out", options.folder, "Where the results go; finished points are kept")
      ->required()
      ->type_name("DIR");
  add_count<size_t>(
      command, "--jobs", options.jobs, 1,
      "Points at a time (default: the cores divided by --threads, or what Slurm allows)");
  const auto set_timeout = [&options](const std::string& text) {
    double seconds = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(seconds) ||
        seconds <= 0)
      throw InputError(fmt::format("--timeout must be a number above 0, not '{}'", text));
    options.timeout_seconds = seconds;
  };
  command.add_option_function<std::string>("--timeout", set_timeout, "End a point after this long")
      ->type_name("SECONDS");
  command.add_flag("--retry", options.retry, "Run the points that failed or timed out again");
  command.add_option("--executor", options.executor, "What runs the points (default local)")
      ->check(CLI::IsMember({"local", "slurm"}));
  add_repeatable(command, "--sbatch", options.slurm.sbatch_options, "OPTION",
                 "Pass an option to sbatch, as --sbatch=--partition=short");
  add_count<size_t>(command, "--array-size", options.slurm.max_tasks, 1,
                    "The most tasks in Slurm's job array; they share the points");
  add_repeatable(command, "--gpu", options.gpus, "NAME|FILE.toml",
                 "As for run; several are varied");
}

}  // namespace

void add_sweep(CLI::App& app, SweepOptions& sweep, RunOptions& options, int& status) {
  CLI::App& command = *app.add_subcommand("sweep", "Run programs on many configurations");
  command.footer(kSweepExamples);
  command.add_option("TARGET", options.targets,
                     "As for run, or a study: FILE.toml; without one, a command follows --");
  add_sweep_options(command, sweep);
  add_repeatable(command, "--set", options.gpu.settings, "KEY=VALUE",
                 "Change one parameter at every point");
  add_registers_option(command, options.gpu);
  command.add_flag("--relax", options.gpu.relax, "As for run");
  command.add_flag("--quiet", options.settings.quiet, "No progress or summary");
  add_threads_option(command, options.settings, "1 for each point");
  command.add_option("--stats", options.statistics_file)->group("");

  const auto first_passed_on = std::ssize(command.get_options());
  add_simulation_options(command, options.settings);
  add_trace_options(command, options.trace, true);
  add_rtl_options(command, options.rtl);
  std::vector<CLI::Option*> passed_on = command.get_options();
  passed_on.erase(passed_on.begin(), passed_on.begin() + first_passed_on);

  add_compile_options(command, options.compile);
  std::vector<CLI::Option*> kernel_options = add_kernel_options(command, options.kernel);
  std::erase(kernel_options, command.get_option("--arg"));
  command.callback([&, passed_on, kernel_options] {
    sweep.run_options = as_typed(passed_on);
    sweep.kernel_options = as_typed(kernel_options);
    if (command.count("--compiler") == 0) options.compile.compiler.clear();
    status = run_sweep(sweep, options);
  });
}

void add_sweep_point(CLI::App& app, SweepOptions& sweep, RunOptions& options, int& status) {
  CLI::App& command = *app.add_subcommand(sweep::kPointCommand)->group("");
  command.add_option("DIR", sweep.folder)->required();
  command.add_option("POINT", options.targets)->required();
  command.callback([&] { status = sweep::run_points(sweep.folder, options.targets); });
}

}  // namespace warpsim::cli
