#pragma once

#include <memory>
#include <string>
#include <systemc>
#include <tlm>
#include <vector>

#include "policy.h"

namespace warpsim {

struct GpuDesign;
class GpuParts;

/// A CUDA GPU for a TLM-2.0 platform. Bind all four ports, and drive it through the registers of
/// <warpsim/registers.h>. The manual is platform.md.
class [[gnu::visibility("default")]] Gpu final : public sc_core::sc_module {
 public:
  enum class Limits {
    kOfChip,
    /// A current GPU's launch limits and thread model, with the chip's timing.
    kRelaxed,
  };

  struct Options {
    /// A preset's name or a TOML file, and settings that are each "KEY=VALUE".
    std::string chip = "gtx280";
    std::vector<std::string> settings{};
    Limits limits = Limits::kOfChip;
    /// A scheduling policy of your own, in place of sm.scheduler.
    PolicyFactory policy{};

    // Each of the rest is the option of `warpsim run` that has its name. Empty means not given.
    std::string stats{};
    std::string wave{};
    std::string trace{};
    std::string timeline{};
    std::string report{};
    std::string wave_sm{};
    std::string wave_launch{};
    std::string wave_cycles{};
    std::string wave_signals{};
    bool trace_addresses = false;
    bool rtl = false;
    std::string rtl_sm{};
    std::string rtl_lane{};
    bool rtl_count_mismatches = false;
    bool rtl_all_nets = false;
    std::string rtl_vectors{};
  };

  /// The registers, from address 0.
  tlm::tlm_target_socket<32> control;
  /// Descriptors, PTX and all that kernels load and store.
  tlm::tlm_initiator_socket<32> memory;
  /// High while an enabled interrupt is pending.
  sc_core::sc_out<bool> interrupt;
  /// Active high.
  sc_core::sc_in<bool> reset;

  /// Throws std::runtime_error if the options are wrong. Nothing throws after construction.
  Gpu(const sc_core::sc_module_name& name, const Options& options);
  /// These two give the first of the options.
  explicit Gpu(const sc_core::sc_module_name& name, const std::string& chip = "gtx280",
               const std::vector<std::string>& settings = {}, Limits limits = Limits::kOfChip);
  Gpu(const sc_core::sc_module_name& name, const std::string& chip,
      const std::vector<std::string>& settings, Limits limits, PolicyFactory policy);
  ~Gpu() override;

  /// Adds the signals of a wave to a trace file of your own. Call it before the simulation starts.
  void trace(sc_core::sc_trace_file * file) const override;

 private:
  // `warpsim run` has a configuration already, and launches kernels without the registers.
  friend class TimedGpu;
  Gpu(const sc_core::sc_module_name& name, const GpuDesign& design);

  std::unique_ptr<GpuParts> parts_;
};

}  // namespace warpsim
