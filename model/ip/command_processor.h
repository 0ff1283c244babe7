#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>

#include "driver/kernel_symbols.h"
#include "hardware/engine/clock.h"
#include "ip/bus_master.h"
#include "ip/launch_port.h"
#include "ip/loaded_module.h"
#include "ip/recorder.h"
#include "ip/results.h"

namespace warpsim {

/// Carries out what the doorbell asks: it fetches the descriptor and all that it points at, loads
/// the PTX, and launches the grid. Each step starts a transfer and names the step that follows it.
class CommandProcessor final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(CommandProcessor);
  CommandProcessor(const sc_core::sc_module_name& name, const GpuConfig& config, BusMaster& bus,
                   LaunchPort& chip, Recorder& recorder);

  /// The command starts after `delay`, and after any that was abandoned has drained.
  void submit(uint32_t command, uint64_t descriptor_address, const sc_core::sc_time& delay);
  /// Forgets the command, and the heap. The chip must be interrupted too.
  void abandon();
  [[nodiscard]] bool draining() const { return job_ && job_->abandoned; }
  /// Called when a command ends that was not abandoned.
  std::function<void(CommandResults)> on_end;

 private:
  using Step = void (CommandProcessor::*)();

  struct Job {
    uint32_t command = 0;
    uint64_t descriptor_address = 0;
    sc_core::sc_time start_time;
    bool abandoned = false;
    /// For the message about a bus error.
    std::string activity;

    std::vector<uint8_t> descriptor_bytes;
    registers::Descriptor descriptor;
    std::vector<uint8_t> ptx;
    std::vector<uint8_t> name;
    std::vector<uint8_t> parameters;
    std::vector<uint8_t> textures;
    std::vector<uint8_t> workspace;
    std::vector<uint8_t> constants;
    std::vector<uint8_t> printed;
    MemoryMap memory;
    LaunchShape shape;
    Launch launch;
    KernelLaunch request;
    CommandResults results;
  };

  void start_if_due();
  void fetch(const char* what, const registers::Range& range, std::vector<uint8_t>& data,
             Step next);
  void store(const char* what, uint64_t address, std::vector<uint8_t>& data, Step next);
  void take(Step step);
  void end();

  void fetch_descriptor();
  void fetch_descriptors_end();
  void fetch_ptx();
  void fetch_name();
  void load_module();
  void choose_module();
  void fetch_textures();
  void plan();
  void initialise_variables();
  void clear_workspace();
  void fetch_constants();
  void launch();
  void collect();

  const GpuConfig& config_;
  Clock clock_;
  BusMaster& bus_;
  LaunchPort& chip_;
  Recorder& recorder_;
  sc_core::sc_event may_start_;
  std::unique_ptr<Job> next_job_;
  std::unique_ptr<Job> job_;
  /// The last one, since a driver launches from the same PTX again and again. While the GPU is
  /// recorded, all: the records tell kernels apart by their symbols and code.
  std::list<LoadedModule> modules_;
  LoadedModule* module_ = nullptr;
  KernelSymbols symbols_;
  DeviceServices services_;
  registers::Range heap_;
};

}  // namespace warpsim
