#pragma once

#include <list>
#include <memory>
#include <vector>

#include "execution/accessor.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/cluster_message.h"
#include "hardware/protocol/request_port.h"
#include "hardware/sm/fetched_memory.h"
#include "hardware/sm/tma/bulk_line.h"
#include "hardware/sm/tma/copy_pace.h"
#include "support/pool.h"
#include "support/ring.h"

namespace warpsim {

/// The tensor memory accelerator. It takes bulk copies in order and works through each a line at a
/// time. A load is complete when all of its lines have landed, and any other copy when all have
/// left.
///
/// It fetches a tensor map from global memory at its first use, and keeps it until a fence of maps
/// or a new grid. A copy is not accepted until its map has come, and nor are those behind it.
class TmaEngine final : public sc_core::sc_module,
                        private Clocked,
                        private Target<Execution>,
                        private Initiator<MemoryRequest> {
 public:
  TargetSocket<Execution> copies{"copies"};
  InitiatorSocket<MemoryRequest> memory{"memory"};
  OneWaySocket<SharedAccess> shared{"shared"};
  OneWaySocket<ClusterMessage> cluster{"cluster"};

  /// `config` must outlive it.
  TmaEngine(const sc_core::sc_module_name& name, ClockDomain& domain, const TmaConfig& config,
            std::unique_ptr<CopyPace> pace);

  /// For when its SM has been idle.
  void open();
  /// For when its grids are stopped. It completes what it has, and moves no more data.
  void abort();
  void forget_maps() { maps_.reset(); }
  KernelLog& log() { return accessor_.log; }

  /// For a fault that is found after the first call.
  std::function<void(const Fault&, const Launch*, Cycle)> on_fault;

 private:
  struct Copy {
    Execution* execution = nullptr;
    std::vector<Row> sources;
    /// Those that it found in force.
    std::shared_ptr<FetchedMemory> maps;
    std::vector<BulkPiece> pieces{};
    /// Its scheduler has been told that the queue had room.
    bool admitted = false;
    /// As its pace has them. The first moves on whenever memory holds it up.
    Cycle first_cycle = kNever;
    Cycle cycles = 0;
    /// Of all its pieces, and of those that have been begun. See cost_of.
    uint64_t cost = 0;
    uint64_t spent = 0;
    size_t begun = 0;
    size_t unfinished = 0;
    Cycle began = 0;

    [[nodiscard]] Cycle next_cycle() const {
      return first_cycle == kNever ? kNever : first_cycle + spent * cycles / cost;
    }
  };
  using Place = std::list<Copy>::iterator;

  struct Line : BulkLine {
    /// Only of a load.
    std::optional<Place> copy;
  };

  tlm::tlm_sync_enum nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;

  [[nodiscard]] uint32_t rate_of(const Copy& copy) const;
  [[nodiscard]] uint32_t cost_of(const Copy& copy, const BulkPiece& piece) const;
  bool plan(Copy& copy);
  void enqueue(Place copy);
  void plan_waiting_copies(Cycle cycle);
  [[nodiscard]] Cycle next_map_cycle() const;
  void fetch_map_line(Cycle cycle);
  [[nodiscard]] Cycle next_piece_cycle() const;
  void begin_piece(Cycle cycle);
  bool move(Place copy, const BulkPiece& piece, Cycle cycle);
  void leave_queue(Cycle cycle);
  void take_answer(Line& line, Cycle cycle);
  void deliver(const Copy& copy, const BulkPiece& piece, Parcel parcel, Cycle cycle);
  void admit(Copy& copy, Cycle cycle);
  void finish_piece(Place copy, Cycle cycle);
  void complete(Copy& copy, Cycle cycle);

  const Probe& probe_;
  const TmaConfig& config_;
  std::unique_ptr<CopyPace> pace_;
  RequestPort memory_;
  Accessor accessor_;
  /// Null if there are none.
  std::shared_ptr<FetchedMemory> maps_;
  /// Of the first copy that is not planned: the reads yet to be sent, and where their data goes.
  Ring<MemoryRequest> map_reads_;
  std::shared_ptr<FetchedMemory> maps_in_flight_;
  Line map_line_;
  uint32_t map_lines_missing_ = 0;
  /// Those that are not yet planned, those with pieces yet to begin, and those that await answers.
  std::list<Copy> unplanned_;
  std::list<Copy> queue_;
  std::list<Copy> landing_;
  /// When it is done with the last piece that it began.
  Cycle free_cycle_ = 0;
  uint32_t outstanding_ = 0;
  TimedQueue<Line*> answers_;
  Pool<Line> lines_;
  bool aborted_ = false;
  struct {
    uint64_t instructions = 0;
    uint64_t busy_cycles = 0;
    uint64_t read_bytes = 0;
    uint64_t write_bytes = 0;
  } counts_;
};

}  // namespace warpsim
