#include "cli/running/sweep_jobs.h"

#include <fmt/format.h>

#include "cli/options/sweep_options.h"
#include "cli/options/targets.h"
#include "config/part_slots.h"
#include "sweep/study/part_keys.h"
#include "system/digest.h"
#include "system/process.h"

namespace warpsim::cli {
namespace {

namespace fs = std::filesystem;

/// The command holds the model for a bare kernel, and the runtime holds it for a program.
sweep::FileDigests digests_of_warpsim() {
  std::vector<fs::path> files{own_executable()};
  for (const auto& entry : fs::directory_iterator(installed_path("lib/warpsim"))) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  sweep::FileDigests digests;
  for (const fs::path& file : files) digests[file] = file_digest(file);
  return digests;
}

bool names_output(const std::string& option) {
  return option == "--wave" || option == "--report" || option == "--trace" ||
         option == "--timeline" || option == "--rtl-vectors";
}

}  // namespace

uint32_t threads_of_point(const RunOptions& run) { return std::max(run.settings.threads, 1U); }

JobMaker::JobMaker(const sweep::Study& study, const RunOptions& run, const fs::path& programs)
    : study_(study), run_(run), lanes_(study, run, programs), warpsim_files_(digests_of_warpsim()) {
  for (const auto& file : warpsim_files_)
    warpsim_digest_ = digest_of({warpsim_digest_, file.second});
  for (const sweep::Workload& program : study.programs) {
    if (!run.settings.quiet && program.kind() == TargetKind::kSource)
      fmt::print(stderr, "warpsim: compiling {}\n", program.name);
    programs_.emplace_back(program, programs);
  }
}

sweep::PointJob JobMaker::job_of(const sweep::Point& point,
                                 const sweep::PointFolder& folder) const {
  const GpuOptions gpu{gpu_of(study_, point), settings_that_apply(study_, point), study_.relax,
                       run_.gpu.registers};
  const sweep::SweepProgram& program = programs_[point.program];
  const GpuConfig config = gpu.load();
  sweep::PointJob job;
  job.config = to_toml(config);
  job.program_files = warpsim_files_;
  std::string parts_digest;
  for (const std::string& library : part_libraries(config))
    parts_digest += job.program_files[library] = file_digest(library);
  job.working_folder = fs::current_path();
  job.fingerprint = digest_of({warpsim_digest_, parts_digest, program.digest(), job.config,
                               digest_of(study_.run_options), job.working_folder});
  job.outputs = run_.trace.files();
  job.outputs.insert(job.outputs.end(),
                     {sweep::PointFolder::kWritten, sweep::PointFolder::kWrittenElsewhere});
  job.timeout_seconds = study_.timeout_seconds;
  job.command = {own_executable(), program.subcommand(),
                 "--gpu",          folder / sweep::PointFolder::kConfig,
                 "--stats",        folder / sweep::PointFolder::kStatistics};
  // They change no result, so they are no part of the fingerprint.
  job.command.push_back("--threads=" + std::to_string(threads_of_point(run_)));
  const SweepLanes::Library* lane = lanes_.library_of(point);
  if (lane != nullptr) {
    job.program_files[lane->file] = lane->digest;
    job.fingerprint = digest_of({job.fingerprint, lane->digest, lane->file.stem()});
    job.command.insert(job.command.end(), {"--rtl", kRtlLaneOption, lane->file});
  }
  for (const std::string& option : study_.run_options) {
    const std::string name = sweep::key_of(option);
    if (lane != nullptr && (name == "--rtl" || name == kRtlLaneOption)) continue;
    job.command.push_back(names_output(name)
                              ? name + "=" + (folder / option.substr(name.size() + 1)).string()
                              : option);
  }
  program.add_to(job, folder);
  return job;
}

}  // namespace warpsim::cli
