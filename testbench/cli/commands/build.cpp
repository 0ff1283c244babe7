#include "cli/commands/build.h"

#include <elf.h>

#include "cli/options/overwrites.h"
#include "cli/options/run_files.h"
#include "support/output_files.h"

namespace warpsim::cli {

int build(const RunOptions& options, const std::string& output) {
  std::vector<std::string> inputs = files_named_by(options.compile.flags);
  inputs.insert(inputs.end(), options.targets.begin(), options.targets.end());
  const GpuConfig config = options.gpu.load();
  for (const std::string& input : inputs_of_gpu(options.gpu.gpu, config)) inputs.push_back(input);
  check_outputs({output}, inputs);
  CompileOptions for_chip = options.compile;
  for_chip.architecture = architecture_of(config);
  const UseWatch watch({output}, {ELFMAG});
  const TemporaryFolder scratch;
  const std::filesystem::path executable = scratch.path() / "program";
  compile(options.targets, for_chip, scratch.path(), executable);
  watch.check("the compiler");
  copy_whole(executable, output);
  return 0;
}

}  // namespace warpsim::cli
