#include "hardware/sm/tma/tma_engine.h"

#include <algorithm>

#include "execution/operands.h"

namespace warpsim {

TmaEngine::TmaEngine(const sc_core::sc_module_name& name, ClockDomain& domain,
                     const TmaConfig& config, std::unique_ptr<CopyPace> pace)
    : sc_module(name),
      Clocked(domain),
      probe_(domain.probe),
      config_(config),
      pace_(std::move(pace)),
      memory_(memory, *this) {
  copies.bind(static_cast<Target<Execution>&>(*this));
  Counters& counters = domain.probe.counters;
  counters.add("tma.instructions", counts_.instructions, "warp instructions",
               "Bulk copies, with or without a tensor map");
  counters.add("tma.busy_cycles", counts_.busy_cycles, "cycles",
               "From a copy's first line to its last; summed over SMs");
  counters.add("tma.read_bytes", counts_.read_bytes, "bytes", "Size of its reads of global memory");
  counters.add("tma.write_bytes", counts_.write_bytes, "bytes",
               "Size of its writes and reductions there");
}

void TmaEngine::open() {
  accessor_.forget_regions();
  aborted_ = false;
}

void TmaEngine::abort() {
  aborted_ = true;
  pace_->abort();
  landing_.splice(landing_.end(), queue_);
  landing_.splice(landing_.end(), unplanned_);
  map_lines_missing_ -= low_word(map_reads_.size());
  map_reads_.clear();
  for (Copy& copy : std::exchange(landing_, {})) complete(copy, domain().now() + 1);
}

uint32_t TmaEngine::rate_of(const Copy& copy) const {
  return copy.execution->instruction->bulk.way == BulkShape::Way::kIn
             ? config_.load_bytes_per_cycle
             : config_.store_bytes_per_cycle;
}

/// In bytes at the copy's rate. No piece takes less than a cycle.
uint32_t TmaEngine::cost_of(const Copy& copy, const BulkPiece& piece) const {
  return std::max<uint32_t>(piece.shared.bytes, rate_of(copy));
}

tlm::tlm_sync_enum TmaEngine::nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                              sc_core::sc_time& /*delay*/) {
  const Instruction& instruction = *execution.instruction;
  if (instruction.operation.opcode == Opcode::kFence) {
    forget_maps();
    return tlm::TLM_COMPLETED;
  }
  if (!maps_) maps_ = std::make_shared<FetchedMemory>();
  const auto copy = unplanned_.insert(
      unplanned_.end(), {&execution, copy_sources(instruction, execution.operands), maps_});
  if (copy != unplanned_.begin()) return tlm::TLM_ACCEPTED;
  const bool planned = plan(*copy);
  if (map_lines_missing_ != 0) return tlm::TLM_ACCEPTED;
  if (!planned) execution.fault = std::make_shared<Fault>(accessor_.fault);
  if (!planned || copy->pieces.empty()) {
    unplanned_.erase(copy);
    return tlm::TLM_COMPLETED;
  }
  copy->admitted = queue_.size() < config_.queue_entries;
  enqueue(copy);
  phase = tlm::END_REQ;
  return copy->admitted ? tlm::TLM_UPDATED : tlm::TLM_ACCEPTED;
}

/// False if it raised a fault, or has asked for a map.
bool TmaEngine::plan(Copy& copy) {
  Execution& execution = *copy.execution;
  accessor_.warp = execution.warp;
  accessor_.cycle = execution.cycle = std::max(execution.cycle, domain().now());
  bind_sources(copy.sources, execution.operands);
  const auto read_map = [&copy, this](uint64_t address, uint32_t bytes) {
    return copy.maps->read(*accessor_.launch().memory, address, bytes);
  };
  copy.pieces.clear();
  if (plan_bulk_copy(accessor_, *execution.instruction, execution.operands, execution.lanes,
                     read_map, copy.pieces))
    return true;
  maps_in_flight_ = copy.maps;
  for (MemoryRequest read : copy.maps->take_requests()) {
    read.cycle = execution.cycle;
    read.id = execution.id;
    read.note = &map_line_;
    map_reads_.push(read);
    ++map_lines_missing_;
  }
  wake_at(execution.cycle);
  return false;
}

