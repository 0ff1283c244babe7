#include "trace/wave/unit_signals.h"

#include <fmt/format.h>

namespace warpsim {
namespace {

constexpr uint32_t kAddressBits = 48;
constexpr auto kHex = SignalBook::Radix::kHex;

/// Enters a module, and labels its signals with its own name.
Wave& open_module(SignalBook& book, const std::string& scope, const SignalBook::Section& section) {
  book.enter(scope);
  book.show_in(section, scope.substr(scope.rfind('.') + 1));
  return book.wave();
}

const char* access_name_of(Opcode opcode) {
  if (opcode == Opcode::kAtomic) return "atomic";
  if (opcode == Opcode::kCopyAsync) return "copy";
  return writes_memory(opcode) ? "store" : "load";
}

Wave& open_blocks(SignalBook& book, const std::string& scope, uint32_t sm, bool in_detail) {
  book.enter(scope);
  book.show_in(in_detail ? SignalBook::Section{500, "blocks and barriers"}
                         : SignalBook::Section{900, "the other SMs in outline"},
               fmt::format("SM {}", sm));
  return book.wave();
}

}  // namespace

BlockSignals::BlockSignals(SignalBook& book, const std::string& scope, uint32_t sm, bool in_detail)
    : wave_(open_blocks(book, scope, sm, in_detail)),
      blocks_(book.count("resident_blocks", 11)),
      warps_(book.count("resident_warps", 11)),
      at_barrier_(book.count("warps_at_barrier", 11)),
      started_(book.value("block_started", 48)),
      ended_(book.value("block_ended", 48)),
      issued_(book.count("issued_in_last_100_cycles", 16)) {}

void BlockSignals::on(const event::LaunchStarted& start) {
  window_end_ = start.cycle + kWindowCycles;
  count_ = 0;
}

void BlockSignals::on(const event::BlockChanged& change) {
  wave_.add(blocks_, change.cycle, change.started ? 1 : -1);
  wave_.pulse(change.started ? started_ : ended_, change.cycle, change.cycle + 1, change.block);
}

void BlockSignals::on(const event::WarpChanged& change) {
  using Kind = event::WarpChanged::Kind;
  if (change.kind == Kind::kStarted || change.kind == Kind::kRetired)
    wave_.add(warps_, change.cycle, change.kind == Kind::kStarted ? 1 : -1);
  if (change.kind == Kind::kReachedBarrier || change.kind == Kind::kLeftBarrier)
    wave_.add(at_barrier_, change.cycle, change.kind == Kind::kReachedBarrier ? 1 : -1);
}

void BlockSignals::on(const event::Issued& issue) {
  on(event::Settled{issue.cycle});
  ++count_;
}

void BlockSignals::on(const event::Settled& settled) {
  for (; window_end_ <= settled.cycle; window_end_ += kWindowCycles)
    wave_.set(issued_, window_end_, std::exchange(count_, 0));
}

RegisterSignals::RegisterSignals(SignalBook& book, const std::string& scope,
                                 const GpuConfig& config)
    : wave_(open_module(book, scope, {510, "register banks"})),
      id_(book.id()),
      banks_(book.value("banks_read", std::min(config.registers.banks, 64U), kHex)),
      conflict_cycles_(book.count("conflict_cycles", 16)) {}

void RegisterSignals::on(const event::RegistersRead& read) {
  if (read.banks == 0) return;
  banks_read_ = (std::exchange(cycle_, read.cycle) == read.cycle ? banks_read_ : 0) | read.banks;
  wave_.pulse(id_, read.cycle, read.cycle + 1, read.id);
  wave_.pulse(banks_, read.cycle, read.cycle + 1, banks_read_);
  if (read.conflict_cycles != 0)
    wave_.pulse(conflict_cycles_, read.cycle, read.cycle + read.conflict_cycles,
                read.conflict_cycles);
}

SharedSignals::SharedSignals(SignalBook& book, const std::string& scope, const GpuConfig& config)
    : wave_(open_module(book, scope, {520, "shared memory"})),
      access_(book.text("access", "idle")),
      id_(book.id()),
      banks_(book.value("banks", config.shared.banks, kHex)),
      conflict_passes_(book.count("conflict_passes", 16)) {}

void SharedSignals::on(const event::SharedAccessed& access) {
  wave_.pulse(access_, access.from, access.to,
              access_name_of(access.work.instruction->operation.opcode));
  wave_.pulse(id_, access.from, access.to, access.work.id);
  wave_.pulse(banks_, access.from, access.to, access.banks);
  wave_.pulse(conflict_passes_, access.from, access.to, access.conflict_passes);
}

TransactionSignals::TransactionSignals(SignalBook& book, const std::string& scope)
    : wave_(open_module(book, scope, {530, "loads and stores"})),
      request_(book.text("request", "idle")),
      id_(book.id()),
      address_(book.value("address", kAddressBits, kHex)),
      bytes_(book.value("bytes", 8)),
      response_id_(book.id("response_id")),
      outstanding_(book.count("outstanding", 16)) {}

void TransactionSignals::on(const event::Transaction& transaction) {
  const Cycle cycle = transaction.cycle;
  wave_.add(outstanding_, cycle, transaction.is_response ? -1 : 1);
  wave_.pulse(transaction.is_response ? response_id_ : id_, cycle, cycle + 1, transaction.id);
  if (transaction.is_response) return;
  constexpr std::array kKinds{"read", "write", "atomic", "invalidate"};
  wave_.pulse(request_, cycle, cycle + 1, kKinds[static_cast<size_t>(transaction.kind)]);
  wave_.pulse(address_, cycle, cycle + 1, transaction.address);
  wave_.pulse(bytes_, cycle, cycle + 1, transaction.bytes);
}

TmaSignals::TmaSignals(SignalBook& book, const std::string& scope)
    : wave_(open_module(book, scope, {540, "bulk copies"})),
      copy_(book.text("copy", "idle")),
      id_(book.id()),
      offset_(book.value("shared_offset", 24, kHex)),
      bytes_(book.value("bytes", 8)) {}

void TmaSignals::on(const event::PieceCopied& piece) {
  constexpr std::array kWays{"load", "store", "across"};
  wave_.pulse(copy_, piece.from, piece.to,
              kWays[static_cast<size_t>(piece.work.instruction->bulk.way)]);
  wave_.pulse(id_, piece.from, piece.to, piece.work.id);
  wave_.pulse(offset_, piece.from, piece.to, piece.offset);
  wave_.pulse(bytes_, piece.from, piece.to, piece.bytes);
}

CacheSignals::CacheSignals(SignalBook& book, const std::string& scope)
    : wave_(open_module(book, scope, {600, "caches"})),
      access_(book.text("access", "idle")),
      id_(book.id()),
      address_(book.value("address", kAddressBits, kHex)) {}

void CacheSignals::on(const event::CacheLookedUp& lookup) {
  const Cycle cycle = lookup.cycle;
  wave_.pulse(access_, cycle, cycle + 1, lookup.hit ? "hit" : "miss");
  // These stay until the next lookup, which halves the changes of a busy L2.
  lookup.id != 0 ? wave_.set(id_, cycle, lookup.id) : wave_.rest(id_, cycle);
  wave_.set(address_, cycle, lookup.address);
}

DramSignals::DramSignals(SignalBook& book, const std::string& scope)
    : wave_(open_module(book, scope, {700, "DRAM channels"})),
      state_(book.text("state", "idle")),
      row_(book.text("row")),
      bank_(book.value("bank", 8)),
      id_(book.id()) {}

void DramSignals::on(const event::DramBurst& burst) {
  const Cycle to = std::max(burst.to, burst.from + 1);
  wave_.pulse(state_, burst.from, to, burst.write ? "write" : "read");
  wave_.pulse(row_, burst.from, to, burst.row_hit ? "hit" : "miss");
  wave_.pulse(bank_, burst.from, to, burst.bank);
  if (burst.id != 0) wave_.pulse(id_, burst.from, to, burst.id);
}

}  // namespace warpsim
