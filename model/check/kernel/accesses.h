#pragma once

#include "check/kernel/races.h"
#include "execution/bulk_copy.h"
#include "execution/texture_read.h"

namespace warpsim {

/// Checks the instructions that reach memory, each before it runs.
class Accesses {
 public:
  explicit Accesses(CheckedGrid& grid) : grid_(grid), races_(grid) {}

  /// A load, store or atomic, or the test of an mbarrier.
  void transfer(const WarpStep& step);
  /// It does their work too, so that blocks have gaps between them.
  void call_heap(const WarpStep& step);
  /// For the last instruction of a block whose shared memory others have reached.
  void end_block(CheckedBlock& block, AccessId exit, const Knowledge& known);

  // asynchronous_accesses.cpp has these.
  void copy_async(const WarpStep& step);
  void copy_in_bulk(const WarpStep& step);
  void multiply(const WarpStep& step);
  void read_texture(const WarpStep& step);

  /// The last that was reported as out of bounds, whose fault is then no second finding.
  const Instruction* last_stray = nullptr;

 private:
  Located locate(const WarpStep& step, LaneMask lanes, uint32_t bytes);
  void require_operands(const WarpStep& step, AccessKind kind);
  void report_bad_free(const WarpStep& step, uint32_t lane, uint64_t address);
  bool defer_read(const WarpStep& step);
  void check_races(const WarpStep& step, const Located& located, AccessKind kind);
  void follow_values(const WarpStep& step, const Located& located, AccessKind kind);
  void check_remote(const WarpStep& step, const Located& located);
  void move_pointers(const WarpStep& step, const Located& located);
  void copy_to_block(const WarpStep& step, uint32_t lane, uint32_t rank, bool reads_source);
  template <class Visit>
  void for_each_chunk(const WarpStep& step, uint32_t rank, bool of_target, Visit visit);

  CheckedGrid& grid_;
  Races races_;
  /// These plan a copy or a fetch, as the runner will again.
  Accessor accessor_;
  std::vector<BulkPiece> pieces_;
  TextureRead texture_;
};

}  // namespace warpsim