void TmaEngine::plan_waiting_copies(Cycle cycle) {
  while (!unplanned_.empty()) {
    const auto copy = unplanned_.begin();
    Execution& execution = *copy->execution;
    if (!plan(*copy)) {
      // A copy that has faulted stays, with those behind it, until its grid is stopped.
      if (map_lines_missing_ == 0) on_fault(accessor_.fault, execution.warp.launch, cycle);
      return;
    }
    if (copy->pieces.empty()) {
      complete(*copy, cycle + 1);
      unplanned_.erase(copy);
      continue;
    }
    if (queue_.size() < config_.queue_entries) admit(*copy, cycle + 1);
    enqueue(copy);
  }
}

void TmaEngine::enqueue(Place copy) {
  ++counts_.instructions;
  queue_.splice(queue_.end(), unplanned_, copy);
  copy->unfinished = copy->pieces.size();
  for (const BulkPiece& piece : copy->pieces) copy->cost += cost_of(*copy, piece);
  pace_->ask(*copy->execution, divide_up<uint64_t>(copy->cost, rate_of(*copy)),
             [this, copy](Cycle first_cycle, Cycle cycles) {
               if (aborted_) return;
               copy->first_cycle = std::max(first_cycle, domain().now());
               copy->cycles = cycles;
               wake_at(copy->first_cycle);
             });
}

tlm::tlm_sync_enum TmaEngine::nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                              sc_core::sc_time& /*delay*/) {
  wake_at(request.cycle);
  if (phase == tlm::END_REQ) {
    memory_.release(request);
    return tlm::TLM_ACCEPTED;
  }
  answers_.push(request.cycle, static_cast<Line*>(request.note));
  return tlm::TLM_COMPLETED;
}

Cycle TmaEngine::tick(Cycle cycle) {
  while (answers_.next_cycle() <= cycle) take_answer(*answers_.pop(), cycle);
  while (next_map_cycle() <= cycle) fetch_map_line(cycle);
  while (next_piece_cycle() <= cycle) begin_piece(cycle);
  return std::min({answers_.next_cycle(), next_map_cycle(), next_piece_cycle()});
}

Cycle TmaEngine::next_map_cycle() const {
  return map_reads_.empty() ? kNever : std::max(map_reads_.front().cycle, memory_.free_cycle());
}

void TmaEngine::fetch_map_line(Cycle cycle) {
  counts_.read_bytes += map_reads_.front().bytes();
  memory_.send(map_reads_.pop(), cycle);
}

Cycle TmaEngine::next_piece_cycle() const {
  if (queue_.empty() || outstanding_ >= config_.max_outstanding) return kNever;
  return std::max({queue_.front().next_cycle(), free_cycle_, memory_.free_cycle()});
}

void TmaEngine::begin_piece(Cycle cycle) {
  const auto copy = queue_.begin();
  if (copy->begun == 0) copy->began = cycle;
  const BulkPiece& piece = copy->pieces[copy->begun++];
  copy->first_cycle += cycle - copy->next_cycle();
  copy->spent += cost_of(*copy, piece);
  free_cycle_ = copy->next_cycle();
  const bool finished = move(copy, piece, cycle);
  probe_.tell_detail(copy->execution->warp.sm, [&] {
    return event::PieceCopied{copy->execution->work(), piece.shared.offset, piece.shared.bytes,
                              cycle, std::max(free_cycle_, cycle + 1)};
  });
  if (copy->begun == copy->pieces.size()) leave_queue(cycle);
  if (finished) finish_piece(copy, std::max(free_cycle_, cycle + 1));
}

