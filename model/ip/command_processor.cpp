#include "ip/command_processor.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "driver/diagnostics.h"
#include "driver/kernels.h"
#include "ip/address_space.h"
#include "ip/descriptor_checks.h"
#include "ip/fault_report.h"
#include "isa/floating_point_environment.h"
#include "support/error.h"

namespace warpsim {
namespace {

/// A driver written in C may well count the terminator.
std::string text_of(const std::vector<uint8_t>& bytes) {
  return {bytes.begin(), std::find(bytes.begin(), bytes.end(), 0)};
}

}  // namespace

CommandProcessor::CommandProcessor(const sc_core::sc_module_name& name, const GpuConfig& config,
                                   BusMaster& bus, LaunchPort& chip, Recorder& recorder)
    : sc_module(name),
      config_(config),
      clock_(config.gpu.clock_mhz),
      bus_(bus),
      chip_(chip),
      recorder_(recorder) {
  SC_METHOD(start_if_due);
  sensitive << may_start_;
  dont_initialize();
}

void CommandProcessor::submit(uint32_t command, uint64_t descriptor_address,
                              const sc_core::sc_time& delay) {
  next_job_ = std::make_unique<Job>();
  next_job_->command = command;
  next_job_->descriptor_address = descriptor_address;
  next_job_->start_time = sc_core::sc_time_stamp() + delay;
  may_start_.notify(delay);
}

void CommandProcessor::abandon() {
  next_job_.reset();
  heap_ = {};
  if (!job_) return;
  job_->abandoned = true;
  bus_.halt();
}

void CommandProcessor::start_if_due() {
  if (job_ || !next_job_) return;
  if (next_job_->start_time > sc_core::sc_time_stamp()) {
    may_start_.notify(next_job_->start_time - sc_core::sc_time_stamp());
    return;
  }
  job_ = std::move(next_job_);
  bus_.resume();
  take(&CommandProcessor::fetch_descriptor);
}

void CommandProcessor::fetch(const char* what, const registers::Range& range,
                             std::vector<uint8_t>& data, Step next) {
  job_->activity = fmt::format("reading the {}", what);
  data.resize(range.bytes);
  bus_.read(range.address, data, [this, next] { take(next); });
}

void CommandProcessor::store(const char* what, uint64_t address, std::vector<uint8_t>& data,
                             Step next) {
  job_->activity = fmt::format("writing the {}", what);
  bus_.write(address, data, [this, next] { take(next); });
}

/// No step throws after it has started a transfer, so a command that ends has none under way.
void CommandProcessor::take(Step step) {
  const auto refuse = [this](registers::FaultKind kind, const std::string& message) {
    job_->results.fault = kind;
    job_->results.message = message;
    end();
  };
  if (bus_.halted()) {
    // The kernel's own fault matters more than the loss of what it printed.
    if (bus_.error() && job_->results.fault == registers::kNoFault)
      report_bus_error(*bus_.error(), job_->activity, job_->results);
    end();
    return;
  }
  const DefaultFloatingPoint environment;
  try {
    (this->*step)();
  } catch (const CommandRefused& refused) {
    refuse(refused.kind, refused.what());
  } catch (const UnsupportedError& error) {
    refuse(registers::kUnsupported, error.what());
  } catch (const std::bad_alloc&) {
    refuse(registers::kOverLimit, "the host has too little memory to load the PTX");
  } catch (const std::exception& error) {
    refuse(registers::kBadPtx, error.what());
  }
}

void CommandProcessor::end() {
  const std::unique_ptr<Job> job = std::move(job_);
  if (!job->abandoned) on_end(std::move(job->results));
  may_start_.notify(sc_core::SC_ZERO_TIME);
}

void CommandProcessor::fetch_descriptor() {
  if (job_->command != registers::kLaunch && job_->command != registers::kFindVariable) {
    throw CommandRefused(registers::kBadDescriptor,
                         fmt::format("the doorbell has no command {}", job_->command));
  }
  fetch("descriptor", {job_->descriptor_address, kShortDescriptorBytes}, job_->descriptor_bytes,
        &CommandProcessor::fetch_descriptors_end);
}

void CommandProcessor::fetch_descriptors_end() {
  registers::Descriptor& descriptor = job_->descriptor;
  std::ranges::copy(job_->descriptor_bytes, reinterpret_cast<uint8_t*>(&descriptor));
  const uint64_t bytes =
      descriptor.size == sizeof descriptor ? sizeof descriptor - kShortDescriptorBytes : 0;
  fetch("descriptor", {job_->descriptor_address + kShortDescriptorBytes, bytes},
        job_->descriptor_bytes, &CommandProcessor::fetch_ptx);
}

void CommandProcessor::fetch_ptx() {
  std::ranges::copy(job_->descriptor_bytes,
                    reinterpret_cast<uint8_t*>(&job_->descriptor) + kShortDescriptorBytes);
  check_descriptor(job_->descriptor, config_);
  fetch("PTX", job_->descriptor.ptx, job_->ptx, &CommandProcessor::fetch_name);
}

void CommandProcessor::fetch_name() {
  fetch("name", job_->descriptor.name, job_->name, &CommandProcessor::load_module);
}

void CommandProcessor::choose_module() {
  std::string text = text_of(job_->ptx);
  const uint64_t address = job_->descriptor.variables.address;
  auto found = std::ranges::find_if(
      modules_, [&](const LoadedModule& module) { return module.is(text, address); });
  if (found == modules_.end()) {
    if (!recorder_.records()) modules_.clear();
    found = modules_.emplace(modules_.end(), std::move(text), address, config_);
  }
  module_ = &*found;
}

void CommandProcessor::load_module() {
  const registers::Descriptor& descriptor = job_->descriptor;
  choose_module();
  // The barrier of a cooperative launch follows the variables.
  if ((descriptor.flags & registers::kCooperative) != 0) job_->workspace.resize(kLineBytes);
  const uint64_t needed = module_->initial_values().size() + job_->workspace.size();
  if (needed > descriptor.variables.bytes) {
    throw CommandRefused(registers::kBadDescriptor,
                         fmt::format("descriptor: variables.bytes is {}, but {} are needed",
                                     descriptor.variables.bytes, needed));
  }
  if (job_->command == registers::kLaunch) {
    fetch("parameters", descriptor.parameters, job_->parameters, &CommandProcessor::fetch_textures);
  } else {
    job_->results.variable = module_->find_variable(text_of(job_->name));
    initialise_variables();
  }
}

void CommandProcessor::fetch_textures() {
  fetch("textures", job_->descriptor.textures, job_->textures, &CommandProcessor::plan);
}

void CommandProcessor::plan() {
  const registers::Descriptor& descriptor = job_->descriptor;
  const Program& program = module_->kernel(text_of(job_->name), [this](Program& lowered) {
    if (recorder_.records()) symbols_.make_unique(lowered);
  });
  services_.textures = checked_textures(job_->textures);
  job_->shape = checked_shape(descriptor, program, config_);
  job_->launch =
      plan_launch(config_, program, job_->shape, std::move(job_->parameters),
                  descriptor.stack_bytes != 0 ? descriptor.stack_bytes : kDefaultStackBytes);
  if (descriptor.max_cycles != 0) job_->launch.max_cycles = descriptor.max_cycles;
  initialise_variables();
}

void CommandProcessor::initialise_variables() {
  const registers::Descriptor& descriptor = job_->descriptor;
  const bool keeps = (descriptor.flags & registers::kKeepVariables) != 0;
  if (!keeps) heap_ = {};
  const Step next = job_->command == registers::kLaunch ? &CommandProcessor::clear_workspace
                                                        : &CommandProcessor::end;
  keeps ? (this->*next)()
        : store("variables", descriptor.variables.address, module_->initial_values(), next);
}

void CommandProcessor::clear_workspace() {
  const uint64_t address = job_->descriptor.variables.address + module_->initial_values().size();
  if (!job_->workspace.empty()) job_->launch.grid_workspace = address;
  store("grid's barrier", address, job_->workspace, &CommandProcessor::fetch_constants);
}

void CommandProcessor::fetch_constants() {
  registers::Range bank = module_->constant_bank();
  // So that no access lies partly in the copy.
  bank.bytes = round_up(bank.bytes, LoadedModule::kAlignment);
  fetch("constants", bank, job_->constants, &CommandProcessor::launch);
}

void CommandProcessor::launch() {
  const registers::Range& heap = job_->descriptor.heap;
  if (heap.bytes != 0 && (heap.address != heap_.address || heap.bytes != heap_.bytes)) {
    heap_ = heap;
    services_.heap_address = heap.address;
    services_.heap = {heap.address, heap.bytes};
  }
  std::vector<uint8_t>& constants = job_->constants;
  job_->memory = platform_memory_map(
      {module_->constant_bank().address, constants.size(), constants.size(), constants.data()});
  job_->launch.memory = &job_->memory;
  job_->launch.services = &services_;
  job_->launch.prepare();
  job_->request = {&job_->launch, clock_.now(), config_.launch.overhead_cycles};
  chip_.start(job_->request, [this] { collect(); });
}

void CommandProcessor::collect() {
  KernelLaunch& request = job_->request;
  const Program& program = *job_->launch.program;
  CommandResults& results = job_->results;
  results.cycles = request.end_cycle - request.cycle;
  const std::string rtl_warning = recorder_.log(job_->shape, request);
  results.counters = std::move(request.counters);
  if (bus_.error()) {
    report_bus_error(*bus_.error(), "kernel " + short_kernel_name(program.name), results);
  } else if (request.outcome.fault) {
    report_kernel_fault(request.outcome, job_->launch, results);
  } else {
    results.message = rtl_warning + warn_of_newer_features(program, config_.gpu.name);
  }

  std::vector<uint8_t>& printed = job_->printed;
  for (const auto& entry : std::exchange(services_.printed, {}))
    printed.insert(printed.end(), entry.second.begin(), entry.second.end());
  results.printed_bytes = printed.size();
  printed.resize(std::min(results.printed_bytes, job_->descriptor.print.bytes));
  if (!job_->abandoned) bus_.resume();
  store("printed text", job_->descriptor.print.address, printed, &CommandProcessor::end);
}

}  // namespace warpsim
