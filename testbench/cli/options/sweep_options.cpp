#include "cli/options/sweep_options.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <set>

#include "capture/replay.h"
#include "cli/options/targets.h"
#include "config/part_slots.h"
#include "rtl/builder/lane_source.h"
#include "support/error.h"
#include "support/files.h"
#include "sweep/point/point_folder.h"
#include "sweep/study/baseline.h"
#include "sweep/study/configurations.h"
#include "sweep/study/part_keys.h"
#include "sweep/study/study_file.h"
#include "sweep/sweep_program.h"
#include "system/process.h"

namespace warpsim::cli {
namespace {

/// Throws InputError if a target cannot be read, or does not go with the others or the options.
void check_workload(const sweep::Workload& workload) {
  RunOptions options;
  options.targets = workload.targets;
  options.program_arguments = workload.arguments;
  options.has_compile_options = !workload.compiler.empty() || !workload.defines.empty() ||
                                !workload.include_folders.empty() || !workload.flags.empty();
  options.has_kernel_options =
      !workload.kernel_options.empty() || !workload.kernel_arguments.empty();
  check_targets(options);
  if (workload.kind() == TargetKind::kCapture) return Replay(workload.targets[0]).check_rest();
  for (const std::string& target : workload.targets) read_file(target);
  if (workload.targets.empty()) sweep::file_of_command(workload.arguments[0]);
}

namespace fs = std::filesystem;

bool is_study(const fs::path& target) {
  return strcasecmp(target.extension().c_str(), ".toml") == 0;
}

sweep::Study study_of_program(const RunOptions& run, const SweepOptions& options) {
  sweep::Workload program;
  program.targets = run.targets;
  program.arguments = run.program_arguments;
  program.name = program.default_name();
  program.compiler = run.compile.compiler;
  program.defines = run.compile.defines;
  program.include_folders = run.compile.include_folders;
  program.flags = run.compile.flags;
  program.kernel_options = options.kernel_options;
  program.kernel_arguments = run.kernel.arguments;
  sweep::Study study;
  study.title = program.name;
  study.programs = {program};
  return study;
}

sweep::Study study_of_file(const RunOptions& run, const SweepOptions& options) {
  const CompileOptions& compile = run.compile;
  if (run.targets.size() > 1 || !run.program_arguments.empty() || !run.kernel.arguments.empty() ||
      !options.kernel_options.empty() || !compile.defines.empty() ||
      !compile.include_folders.empty() || !compile.flags.empty())
    throw InputError("with a study, programs and their own options go in its [[program]] tables");
  sweep::Study study = sweep::enter_study(run.targets[0]);
  for (sweep::Workload& program : study.programs) {
    if (!compile.compiler.empty() && program.kind() == TargetKind::kSource)
      program.compiler = compile.compiler;
  }
  return study;
}

/// A value from the command line. If it is a path, it starts at the folder `typed_in`, which a
/// study file has since left for its own.
std::string rebased(const std::string& key, const std::string& value, const fs::path& typed_in) {
  const bool is_lane = key == kRtlLaneOption || key == sweep::kRtlLaneKey;
  const bool is_path = key == sweep::kGpuKey ? value.find_first_of("./") != std::string::npos
                       : is_lane ? rtl::LaneSource::is_path(value, typed_in, installed_path(""))
                                 : find_slot(key) != nullptr && value.ends_with(".so");
  if (!is_path || typed_in == fs::current_path() || fs::path(value).is_absolute()) return value;
  return typed_in.lexically_relative(fs::current_path()) / value;
}

/// The same for KEY=VALUE.
std::string rebased(const std::string& setting, const fs::path& typed_in) {
  const size_t equals = setting.find('=');
  if (equals == std::string::npos)
    throw InputError(fmt::format("the setting '{}' is not of the form KEY=VALUE", setting));
  return setting.substr(0, equals + 1) +
         rebased(sweep::key_of(setting), setting.substr(equals + 1), typed_in);
}

sweep::Axis rebased(sweep::Axis axis, const fs::path& typed_in) {
  for (std::string& value : axis.values) value = rebased(axis.key, value, typed_in);
  return axis;
}

/// An axis takes the place of the study's own for that key. The GPU's comes first.
void put_axis(sweep::Study& study, const sweep::Axis& axis) {
  for (sweep::Axis& present : study.axes) {
    if (present.key != axis.key) continue;
    present = axis;
    return;
  }
  study.axes.insert(axis.key == sweep::kGpuKey ? study.axes.begin() : study.axes.end(), axis);
}

/// Returns their keys.
std::set<std::string> add_axes(sweep::Study& study, const SweepOptions& options,
                               const fs::path& typed_in) {
  std::set<std::string> keys;
  if (!options.gpus.empty()) {
    sweep::Axis axis{sweep::kGpuKey};
    std::error_code ignored;
    for (const std::string& gpu : options.gpus)
      fs::exists(typed_in / gpu, ignored) ? axis.add(gpu) : axis.add_list(gpu);
    axis = rebased(axis, typed_in);
    keys.insert(axis.key);
    study.gpu = axis.values[0];
    if (axis.values.size() > 1 || study.names_programs) put_axis(study, axis);
  }
  for (const std::string& text : options.axes) {
    const sweep::Axis axis = rebased(sweep::parse_axis(text), typed_in);
    if (!keys.insert(axis.key).second)
      throw InputError(fmt::format("the values of {} are given twice", axis.key));
    put_axis(study, axis);
  }
  return keys;
}

/// Captured launches bring their chip, if they agree on one.
void take_chip_of_captures(sweep::Study& study) {
  std::set<std::string> chips;
  for (const sweep::Workload& program : study.programs) {
    if (program.kind() != TargetKind::kCapture) return;
    chips.insert(captured_text(chip_of_capture(program.targets[0])));
  }
  if (chips.size() > 1)
    throw InputError("the captured launches are of different chips; name a gpu");
  study.gpu = study.programs[0].targets[0];
}

/// One from the command line takes the place of the study's, whole.
void put_baseline(sweep::Study& study, const SweepOptions& options, const fs::path& typed_in) {
  if (!options.baseline.empty()) study.baseline.clear();
  for (const std::string& text : options.baseline) {
    sweep::BaselineValue& given = study.baseline.emplace_back(sweep::parse_baseline(text));
    given.value = rebased(given.key, given.value, typed_in);
  }
}

std::set<std::string> keys_set_by(const GpuOptions& gpu) {
  std::set<std::string> keys;
  for (const std::string& setting : gpu.settings)
    keys.insert(sweep::parameter_named(sweep::key_of(setting)).key);
  for (const std::string& count : gpu.registers) {
    const bool by_kernel = count.find('=') != std::string::npos;
    keys.insert(by_kernel ? "compiler.kernel_registers" : "compiler.registers");
  }
  return keys;
}

void check_keys(const sweep::Study& study, const GpuOptions& gpu) {
  std::set<std::string> fixed = keys_set_by(gpu);
  for (const std::string& setting : study.settings) fixed.insert(sweep::key_of(setting));
  load_without_parts(study.gpu);
  for (const sweep::Axis& axis : study.axes) {
    if (fixed.contains(axis.key))
      throw InputError(fmt::format("{} is both set and varied", axis.key));
    if (axis.key != sweep::kGpuKey) continue;
    for (const std::string& name : axis.values) load_without_parts(name);
  }
}

void check_point_outputs(const RunOptions& run) {
  if (run.statistics_file) {
    throw InputError(fmt::format("a sweep takes no --stats: each point's folder gets a {}",
                                 sweep::PointFolder::kStatistics));
  }
  std::set<std::string> names;
  std::vector<std::string> outputs = run.trace.files();
  if (run.rtl.vectors) outputs.push_back(*run.rtl.vectors);
  for (const std::string& name : outputs) {
    if (!names.insert(name).second)
      throw InputError(fmt::format("{} is named for two outputs", name));
    if (name.empty() || name.find('/') != std::string::npos ||
        sweep::PointFolder::is_reserved(name)) {
      throw InputError(
          fmt::format("'{}' will not do: a sweep writes it in each point's folder, under a plain "
                      "name of its own",
                      name));
    }
  }
}

}  // namespace

sweep::Study SweepOptions::study(const RunOptions& run) const {
  if (executor != "slurm" && (!slurm.sbatch_options.empty() || slurm.max_tasks != 0))
    throw InputError("--sbatch and --array-size need --executor slurm");
  if (run.targets.empty() && run.program_arguments.empty())
    throw InputError("a sweep needs a TARGET, a study, or a command after --");
  check_point_outputs(run);
  const fs::path typed_in = fs::current_path();
  sweep::Study study = !run.targets.empty() && is_study(run.targets[0])
                           ? study_of_file(run, *this)
                           : study_of_program(run, *this);
  std::set<std::string> typed_keys = add_axes(study, *this, typed_in);
  if (gpus.empty() && study.axis(sweep::kGpuKey) == nullptr) take_chip_of_captures(study);
  study.relax = study.relax || run.gpu.relax;
  for (const std::string& setting : run.gpu.settings)
    study.settings.push_back(rebased(setting, typed_in));
  study.timeout_seconds = timeout_seconds.value_or(study.timeout_seconds);
  for (const std::string& option : run_options) {
    std::erase_if(study.run_options, [&option](const std::string& present) {
      return sweep::key_of(present) == sweep::key_of(option);
    });
    study.run_options.push_back(rebased(option, typed_in));
  }
  check_keys(study, run.gpu);
  typed_keys.merge(keys_set_by(run.gpu));
  sweep::resolve_configurations(study, typed_keys);
  sweep::resolve_part_keys(study);
  put_baseline(study, *this, typed_in);
  sweep::resolve_baseline(study, typed_keys);
  for (const sweep::Workload& program : study.programs) {
    try {
      check_workload(program);
    } catch (const InputError& error) {
      throw InputError(program.origin + (program.origin.empty() ? "" : ": ") + error.what());
    }
  }
  return study;
}

}  // namespace warpsim::cli