/// False if the copy must wait for an answer.
bool TmaEngine::move(Place copy, const BulkPiece& piece, Cycle cycle) {
  using Way = BulkShape::Way;
  const Execution& execution = *copy->execution;
  const Way way = execution.instruction->bulk.way;
  if (way == Way::kIn && piece.inside_bytes == 0) {
    deliver(*copy, piece, piece.parcel_of(nullptr), cycle);
    return true;
  }
  Parcel parcel{piece.shared};
  if (way != Way::kIn) {
    if (way == Way::kAcross) parcel.offset = low_word(piece.address);
    SharedAccess read{.warp_slot = execution.warp.slot,
                      .cycle = cycle,
                      .kind = SharedAccess::Kind::kCollect,
                      .parcel = &parcel};
    shared.send(read);
    parcel.offset = piece.shared.offset;
  }
  if (way == Way::kAcross) {
    deliver(*copy, piece, parcel, cycle);
    return true;
  }
  Line& line = lines_.take();
  line.piece = piece;
  line.copy = way == Way::kIn ? std::optional(copy) : std::nullopt;
  MemoryRequest request = way == Way::kIn ? line.read() : line.write(parcel);
  request.id = execution.id;
  (way == Way::kIn ? counts_.read_bytes : counts_.write_bytes) += request.bytes();
  ++outstanding_;
  memory_.send(request, cycle);
  return way == Way::kOut;
}

void TmaEngine::leave_queue(Cycle cycle) {
  const Copy& copy = queue_.front();
  const Cycle end = std::max(free_cycle_, cycle);
  counts_.busy_cycles += end - copy.began;
  landing_.splice(landing_.end(), queue_, queue_.begin());
  if (queue_.size() >= config_.queue_entries)
    admit(*std::next(queue_.begin(), config_.queue_entries - 1), cycle + 1);
}

void TmaEngine::admit(Copy& copy, Cycle cycle) {
  if (std::exchange(copy.admitted, true)) return;
  copy.execution->free_cycle = std::max(copy.execution->free_cycle, cycle);
  call_back(copies, *copy.execution, tlm::END_REQ);
}

void TmaEngine::take_answer(Line& line, Cycle cycle) {
  if (&line == &map_line_) {
    if (--map_lines_missing_ == 0) plan_waiting_copies(cycle);
    return;
  }
  --outstanding_;
  if (line.copy && !aborted_) {
    deliver(**line.copy, line.piece, line.parcel(), cycle);
    finish_piece(*line.copy, cycle + 1);
  }
  lines_.give_back(line);
}

void TmaEngine::deliver(const Copy& copy, const BulkPiece& piece, Parcel parcel, Cycle cycle) {
  const Execution& execution = *copy.execution;
  const uint32_t own = 1U << execution.warp.rank;
  if ((piece.blocks & own) != 0) {
    SharedAccess write{.warp_slot = execution.warp.slot,
                       .cycle = cycle,
                       .kind = SharedAccess::Kind::kDeliver,
                       .parcel = &parcel};
    shared.send(write);
  }
  if ((piece.blocks & ~own) == 0) return;
  const auto sent = std::make_shared<const Parcel>(parcel);
  for (const uint32_t rank : Bits(piece.blocks & ~own)) {
    ClusterMessage message{.kind = ClusterMessage::Kind::kParcel,
                           .cycle = cycle,
                           .warp = execution.warp,
                           .to_rank = rank,
                           .instruction = execution.instruction,
                           .lane = piece.lane,
                           .multicast = execution.instruction->bulk.way == BulkShape::Way::kIn,
                           .parcel = sent};
    cluster.send(message);
    if (!message.multicast) free_cycle_ = std::max(free_cycle_, message.cycle);
  }
}

void TmaEngine::finish_piece(Place copy, Cycle cycle) {
  if (--copy->unfinished != 0) return;
  complete(*copy, cycle);
  landing_.erase(copy);
}

void TmaEngine::complete(Copy& copy, Cycle cycle) {
  admit(copy, cycle);
  copy.execution->result_cycle = cycle;
  call_back(copies, *copy.execution, tlm::BEGIN_RESP);
}

}  // namespace warpsim
