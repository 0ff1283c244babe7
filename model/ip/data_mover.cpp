#include "ip/data_mover.h"

#include <algorithm>
#include <utility>

#include "isa/floating_point_environment.h"

namespace warpsim {

DataMover::DataMover(const sc_core::sc_module_name& name, size_t partitions, Clock clock,
                     BusMaster& bus)
    : sc_module(name),
      above("above", partitions),
      below("below", partitions),
      clock_(clock),
      bus_(bus) {
  for (size_t i = 0; i < partitions; ++i) {
    Tap& tap = taps_.emplace_back(*this, i);
    above[i].bind(tap);
    below[i].bind(tap);
  }
}

tlm::tlm_sync_enum DataMover::Tap::nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  mover_.admit(request, partition_);
  return mover_.below[partition_]->nb_transport_fw(request, phase, delay);
}

tlm::tlm_sync_enum DataMover::Tap::nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_RESP)
    return mover_.above[partition_]->nb_transport_bw(request, phase, delay);
  auto& access = static_cast<Access&>(*request.note);
  access.answered = request.cycle;
  mover_.respond_if_ready(access);
  return tlm::TLM_COMPLETED;
}

void DataMover::admit(MemoryRequest& request, size_t partition) {
  Access& access = accesses_.take() = {};
  access.partition = partition;
  access.request = request;
  request.note = &access;
  if (request.timing_only) {
    access.moved = request.cycle;
    return;
  }
  request.timing_only = true;
  locks_.acquire(request.line, request.updates(), [this, &access] { move(access); });
}

void DataMover::move(Access& access) {
  const MemoryRequest& request = access.request;
  if (request.is_write()) {
    ByteMask enabled;
    for (uint32_t sector = 0; sector < kSectorsPerLine; ++sector)
      enabled |= ByteMask(enabled_bytes(request, sector)) << size_t{sector} * kSectorBytes;
    write_runs(access, *request.data, enabled);
  } else if (request.is_atomic()) {
    read(access, access.copy, [this, &access] { update(access); });
  } else {
    read(access, *request.data, [this, &access] { note_moved(access); });
  }
}

void DataMover::read(Access& access, LineData& data, BusMaster::Done done) {
  const MemoryRequest& request = access.request;
  bus_.read(request.address(), {&data.bytes[request.offset()], request.length()}, std::move(done));
}

void DataMover::update(Access& access) {
  MemoryRequest& request = access.request;
  const LineData before = access.copy;
  {
    const DefaultFloatingPoint environment;
    perform(request, access.copy.bytes.data());
  }
  // A compare-and-swap that spins must not write over the store that it waits for.
  if (access.copy.bytes == before.bytes) {
    note_moved(access);
    return;
  }
  ByteMask enabled;
  for (const uint32_t lane : Bits(request.mask))
    enabled |= ByteMask(first_lanes(request.atomic->word_bytes())) << request.atomic->offsets[lane];
  write_runs(access, access.copy, enabled);
}

/// A write for each run of enabled bytes, since many targets refuse byte enables or ignore them.
void DataMover::write_runs(Access& access, LineData& data, const ByteMask& enabled) {
  for (size_t first = 0; first < kLineBytes; ++first) {
    if (!enabled[first]) continue;
    size_t end = first;
    while (end < kLineBytes && enabled[end]) ++end;
    ++access.writes_under_way;
    bus_.write(access.request.line + first, {&data.bytes[first], end - first}, [this, &access] {
      if (--access.writes_under_way == 0) note_moved(access);
    });
    first = end;
  }
}

void DataMover::note_moved(Access& access) {
  access.moved = clock_.now();
  locks_.release(access.request.line);
  respond_if_ready(access);
}

void DataMover::respond_if_ready(Access& access) {
  if (access.moved == kNever || access.answered == kNever) return;
  MemoryRequest& response = access.request;
  response.cycle = access.answered + (access.moved - response.cycle);
  call_back(above[access.partition], response, tlm::BEGIN_RESP);
  accesses_.give_back(access);
}

}  // namespace warpsim
