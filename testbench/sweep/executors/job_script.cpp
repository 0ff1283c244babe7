#include "sweep/executors/job_script.h"

#include <fmt/format.h>

namespace warpsim::sweep {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = " '";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace

std::string job_array_script(const std::vector<std::string>& command,
                             const std::vector<std::string>& items, size_t tasks) {
  // sbatch looks for #SBATCH lines only before the first command, so no word can become one.
  std::string script = "#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n";
  for (size_t task = 0; task < tasks; ++task) {
    script += fmt::format("  {}) set --", task);
    // Neighbours tend to take equally long, so dealing them out evens the tasks.
    for (size_t item = task; item < items.size(); item += tasks) script += shell_word(items[item]);
    script += " ;;\n";
  }
  script += "  *) echo \"no such task: $SLURM_ARRAY_TASK_ID\" >&2; exit 2 ;;\nesac\nexec";
  for (const std::string& word : command) script += shell_word(word);
  return script + " \"$@\"\n";
}

}  // namespace warpsim::sweep
