#include "experiments/lab.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "config/load.h"
#include "measure/rig.h"
#include "output/statistics.h"
#include "support/error.h"

namespace warpsim::experiments {
namespace {

/// Lowering drops whatever the body does not use.
constexpr const char* kPrologue = R"(
.entry experiment(.param .u64 buffer) {
  .reg .b32 %r<32>, %thread, %index;
  .reg .b64 %a<4>, %buffer, %own;
  .reg .pred %p;
  ld.param.u64 %buffer, [buffer];
  mov.u32 %thread, %tid.x;
  mov.u32 %r0, %ctaid.x;
  mov.u32 %r1, %ntid.x;
  mad.lo.u32 %index, %r0, %r1, %thread;
  mad.wide.u32 %own, %index, 4, %buffer;
)";

const Program& load_body(Rig& rig, const std::string& body) {
  return rig.load(kPrologue + body + "\nret;\n}\n");
}

LaunchShape launch_shape(const Shape& shape) {
  return {{shape.blocks}, {shape.threads}, shape.shared_bytes};
}

void check_measurable(const GpuConfig& config, const Program& program, const Shape& shape) {
  if (const std::optional<Refusal> refusal = check_launch(config, program, launch_shape(shape)))
    throw InputError("this GPU refuses a launch that the experiment needs: " + refusal->reason);
  // The loads and stores of spilled registers would be timed as if they were the kernel's work.
  if (program.local_bytes != 0) {
    throw InputError(
        fmt::format("the experiment needs more than {} registers a thread; raise "
                    "compiler.registers or registers.max_per_thread",
                    program.registers));
  }
}

}  // namespace

Lab Lab::with(GpuConfig config) const {
  Lab other = *this;
  other.config_ = std::move(config);
  return other;
}

Lab Lab::one_sm() const {
  GpuConfig config = config_;
  config.gpu.sms = 1;
  return with(std::move(config));
}

bool Lab::is_card(const std::string& preset) const {
  return config_.gpu.name == load_config(preset).gpu.name;
}

uint32_t Lab::room_for(const std::string& kernel, const Shape& shape) const {
  Rig rig(config_);
  const Program& program = load_body(rig, kernel);
  if (check_launch(config_, program, launch_shape(shape))) return 0;
  return occupancy_of(config_, program, launch_shape(shape)).blocks_per_sm;
}

uint32_t Lab::registers_of(const std::string& kernel) const {
  Rig rig(config_);
  return load_body(rig, kernel).registers;
}

Run Lab::launch(const std::string& kernel, const Shape& shape,
                const std::vector<uint32_t>& words) const {
  Rig rig(config_);
  const Program& program = load_body(rig, kernel);
  check_measurable(config_, program, shape);
  const Buffer buffer = rig.allocate(words.size());
  const auto run_once = [&] {
    std::copy(words.begin(), words.end(), buffer.words.begin());
    return rig.run(program, launch_shape(shape), {buffer.address});
  };
  run_once();
  LaunchResult result = run_once();
  return {static_cast<double>(result.cycles - result.overhead_cycles),
          std::move(result.counters),
          {buffer.words.begin(), buffer.words.end()}};
}

nlohmann::ordered_json Lab::watch(const std::string& kernel, const Shape& shape,
                                  const std::vector<uint32_t>& words, Observer* observer) const {
  Rig rig(config_);
  const Program& program = load_body(rig, kernel);
  check_measurable(config_, program, shape);
  const Buffer buffer = rig.allocate(words.size());
  std::copy(words.begin(), words.end(), buffer.words.begin());
  const LaunchResult result = rig.run(program, launch_shape(shape), {buffer.address}, observer);
  return launch_statistics(config_, program, launch_shape(shape), result);
}

}  // namespace warpsim::experiments
