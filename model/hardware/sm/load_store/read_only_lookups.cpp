#include "hardware/sm/load_store/read_only_lookups.h"

#include <algorithm>
#include <cstring>

namespace warpsim {
namespace {

/// A texture unit works on four neighbouring threads at a time.
constexpr uint32_t kQuadLanes = 4;

/// Calls `visit` with the lowest lane of each set of lanes that agree on `key(lane)`.
template <class Key, class Visit>
void for_each_distinct(LaneMask lanes, Key key, Visit visit) {
  while (lanes != 0) {
    const uint32_t first = lowest(lanes);
    for (const uint32_t lane : Bits(lanes)) {
      if (key(lane) == key(first)) lanes &= ~lane_bit(lane);
    }
    visit(first);
  }
}

}  // namespace

ReadOnlyLookups::ReadOnlyLookups(InitiatorSocket<LineLookup>& constants,
                                 InitiatorSocket<LineLookup>& textures, AccessTable& accesses,
                                 const GpuConfig& config, uint32_t sm, Counters& counters)
    : constants_(constants),
      textures_(textures),
      accesses_(accesses),
      config_(config.lsu),
      texture_line_bytes_(config.texture_l1.line_bytes),
      texture_socket_(sm % config.cluster.sms) {
  constants.bind(static_cast<Initiator<LineLookup>&>(*this));
  textures.bind(static_cast<Initiator<LineLookup>&>(*this));
  counters.add("lsu.texture_accesses", texture_accesses_, "warp instructions",
               "That read a texture");
}

/// Constant memory and parameters give one address a pass, to as many lanes as coalesce together.
void ReadOnlyLookups::read_constants(const Launch& launch, PendingAccess& access,
                                     ResolvedAccess& resolved, Cycle start) {
  if (resolved.constant != 0) make_physical(*launch.memory, resolved);
  const auto address_of = [&](uint32_t lane) {
    return resolved.constant != 0 ? resolved.addresses[lane] : resolved.offsets[lane];
  };
  const uint32_t group = config_.coalescing >= CoalescingRule::kLines ? kWarpSize : kWarpSize / 2;
  const uint32_t pass_cycles = divide_up(group, config_.lanes);
  Execution& execution = *access.execution;
  Cycle pass = start;
  uint32_t latency = config_.constant_latency_cycles;
  for (uint32_t first = 0; first < kWarpSize; first += group) {
    const LaneMask lanes = (resolved.constant | resolved.parameter) & first_lanes(group) << first;
    for_each_distinct(lanes, address_of, [&](uint32_t lane) {
      execution.result_cycle = std::max(execution.result_cycle, pass + latency);
      if (resolved.constant != 0) look_up(constants_, {{address_of(lane), pass}, &access, latency});
      latency += config_.constant_replay_cycles;
      pass += pass_cycles;
    });
  }
  execution.free_cycle =
      access.instruction->access.uniform ? start : std::max(execution.free_cycle, pass);
}

bool ReadOnlyLookups::read_texels(Accessor& accessor, PendingAccess& access, Cycle start) {
  Execution& execution = *access.execution;
  TextureRead& read = texture_reads_.take();
  if (!read.plan(accessor, *access.instruction, execution.operands, execution.lanes)) {
    texture_reads_.give_back(read);
    return false;
  }
  access.texture = &read;
  for (uint32_t first = 0; first < kWarpSize; first += kQuadLanes) {
    const LaneMask quad = first_lanes(kQuadLanes) << first;
    lines_.clear();
    read.for_each_texel(quad, [&](const Texel& texel, const Region& region, uint32_t /*bytes*/) {
      const uint64_t address = texel.address + region.physical_offset;
      if (std::ranges::find(lines_, texture_line_of(address)) != lines_.end()) return;
      lines_.push_back(texture_line_of(address));
      look_up(textures_,
              {{address / kWordBytes * kWordBytes, start, texture_socket_}, &access, 0, quad});
    });
  }
  if (read.reads_texels()) ++texture_accesses_;
  if (access.unanswered == 0) give_texels(access);
  execution.wait = Stall::kMemory;
  return true;
}

void ReadOnlyLookups::give_texels(PendingAccess& access) {
  access.texture->give_results(access.execution->operands);
  texture_reads_.give_back(*std::exchange(access.texture, nullptr));
}

void ReadOnlyLookups::look_up(InitiatorSocket<LineLookup>& cache, const Lookup& wanted) {
  Lookup& lookup = lookups_.take() = wanted;
  PendingAccess& access = *lookup.access;
  lookup.id = access.execution->id;
  lookup.own_port = access.instruction->access.uniform;
  if (begin_request<LineLookup>(cache, lookup) == tlm::TLM_COMPLETED) {
    take_line(lookup);
  } else {
    ++access.unanswered;
    ++missed_lookups_;
  }
}

void ReadOnlyLookups::take_line(Lookup& lookup) {
  Cycle& result = lookup.access->execution->result_cycle;
  result = std::max(result, lookup.cycle + lookup.latency_cycles);
  if (TextureRead* read = lookup.access->texture) {
    const uint64_t line = texture_line_of(lookup.address);
    read->for_each_texel(lookup.lanes, [&](Texel& texel, const Region& region, uint32_t bytes) {
      const uint64_t offset = texel.address + region.physical_offset - line;
      if (offset < texture_line_bytes_)
        std::memcpy(texel.bytes.data(), lookup.data + offset, bytes);
    });
  }
  lookups_.give_back(lookup);
}

tlm::tlm_sync_enum ReadOnlyLookups::nb_transport_bw(LineLookup& line, tlm::tlm_phase& /*phase*/,
                                                    sc_core::sc_time& /*delay*/) {
  auto& lookup = static_cast<Lookup&>(line);
  PendingAccess& access = *lookup.access;
  if (--missed_lookups_ == 0) on_idle(line.cycle);
  take_line(lookup);
  if (--access.unanswered == 0) {
    if (access.texture != nullptr) give_texels(access);
    accesses_.finish(access, 0);
  }
  return tlm::TLM_COMPLETED;
}

}  // namespace warpsim
