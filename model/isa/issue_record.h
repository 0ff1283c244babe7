#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "isa/semantics.h"

namespace warpsim {

/// What issuing an instruction would otherwise work out from its operands each time.
///
/// Unused entries name the sink row. So the usual instruction is handled by loops of a fixed
/// length, and only the others by a walk over their operands.
struct IssueRecord {
  static constexpr size_t kSources = 4;
  static constexpr size_t kDestinations = 2;
  static constexpr size_t kAwaited = 3;
  static constexpr size_t kFresh = 3;

  /// It has no more operands than those.
  bool usual = false;
  /// `banked_reads` has all that it reads from banks at issue.
  bool reads_few = false;
  /// It is usual, goes to one unit, and neither needs its warp's state nor holds the warp.
  bool plain = false;
  /// Its unit gets copies of its operands, side by side, however its registers lie.
  bool gathered = false;
  bool needs_warp_state = false;
  /// Not every lane that takes part need have an address.
  bool narrows_lanes = false;
  /// It is work that is waited for in groups, or closes or awaits such a group.
  bool in_groups = false;
  /// `awaited` is all that it can have to wait for.
  bool awaits_few = false;
  /// The warp's next instruction must wait for this one, whatever registers it uses.
  bool holds_warp = false;
  /// Its rows among the ordinary registers, which lie in banks.
  uint16_t banked_read_count = 0;
  uint16_t banked_write_count = 0;
  std::array<uint16_t, kSources> banked_reads{};
  /// The rows that it reads or writes, less the guard, and less those that an earlier instruction
  /// of its basic block has already waited for.
  std::array<uint16_t, kAwaited> awaited{};
  /// Up to so many rows that it uses and the instruction before it does not. They are what the host
  /// is least likely to have at hand. Unused entries repeat a row that it has.
  std::array<uint16_t, kFresh> fresh_rows{};
  std::array<uint16_t, kDestinations> destinations{};
  /// Program::sink_row.
  uint16_t sink = 0;
  /// In bytes, from the warp's first register or the first uniform.
  std::array<uint32_t, kSources> source_offsets{};
  std::array<bool, kSources> is_uniform{};
};

struct Program;

/// The last step in making a program, once its rows are final.
void make_issue_records(Program& program);

}  // namespace warpsim
