#include "hardware/sm/registers/register_file.h"

#include <algorithm>

namespace warpsim {

RegisterFile::RegisterFile(const sc_core::sc_module_name& name, ClockDomain& domain,
                           uint32_t sm_index, const GpuConfig& config, bool grants_dmi)
    : sc_module(name),
      probe_(domain.probe),
      bank_mask_(config.registers.banks - 1),
      read_window_cycles_(config.registers.read_window_cycles),
      turn_cycles_(config.sm.fp64_stops_issue ? config.sm.issue_interval_cycles : 0),
      bank_free_cycles_(size_t{config.registers.banks} * config.sm.partitions()),
      sm_(sm_index),
      partitions_(config.sm.partitions()),
      read_ports_(config.registers.read_ports),
      collectors_(config.registers.operand_collectors),
      collector_free_cycles_(size_t{collectors_} * config.sm.schedulers),
      grants_dmi_(grants_dmi) {
  schedulers.bind(static_cast<Target<RegisterAccess>&>(*this));
  domain.host_cache.keep<Target<RegisterAccess>>(*this);
  domain.host_cache.keep_between(bank_mask_, conflict_cycles_);
  domain.host_cache.keep_items(ranges_);
  domain.host_cache.keep_items(bank_free_cycles_);
  Counters& counters = domain.probe.counters;
  counters.add("registers.reads", reads_, "warp-wide operands", "Read from the banks");
  counters.add("registers.writes", writes_, "warp-wide operands", "Written to the banks");
  counters.add("registers.conflict_cycles", conflict_cycles_, "cycles",
               "Delay from operands that shared a bank");
}

void RegisterFile::open() { takes_turns_ = false; }

void RegisterFile::clear(const RegisterAccess& access) {
  const Program& program = *access.program;
  takes_turns_ |=
      turn_cycles_ != 0 && (program.units_used >> static_cast<uint32_t>(Unit::kFp64) & 1) != 0;
  plain_ = probe_.observer == nullptr && !takes_turns_ && read_ports_ == 1 && collectors_ == 0 &&
           !overrule;
  for (auto slot = low_word(slots_.size()); slot <= access.warp_slot; ++slot) {
    slots_.emplace_back();
    ranges_.push_back(
        {&bank_free_cycles_[size_t{slot % partitions_} * (bank_mask_ + 1)], slot / partitions_});
  }
  Slot& slot = slots_[access.warp_slot];
  slot.rows.assign(program.rows_per_warp(), Row{});
  slot.banked_rows = program.registers;
}

bool RegisterFile::get_direct_mem_ptr(RegisterAccess& access, tlm::tlm_dmi& dmi) {
  if (!grants_dmi_) return false;
  dmi.set_dmi_ptr(reinterpret_cast<unsigned char*>(rows_of(access)));
  dmi.set_start_address(0);
  dmi.set_end_address(slots_[access.warp_slot].rows.size() * sizeof(Row) - 1);
  dmi.allow_read_write();
  return true;
}

unsigned RegisterFile::transport_dbg(RegisterAccess& access) {
  const std::vector<Row>& rows = slots_[access.warp_slot].rows;
  std::ranges::copy(rows, access.rows);
  return static_cast<unsigned>(rows.size() * sizeof(Row));
}

void RegisterFile::release(uint32_t scheduler, Cycle free_cycle) {
  RegisterAccess access{.free_cycle = free_cycle};
  call_back(schedulers, scheduler, access, tlm::END_REQ);
}

void RegisterFile::note_conflict(RegisterAccess& access, Cycle asked) {
  access.conflict_cycles = access.cycle - asked;
  if (access.free_cycle <= asked) access.free_cycle = 0;
  access.held_up = access.conflict_cycles != 0 || access.free_cycle != 0;
  conflict_cycles_ += access.conflict_cycles;
}

void RegisterFile::b_transport(RegisterAccess& access, sc_core::sc_time& /*delay*/) {
  if (!plain_ || access.rows != nullptr || access.kind != RegisterAccess::Kind::kRead ||
      !access.instruction->record.reads_few) [[unlikely]] {
    serve_rare(access);
    return;
  }
  const IssueRecord& record = access.instruction->record;
  const BankRange range = ranges_[access.warp_slot];
  const Cycle start = access.cycle;
  Cycle end = 0;
  count(record);
  for (size_t i = 0; i < IssueRecord::kSources && i < record.banked_read_count; ++i)
    end = std::max(end, book(bank_of(record.banked_reads[i], range), start));
  if (end <= start + read_window_cycles_) [[likely]]
    return;
  access.cycle = end - read_window_cycles_;
  note_conflict(access, start);
}

void RegisterFile::serve_rare(RegisterAccess& access) {
  if (access.kind == RegisterAccess::Kind::kRead) {
    read(access);
    return;
  }
  access.kind == RegisterAccess::Kind::kWrite ? write(access) : clear(access);
  if (overrule) overrule(access, access.cycle);
}

void RegisterFile::read(RegisterAccess& access) {
  if (takes_turns_ && partitions_ == 1) take_turn(access);
  const Cycle start = access.cycle;
  count(access.instruction->record);
  // A tensor core takes in its operands while it works, which is part of its own time.
  const bool streamed = access.instruction->unit == Unit::kTensor;
  uint64_t banks = 0;
  Cycle end = start + 1;
  for_each_source_row(*access.instruction, [&](uint32_t row) {
    if (streamed || row >= slots_[access.warp_slot].banked_rows) return;
    Cycle& bank = bank_of(row, ranges_[access.warp_slot]);
    end = std::max(end, divide_up<Cycle>(book(bank, start * read_ports_), read_ports_));
    banks |= uint64_t{1} << (&bank - bank_free_cycles_.data()) % 64;
  });
  access.cycle = std::max(end, start + read_window_cycles_) - read_window_cycles_;
  access.free_cycle = collectors_ != 0 ? take_collector(access, end) : 0;
  if (access.rows != nullptr) copy_out(access);
  if (overrule) overrule(access, start);
  // A partition's ports are a word wide, so doubles take them for a second issue slot.
  if (takes_turns_ && partitions_ != 1 && access.instruction->unit == Unit::kFp64)
    access.free_cycle = std::max(access.free_cycle, access.cycle + Cycle{2} * turn_cycles_);
  note_conflict(access, start);
  probe_.tell_detail(sm_, [&] {
    return event::RegistersRead{sm_, access.id, banks, start, low_word(access.cycle - start)};
  });
}

/// Holds one until `end`. Returns when its scheduler has one free again.
Cycle RegisterFile::take_collector(const RegisterAccess& access, Cycle end) {
  const size_t first = size_t{access.warp_slot} * collectors_ % collector_free_cycles_.size();
  const std::span own(&collector_free_cycles_[first], collectors_);
  *std::ranges::min_element(own) = end;
  return std::ranges::min(own);
}

void RegisterFile::take_turn(RegisterAccess& access) {
  const bool wide = access.instruction->unit == Unit::kFp64;
  access.cycle = std::max(access.cycle, wide ? last_turn_end_ : fp64_turn_end_);
  last_turn_end_ = std::max(last_turn_end_, access.cycle + turn_cycles_);
  if (wide) fp64_turn_end_ = last_turn_end_;
}

void RegisterFile::copy_out(const RegisterAccess& access) {
  Row* next = access.rows;
  for_each_row(*access.instruction,
               [&next, rows = rows_of(access)](uint32_t row) { *next++ = rows[row]; });
}

void RegisterFile::write(const RegisterAccess& access) {
  const Row* next = access.rows;
  for_each_destination_row(*access.instruction, [&](uint32_t row) {
    Row& stored = rows_of(access)[row];
    for (const uint32_t lane : Bits(access.lanes)) stored[lane] = (*next)[lane];
    ++next;
  });
}

}  // namespace warpsim
