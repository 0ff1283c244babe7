#include "report/diagnosis/memory_limits.h"

#include "report/diagnosis/waste.h"

namespace warpsim::diagnosis {
namespace {

Cause atomics_limit(const Evidence& evidence, double busy) {
  const std::string place = place_of_atomics(evidence);
  if (atomics_contend(evidence)) {
    return {"atomic_contention", "Atomic contention",
            fmt::format("atomics on the same addresses take turns for {} of the time{}",
                        as_percent(busy), place)};
  }
  return {"atomic_throughput", "Atomic throughput",
          fmt::format("atomics keep the memory system busy for {} of the time{}", as_percent(busy),
                      place)};
}

bool is_for_atomics(const Evidence& evidence, Resource resource, double busy) {
  const auto atomic_bytes = static_cast<double>(evidence.atomics.global_bytes);
  if (atomic_bytes == 0) return false;
  if (evidence.load(Resource::kAtomics) >= kMajority * busy) return true;
  const uint64_t others = evidence.stores.global_bytes +
                          (resource == Resource::kRequestLink ? 0 : evidence.loads.global_bytes);
  return resource != Resource::kDram && atomic_bytes > static_cast<double>(others);
}

Level level_of(Resource resource) {
  if (resource == Resource::kL1) return Level::kSm;
  return resource >= Resource::kDram ? Level::kDram : Level::kBelowL1;
}

double mean_cycles_of(const Evidence& evidence, Resource resource) {
  return evidence
      .raw_load(resource == Resource::kBusiestPartition ? Resource::kMeanPartition : resource)
      .mean_cycles;
}

Cause dram_limit(const Evidence& evidence, double busy) {
  const Load& bus = evidence.raw_load(Resource::kDramBus);
  const auto peak = static_cast<double>(evidence.config.dram.peak_bytes_per_microsecond());
  return {"dram_bandwidth", "DRAM bandwidth",
          fmt::format("DRAM is busy for {} of the time, and moves {} of its peak of {:.0f} GB/s",
                      as_percent(busy), as_percent(bus.mean_cycles / evidence.running_cycles),
                      peak / 1e3)};
}

Cause busy_part(const char* name, const char* title, const char* part, double busy) {
  return {name, title, fmt::format("{} busy for {} of the time", part, as_percent(busy))};
}

const char* part_of(Resource resource, const GpuConfig& config) {
  if (resource == Resource::kL1) return "L1 is";
  if (resource == Resource::kRequestLink) return "the links from the SMs to memory are";
  if (resource == Resource::kResponseLink) return "the links from memory to the SMs are";
  if (resource == Resource::kBusiestPartition) return "the busiest memory partition is";
  if (resource == Resource::kFarLink) return "the link between the parts of L2 is";
  return resource >= Resource::kDram || !config.l2.present() ? "DRAM is" : "L2 is";
}

/// For the way of global and local accesses.
Cause global_limit(const Evidence& evidence, Resource resource, double busy) {
  if (resource != Resource::kL1 && is_for_atomics(evidence, resource, busy))
    return atomics_limit(evidence, busy);
  if (dram_is_nearly_as_busy(evidence, busy)) {
    resource = Resource::kDram;
    busy = evidence.load(resource);
  }
  const char* part = part_of(resource, evidence.config);
  if (auto cause = wasted_bytes(evidence, level_of(resource))) {
    cause->evidence += fmt::format("; {} busy for {} of the time", part, as_percent(busy));
    return *cause;
  }
  if (resource == Resource::kL1) return busy_part("l1_throughput", "L1 throughput", part, busy);
  if (!serves_all_sms(resource))
    return busy_part("interconnect_bandwidth", "Interconnect bandwidth", part, busy);
  if (camps(evidence, resource)) {
    return {"partition_camping", "Partition camping",
            fmt::format("accesses crowd on a few memory partitions: the busiest works for {} of "
                        "the time, and the average one for {}",
                        as_percent(busy),
                        as_percent(mean_cycles_of(evidence, resource) / evidence.running_cycles))};
  }
  if (resource >= Resource::kDram || !evidence.config.l2.present())
    return dram_limit(evidence, busy);
  Cause cause = busy_part("l2_bandwidth", "L2 bandwidth", part, busy);
  if (const double dram = evidence.load(Resource::kDram); dram >= kWorthMention)
    cause.evidence += ", and DRAM for " + as_percent(dram);
  return cause;
}

/// These caches hold code as well.
Cause constant_limit(const Evidence& evidence, Resource resource, double busy) {
  if (resource != Resource::kConstantL1 &&
      evidence.stall(Stall::kFetch) > evidence.stall(Stall::kMemory))
    return busy_part("instruction_fetch", "Instruction fetch", "the caches of code are", busy);
  if (evidence.loads.constant_cycles != 0) return constant_serialisation(evidence, busy);
  return busy_part("constant_throughput", "Constant-cache throughput", "the constant cache is",
                   busy);
}

}  // namespace

Cause explain_memory_limit(const Evidence& evidence, Resource resource, double busy) {
  switch (resource) {
    case Resource::kConstantL1:
    case Resource::kConstantL2:
    case Resource::kConstantL3:
      return constant_limit(evidence, resource, busy);
    case Resource::kTextureL1:
    case Resource::kTextureLink:
    case Resource::kTextureL2:
      return busy_part("texture_throughput", "Texture throughput", "the texture units are", busy);
    default:
      return global_limit(evidence, resource, busy);
  }
}

bool dram_is_nearly_as_busy(const Evidence& evidence, double busy) {
  return evidence.load(Resource::kDram) >= (1 - kWorthMention) * busy;
}

bool camps(const Evidence& evidence, Resource resource) {
  return mean_cycles_of(evidence, resource) < kMajority * evidence.raw_load(resource).peak_cycles;
}

bool atomics_contend(const Evidence& evidence) {
  const AccessTally& atomics = evidence.atomics;
  return atomics.requested_bytes > atomics.global_bytes ||
         share_of(evidence.raw_load(Resource::kContendedAtomics).work,
                  evidence.raw_load(Resource::kAtomics).work) >= kMajority;
}

std::string place_of_atomics(const Evidence& evidence) {
  return evidence.worst_access([](const Instruction& instruction, const AccessTally& access) {
    return instruction.operation.opcode == Opcode::kAtomic ? access.requested_bytes : 0;
  });
}

}  // namespace warpsim::diagnosis
