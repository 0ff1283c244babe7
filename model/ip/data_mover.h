#pragma once

#include <deque>

#include "hardware/engine/clock.h"
#include "hardware/protocol/memory_request.h"
#include "hardware/protocol/sockets.h"
#include "ip/line_traffic.h"
#include "support/pool.h"

namespace warpsim {

/// The bridge from the chip's inner protocol to a platform's bus. It sits between the interconnect
/// and the memory partitions, and has the data of each request moved.
/// The request goes on to L2 and DRAM for its time alone, and its response is then held back for as
/// long as the platform took.
class DataMover final : public sc_core::sc_module {
 public:
  /// A pair for each of the chip's taps. The first `partitions` lead to L2.
  sc_core::sc_vector<TargetSocket<MemoryRequest>> above;
  sc_core::sc_vector<InitiatorSocket<MemoryRequest>> below;

  DataMover(const sc_core::sc_module_name& name, size_t taps, size_t partitions, Clock clock,
            LineTraffic& traffic);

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
    /// As it came.
    MemoryRequest request{};
  };

  void admit(MemoryRequest& request, size_t partition);
  void respond_if_ready(Access& access);

  Clock clock_;
  size_t partitions_;
  LineTraffic& traffic_;
  std::deque<Tap> taps_;
  Pool<Access> accesses_;
};

}  // namespace warpsim
