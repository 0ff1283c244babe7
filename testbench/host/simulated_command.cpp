#include "host/simulated_command.h"

#include <unistd.h>

#include "host/joining/process_joiner.h"
#include "host/joining/record_receiver.h"
#include "host/processes/supervisor.h"
#include "support/output_files.h"

namespace warpsim {

ExitStatus run_simulated(const Command& command, RunSettings settings, const RunFolder& folder,
                         RecordSink* traces) {
  settings.root = {getpid(), moment_now()};
  folder.write_settings(settings);
  const FileLock running(folder.lock_file());
  running.take();
  ProcessJoiner joiner(folder, settings, traces);
  std::optional<RecordReceiver> receiver;
  if (traces != nullptr) receiver.emplace(folder.path(), joiner);
  const ExitStatus status = Supervisor(folder, settings.root, settings.quiet).run(command);
  receiver.reset();
  joiner.finish();
  return status;
}

}  // namespace warpsim
