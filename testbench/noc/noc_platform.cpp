// warpsim run --platform example_noc.so [--platform-argument NANOSECONDS] program
#include <warpsim/platform.h>

#include <sstream>
#include <stdexcept>

#include "banked_memory.h"
#include "mesh.h"

namespace example {
namespace {

sc_core::sc_time hop_time_of(const std::string& argument) {
  std::istringstream text(argument.empty() ? "1" : argument);
  double nanoseconds = 0;
  if (!(text >> nanoseconds) || !text.eof() || nanoseconds < 0 || nanoseconds > 1000)
    throw std::invalid_argument("its argument is the time of a hop, from 0 to 1000 nanoseconds");
  return {nanoseconds, sc_core::SC_NS};
}

class NocPlatform final : public sc_core::sc_module {
 public:
  NocPlatform(const sc_core::sc_module_name& name, const warpsim::PlatformSetup& setup)
      : sc_module(name), hop_time_(hop_time_of(setup.argument)) {
    setup.gpu.memory.bind(mesh_.from_initiator);
    for (int node = 0; node < Mesh::kNodes; ++node) mesh_.to_targets.bind(memory_.banks);
    memory_.storage.bind(setup.storage);
  }

 private:
  sc_core::sc_time hop_time_;
  Mesh mesh_{"mesh", hop_time_};
  BankedMemory memory_{"memory", hop_time_ * 4};
};

}  // namespace
}  // namespace example

WARPSIM_EXPORT_PLATFORM(example::NocPlatform)
