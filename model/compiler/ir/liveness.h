#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/body.h"

namespace warpsim {

/// Virtual registers in a sorted list. Few are live at once, however many a function has.
class RegisterSet {
 public:
  void insert(uint32_t reg);
  void erase(uint32_t reg);
  /// Returns whether the set grew.
  bool unite(const RegisterSet& other);
  [[nodiscard]] bool contains(uint32_t reg) const;
  [[nodiscard]] size_t size() const { return members_.size(); }
  [[nodiscard]] auto begin() const { return members_.begin(); }
  [[nodiscard]] auto end() const { return members_.end(); }

 private:
  [[nodiscard]] size_t place_of(uint32_t reg) const;

  std::vector<uint32_t> members_;
};

/// Turns what is live after a node into what is live before it.
void step_back(const Node& node, RegisterSet& live);

/// What is live at the end of each block.
std::vector<RegisterSet> live_at_block_ends(const Body& body);

RegisterSet live_at_start(const Body& body, uint32_t block, RegisterSet at_end);

/// By register.
std::vector<uint32_t> count_reads(const Body& body);
std::vector<uint32_t> count_writes(const Body& body);

/// Removes nodes whose results nothing reads, and sends other unread results to kSink.
void remove_dead_code(Body& body);

}  // namespace warpsim
