#pragma once

#include <bitset>
#include <deque>

#include "hardware/engine/clock.h"
#include "hardware/protocol/memory_request.h"
#include "hardware/protocol/sockets.h"
#include "ip/bus_master.h"
#include "ip/line_locks.h"
#include "support/pool.h"

namespace warpsim {

/// The bridge from the chip's inner protocol to a platform's bus. It sits between the interconnect
/// and the memory partitions, and moves the data of each request to or from the platform's memory.
/// The request goes on to L2 and DRAM for its time alone, and its response is then held back for as
/// long as the platform took.
class DataMover final : public sc_core::sc_module {
 public:
  /// A pair for each partition.
  sc_core::sc_vector<TargetSocket<MemoryRequest>> above;
  sc_core::sc_vector<InitiatorSocket<MemoryRequest>> below;

  DataMover(const sc_core::sc_module_name& name, size_t partitions, Clock clock, BusMaster& bus);

 private:
  /// Both directions of one partition's pair of sockets.
  class Tap final : public Target<MemoryRequest>, public Initiator<MemoryRequest> {
   public:
    Tap(DataMover& mover, size_t partition) : mover_(mover), partition_(partition) {}

   private:
    tlm::tlm_sync_enum nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;

    DataMover& mover_;
    size_t partition_;
  };

  /// It is the note of the request that goes on.
  struct Access : Trail {
    size_t partition = 0;
    /// When the data had moved, and when the partition's response is due.
    Cycle moved = kNever;
    Cycle answered = kNever;
    size_t writes_under_way = 0;
    /// As it came.
    MemoryRequest request{};
    /// An atomic's copy of memory.
    LineData copy{};
  };

  using ByteMask = std::bitset<kLineBytes>;

  void admit(MemoryRequest& request, size_t partition);
  void move(Access& access);
  void read(Access& access, LineData& data, BusMaster::Done done);
  void update(Access& access);
  void write_runs(Access& access, LineData& data, const ByteMask& enabled);
  void note_moved(Access& access);
  void respond_if_ready(Access& access);

  Clock clock_;
  BusMaster& bus_;
  std::deque<Tap> taps_;
  LineLocks locks_;
  Pool<Access> accesses_;
};

}  // namespace warpsim
