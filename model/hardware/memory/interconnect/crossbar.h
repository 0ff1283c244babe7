#pragma once

#include <deque>
#include <systemc>
#include <vector>

#include "execution/chip_contents.h"
#include "hardware/engine/pacer.h"
#include "hardware/memory/interconnect/atomic_meter.h"
#include "hardware/memory/interconnect/camping_meter.h"
#include "hardware/memory/interconnect/read_merger.h"
#include "hardware/memory/interconnect/routes.h"
#include "hardware/memory/interconnect/tlb.h"
#include "support/tournament.h"

namespace warpsim {

/// Decides when each request crosses to its exit. Each source has one queue, served in order, so a
/// busy exit holds up the requests behind it. An exit takes the oldest request first.
///
/// It cannot hear from a slice of L2 within a window, so it reckons from the slice's bandwidth when
/// its queue is full. Whatever else holds a slice up reaches the sources as late credits. For the
/// same reason it is here that reads of one line are merged.
///
/// The TLBs are here too. The sources of a TPC share the first, and all share the second. A miss
/// delays the response, and holds up nothing else.
class Crossbar final : public sc_core::sc_module, private Clocked {
 public:
  /// Enters itself in `routes`.
  Crossbar(const sc_core::sc_module_name& name, ClockDomain& domain, const GpuConfig& config,
           Routes& routes);

  void clear_tlbs();
  /// For a grid on an idle chip, whose figures must not depend on the last.
  void restart_meters() { camping_.restart(); }
  void warm_tlbs(uint32_t tpc, uint64_t address) {
    if (has_tlbs_) tlbs_by_entry_[tpc].warm(address, &shared_tlb_);
  }
  [[nodiscard]] std::vector<ChipContents::Page> translated_pages() const;
  void put_translation(const ChipContents::Page& page);

 private:
  struct Source {
    /// When its last request will have crossed.
    Cycle free_cycle = 0;
    Ring<Ticket> waiting;
  };

  struct Output {
    Pacer wire;
    Turns turns;
    Pacer l2_array;
    /// When the slice will take each of the last requests, as many as its queue holds.
    std::vector<Cycle> l2_starts;
    size_t oldest = 0;
  };

  /// A bid is when a source's first request is ready, and below that the source's number.
  static constexpr uint32_t kSourceBits = 16;

  void end_of_elaboration() override;
  Cycle tick(Cycle cycle) override;
  void take(const Ticket& ticket);
  void bid(uint32_t number);
  void cross(const Ticket& waited, Cycle ready);
  void foresee_merger() const;
  void translate(const Ticket& ticket);

  const Routes& routes_;
  Inbox<Ticket> tickets_{*this};
  std::vector<Source> sources_;
  /// Of the sources that have requests waiting.
  Tournament bids_;
  std::vector<Output> outputs_;
  /// By partition, if reads merge.
  std::vector<ReadMerger> mergers_;
  /// By partition.
  std::deque<AtomicMeter> atomics_;
  CampingMeter camping_;
  uint32_t merge_cycles_;
  bool has_tlbs_;
  std::vector<Tlb> tlbs_by_entry_;
  Tlb shared_tlb_;
  Link<Ticket> link_;
};

}  // namespace warpsim
