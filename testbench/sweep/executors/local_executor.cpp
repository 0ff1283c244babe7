#include <sys/wait.h>

#include <algorithm>
#include <map>

#include "support/workers.h"
#include "sweep/executors/executor.h"
#include "sweep/point/point_runner.h"
#include "system/process.h"

namespace warpsim::sweep {

void run_locally(const Batch& batch) {
  const size_t jobs = batch.jobs != 0 ? batch.jobs : std::max(usable_cores() / batch.threads, 1U);
  std::map<pid_t, size_t> running;
  for (size_t next = 0; next < batch.points.size() || !running.empty();) {
    if (next < batch.points.size() && running.size() < jobs) {
      // However the sweep dies, each runner outlives it just long enough to end its point.
      const pid_t runner = start_command(
          {.arguments = {own_executable(), kPointCommand, batch.sweep_folder, batch.points[next]},
           .output = Command::Output::kAloneToFile,
           .output_file = "/dev/null",
           .detached = true,
           .orphan_signal = SIGTERM});
      running[runner] = next++;
    } else if (const auto ended = running.extract(wait(nullptr))) {
      batch.collect(ended.mapped());
    }
  }
}

}  // namespace warpsim::sweep
