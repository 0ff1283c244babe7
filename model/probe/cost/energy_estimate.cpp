#include "probe/cost/energy_estimate.h"

#include <cmath>
#include <string>

#include "isa/floating_point_environment.h"
#include "probe/cost/cache_arrays.h"
#include "probe/cost/storage_estimate.h"

namespace warpsim {
namespace {

constexpr double kFemtoPerNano = 1e6;
constexpr double kFemtoPerPico = 1e3;
constexpr double kBitsPerKib = 8192;
constexpr double kPinsPerByte = 8;
constexpr double kOperandBytes = kWarpSize * kWordBytes;
/// The size of array for which the energies of a byte are stated.
constexpr double kReferenceArrayBytes = 8192;

/// The wires of an array are as long as its side.
double size_factor(double array_bytes) { return std::sqrt(array_bytes / kReferenceArrayBytes); }

double static_microwatts(const GpuConfig& config) {
  const EnergyConfig& energy = config.energy;
  const SmConfig& sm = config.sm;
  const double lanes = sm.lanes + config.lsu.lanes +
                       sm.partitions() * (sm.integer_lanes + sm.sfu_lanes + sm.fp64_lanes);
  const double issue_ports = sm.schedulers * sm.issue_width;
  const double banks = config.registers.banks + config.shared.banks;
  const double of_sm =
      lanes * energy.lane_uw + issue_ports * energy.scheduler_uw + banks * energy.bank_uw;
  const double kib = static_cast<double>(estimate_storage_bits(config).total()) / kBitsPerKib;
  const double pins = kPinsPerByte * config.dram.bus_bytes * config.dram.channels;
  return config.gpu.sms * of_sm + kib * energy.storage_kib_uw + pins * energy.dram_pin_uw +
         energy.chip_uw;
}

/// The parts of one launch's energy, in femtojoules.
class EventEnergy {
 public:
  EventEnergy(const GpuConfig& config, const CounterValues& counters)
      : config_(config), energy_(config.energy), counters_(counters) {}

  [[nodiscard]] double issue() const {
    const double slots = divide_up(config_.sm.max_warps, config_.sm.schedulers);
    return count("issue.warp_instructions") * (energy_.issue_fj + slots * energy_.warp_slot_fj);
  }

  /// The counters know only the launch's mean share of active threads, so all units get that.
  [[nodiscard]] double lanes() const {
    const SmConfig& sm = config_.sm;
    const double if_all_active = count("sp.busy_cycles") * sm.lane_group_width * energy_.sp_fj +
                                 count("int.busy_cycles") * sm.integer_lanes * energy_.sp_fj +
                                 count("sfu.busy_cycles") * sm.sfu_lanes * energy_.sfu_fj +
                                 count("fp64.busy_cycles") * sm.fp64_lanes * energy_.fp64_fj +
                                 count("lsu.instructions") * kWarpSize * energy_.lsu_fj;
    return if_all_active * mean(count("issue.thread_instructions"), "issue.warp_instructions") /
               kWarpSize +
           count("tensor.multiplies") * energy_.tensor_fj;
  }

  [[nodiscard]] double registers() const {
    return (count("registers.reads") + count("registers.writes")) * kOperandBytes *
           energy_.register_byte_fj * size_factor(config_.registers.count * kWordBytes);
  }

  [[nodiscard]] double shared_memory() const {
    const double bytes = count("shared.accesses") * kOperandBytes +
                         count("shared.conflict_passes") * config_.shared.banks * kWordBytes +
                         count("shared.tile_bytes") + count("tma.read_bytes") +
                         count("tma.write_bytes");
    return bytes * energy_.sram_byte_fj * size_factor(config_.shared.bytes);
  }

  [[nodiscard]] double l1() const {
    const double bytes = count("lsu.read_bytes") + count("lsu.write_bytes");
    return cache(l1_arrays(config_), mean(bytes, "lsu.transactions"));
  }

  [[nodiscard]] double l2() const {
    return cache(l2_arrays(config_), mean(count("interconnect.bytes"), "interconnect.requests"));
  }

  [[nodiscard]] double read_only_caches() const {
    double sum = 0;
    for (const CacheArrays& arrays : read_only_arrays(config_)) sum += cache(arrays, kSectorBytes);
    return sum;
  }

  [[nodiscard]] double interconnect() const {
    return count("interconnect.bytes") * energy_.interconnect_byte_fj;
  }

  [[nodiscard]] double dram() const {
    return (count("dram.read_bytes") + count("dram.write_bytes")) * energy_.dram_byte_fj +
           count("dram.row_misses") * config_.dram.row_bytes * energy_.dram_row_byte_fj;
  }

 private:
  /// Throws for a counter that does not exist, which would otherwise pass for free.
  [[nodiscard]] double count(const std::string& name) const {
    return static_cast<double>(counters_.at(name));
  }

  [[nodiscard]] double mean(double sum, const std::string& events) const {
    return count(events) == 0 ? 0 : sum / count(events);
  }

  /// A miss moves its bytes twice: into the array, and out again.
  [[nodiscard]] double cache(const CacheArrays& arrays, double request_bytes) const {
    if (arrays.bytes_each == 0) return 0;
    const double misses = count(std::string(arrays.name) + ".misses");
    const double lookups = count(std::string(arrays.name) + ".hits") + misses;
    return lookups * arrays.ways * energy_.tag_fj + (lookups + misses) * request_bytes *
                                                        energy_.sram_byte_fj *
                                                        size_factor(arrays.bytes_each);
  }

  const GpuConfig& config_;
  const EnergyConfig& energy_;
  const CounterValues& counters_;
};

}  // namespace

Breakdown<double> estimate_energy_nj(const GpuConfig& config, const CounterValues& counters,
                                     Cycle cycles) {
  const DefaultFloatingPoint environment;
  const EventEnergy events(config, counters);
  const double microseconds = static_cast<double>(cycles) / config.gpu.clock_mhz;
  Breakdown<double> energy{{
      {"issue", events.issue()},
      {"lanes", events.lanes()},
      {"registers", events.registers()},
      {"shared_memory", events.shared_memory()},
      {"l1", events.l1()},
      {"l2", events.l2()},
      {"read_only_caches", events.read_only_caches()},
      {"interconnect", events.interconnect()},
      {"dram", events.dram()},
      {"static", static_microwatts(config) * microseconds * kFemtoPerPico},
  }};
  for (auto& part : energy.parts) part.amount = std::round(part.amount) / kFemtoPerNano;
  return energy;
}

}  // namespace warpsim
