#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "isa/program.h"
#include "rtl/cosim/decoder.h"
#include "rtl/cosim/lane.h"

namespace warpsim::rtl {

/// The instructions that a lane takes: those that its pins can carry, less those for which it
/// lowers supported_o. That must be known at issue, so an idle instance is asked.
class Repertoire {
 public:
  explicit Repertoire(std::unique_ptr<Lane> idle) : idle_(std::move(idle)) {}

  /// Empty for one that stays in C++.
  std::optional<LaneOperation> find(const Instruction& instruction) {
    const std::optional<LaneOperation> operation =
        instruction.computes() ? decode(instruction.operation) : LaneOperation{};
    if (!operation) return {};
    const auto [known, is_new] = supported_.try_emplace(operation->control.packed());
    if (is_new) known->second = idle_->clock({.control = known->first}).supported;
    return known->second ? operation : std::nullopt;
  }

 private:
  std::unique_ptr<Lane> idle_;
  /// By control_i.
  std::unordered_map<uint32_t, bool> supported_;
};

}  // namespace warpsim::rtl
