#pragma once

#include <vector>

#include "execution/memory_access.h"

namespace warpsim {

/// For each allocation, the least stretch of host memory that holds some accesses.
class Footprint {
 public:
  struct Stretch {
    const Region* region;
    const uint8_t* first;
    const uint8_t* end;
  };

  void add(const Stretch& stretch);
  void add(const Footprint& other);
  [[nodiscard]] bool overlaps(const Stretch& stretch) const;
  [[nodiscard]] bool overlaps(const Footprint& other) const;
  void clear() { stretches_.clear(); }

 private:
  std::vector<Stretch> stretches_;
};

/// The global accesses of blocks that run ahead of their turn. They read memory as it is, and their
/// stores are kept back.
class HeldStores {
 public:
  void clear();

  /// For the global lanes of a load or store. False if the blocks cannot go on ahead.
  bool access(const Launch& launch, const Instruction& instruction, const Operands& operands,
              const ResolvedAccess& access);
  bool note_read(const Footprint::Stretch& stretch);

  [[nodiscard]] const Footprint& read() const { return read_; }
  [[nodiscard]] const Footprint& written() const { return written_; }
  void commit() const;

 private:
  /// Its data follows that of the one before.
  struct Store {
    uint8_t* to;
    size_t bytes;
  };

  void hold(const Instruction& instruction, const Operands& operands, const ResolvedAccess& access);

  Footprint read_;
  Footprint written_;
  std::vector<Store> stores_;
  std::vector<uint8_t> data_;
};

}  // namespace warpsim
