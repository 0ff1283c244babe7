#include "ip/bus_master.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace warpsim {

using sc_core::sc_time_stamp;

BusMaster::BusMaster(const sc_core::sc_module_name& name) : sc_module(name) {
  socket.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  SC_METHOD(advance);
  sensitive << wake_;
  dont_initialize();
  counters.add("bus.reads", reads_, "transactions", "Reads on the memory socket");
  counters.add("bus.writes", writes_, "transactions", "Writes on the memory socket");
  counters.add("bus.direct_accesses", direct_accesses_, "accesses", "Made by DMI instead");
}

void BusMaster::read(uint64_t address, std::span<uint8_t> data, Done done) {
  queue({tlm::TLM_READ_COMMAND, address, data, std::move(done)});
}

void BusMaster::write(uint64_t address, std::span<uint8_t> data, Done done) {
  queue({tlm::TLM_WRITE_COMMAND, address, data, std::move(done)});
}

void BusMaster::queue(Transfer transfer) {
  waiting_.push_back(std::make_shared<Transfer>(std::move(transfer)));
  wake_.notify(sc_core::SC_ZERO_TIME);
}

uint8_t* BusMaster::reach(uint64_t address, uint32_t bytes) {
  const auto readable = direct_.find(tlm::TLM_READ_COMMAND, address, bytes);
  const auto writable = direct_.find(tlm::TLM_WRITE_COMMAND, address, bytes);
  return readable && writable && readable->memory == writable->memory ? writable->memory : nullptr;
}

sc_core::sc_time BusMaster::silence() const {
  return unanswered_ != 0 ? sc_time_stamp() - last_heard_ : sc_core::SC_ZERO_TIME;
}

void BusMaster::halt() {
  halted_ = true;
  wake_.notify(sc_core::SC_ZERO_TIME);
}

void BusMaster::resume() {
  halted_ = false;
  error_.reset();
  // Not every target says when it starts to grant DMI.
  direct_.forget_refusals(0, std::numeric_limits<uint64_t>::max());
}

void BusMaster::advance() {
  const sc_core::sc_time& now = sc_time_stamp();
  while (!landing_.empty() && landing_.begin()->first <= now)
    land(landing_.extract(landing_.begin()).mapped());
  while (!waiting_.empty() && start_next_piece()) {
  }
  if (!landing_.empty()) wake_.notify(landing_.begin()->first - now);
  if (!waiting_.empty() && unaccepted_ == nullptr) wake_.notify(free_time_ - now);
}

/// False if it must wait for the socket.
bool BusMaster::start_next_piece() {
  const Transfer& transfer = *waiting_.front();
  if (halted_ || transfer.data.empty()) {
    landing_.emplace(sc_time_stamp(), cut_piece(transfer.data.size()));
    return true;
  }
  const auto bytes = static_cast<uint32_t>(
      std::min<uint64_t>(transfer.data.size(), kLineBytes - transfer.address % kLineBytes));
  if (const auto direct = direct_.find(transfer.command, transfer.address, bytes)) {
    if (transfer.command == tlm::TLM_WRITE_COMMAND) {
      std::copy_n(transfer.data.begin(), bytes, direct->memory);
    } else {
      std::copy_n(direct->memory, bytes, transfer.data.begin());
    }
    ++direct_accesses_;
    landing_.emplace(sc_time_stamp() + direct->latency, cut_piece(bytes));
    return true;
  }
  if (unaccepted_ != nullptr || free_time_ > sc_time_stamp()) return false;
  send(cut_piece(bytes));
  return true;
}

BusMaster::Piece BusMaster::cut_piece(size_t bytes) {
  Transfer& transfer = *waiting_.front();
  Piece piece{waiting_.front(), transfer.address, transfer.data.first(bytes)};
  ++transfer.pieces_under_way;
  transfer.address += bytes;
  transfer.data = transfer.data.subspan(bytes);
  if (transfer.data.empty()) waiting_.pop_front();
  return piece;
}

void BusMaster::send(Piece piece) {
  Transaction& transaction = transactions_.take();
  const auto bytes = static_cast<uint32_t>(piece.data.size());
  transaction.set_mm(this);
  transaction.acquire();
  transaction.set_command(piece.transfer->command);
  transaction.set_address(piece.address);
  transaction.set_data_ptr(transaction.data.data());
  transaction.set_data_length(bytes);
  transaction.set_streaming_width(bytes);
  transaction.set_dmi_allowed(false);
  transaction.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  if (transaction.is_write()) std::copy_n(piece.data.begin(), bytes, transaction.data.begin());
  ++(transaction.is_write() ? writes_ : reads_);
  if (unanswered_++ == 0) last_heard_ = sc_time_stamp();
  piece.transaction = unaccepted_ = &transaction;
  transaction.piece = std::move(piece);

  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  const tlm::tlm_sync_enum status = socket->nb_transport_fw(transaction, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;
  const bool responded = status == tlm::TLM_COMPLETED || phase == tlm::BEGIN_RESP;
  if (responded || phase == tlm::END_REQ) note_phase(transaction, responded, delay);
  if (responded && status == tlm::TLM_UPDATED) {
    phase = tlm::END_RESP;
    socket->nb_transport_fw(transaction, phase, delay);
  }
}

tlm::tlm_sync_enum BusMaster::nb_transport_bw(tlm::tlm_generic_payload& payload,
                                              tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  const bool responded = phase == tlm::BEGIN_RESP;
  // Any other phase is an extension, which the base protocol says to ignore.
  if (responded || phase == tlm::END_REQ) {
    note_phase(static_cast<Transaction&>(payload), responded, delay);
    wake_.notify(delay);
  }
  return responded ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
}

void BusMaster::note_phase(Transaction& transaction, bool responded,
                           const sc_core::sc_time& delay) {
  // A response stands for END_REQ too.
  if (&transaction == unaccepted_) {
    unaccepted_ = nullptr;
    free_time_ = sc_time_stamp() + delay;
  }
  if (!responded) return;
  --unanswered_;
  last_heard_ = sc_time_stamp();
  landing_.emplace(sc_time_stamp() + delay, std::move(transaction.piece));
}

void BusMaster::land(const Piece& piece) {
  Transfer& transfer = *piece.transfer;
  if (Transaction* transaction = piece.transaction) {
    if (transaction->is_dmi_allowed()) direct_.forget_refusals(piece.address, piece.address);
    if (!halted_ && !transaction->is_response_ok()) {
      error_ = {transfer.command, piece.address, piece.data.size(),
                transaction->get_response_string()};
      halted_ = true;
      on_error();
    }
    if (!halted_ && transfer.command == tlm::TLM_READ_COMMAND)
      std::copy_n(transaction->data.begin(), piece.data.size(), piece.data.begin());
    transaction->release();
  }
  if (--transfer.pieces_under_way == 0 && transfer.data.empty()) transfer.done();
}

void BusMaster::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  direct_.invalidate(first, last);
}

void BusMaster::free(tlm::tlm_generic_payload* payload) {
  payload->reset();
  transactions_.give_back(static_cast<Transaction&>(*payload));
}

}  // namespace warpsim
