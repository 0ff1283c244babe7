#pragma once

#include <verilated.h>
#include <verilated_syms.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "rtl/cosim/lane.h"

namespace warpsim::rtl {

/// The variables that a verilated model makes public, in pieces that fit a wave.
class Taps {
 public:
  /// `top` is the whole name of the top module's scope. The clock is left out: a wave has its own.
  Taps(VerilatedContext& context, const std::string& top, bool with_memories) {
    for (const auto& [name, scope] : *context.scopeNameMap()) {
      const std::string path = name;
      if (!(path + ".").starts_with(top + ".") || scope->varsp() == nullptr) continue;
      const std::string inside = path.substr(std::min(path.size(), top.size() + 1));
      for (const auto& [own_name, variable] : *scope->varsp()) {
        const bool is_memory = variable.udims() != 0 || has_unpacked_bits(variable);
        if (variable.vltype() < VLVT_UINT8 || variable.vltype() > VLVT_WDATA ||
            variable.isParam() || std::string_view(own_name) == "clk_i" ||
            (is_memory && !with_memories))
          continue;
        add_elements({inside, own_name}, variable, variable.datap(), 1);
      }
    }
  }

  [[nodiscard]] const std::vector<LaneSignal>& signals() const { return signals_; }

  void sample(std::vector<uint64_t>& values) const {
    for (size_t i = 0; i < data_.size(); ++i)
      std::memcpy(&values.emplace_back(), data_[i], (signals_[i].bits + 7) / 8);
  }

 private:
  /// A Verilator without entBits() describes `logic x[N]` as it would `logic [0:N-1] x`.
  template <class Variable>
  static bool has_unpacked_bits(const Variable& variable) {
    if constexpr (requires { variable.entBits(); }) return false;
    return variable.vltype() == VLVT_UINT8 && variable.udims() == 0 &&
           (variable.elements(0) > 8 || variable.left(0) < variable.right(0));
  }

  static LaneSignal element_of(const LaneSignal& whole, int index) {
    return {whole.scope, whole.name + "(" + std::to_string(index) + ")"};
  }

  /// Dimension 0 is the packed one, and a memory's follow.
  void add_elements(const LaneSignal& whole, const VerilatedVar& variable, void* data,
                    int dimension) {
    if (has_unpacked_bits(variable)) {
      for (int i = 0; i < variable.elements(0); ++i)
        add_pieces(element_of(whole, variable.low(0) + i), 1, static_cast<char*>(data) + i);
      return;
    }
    if (dimension > variable.udims()) {
      add_pieces(whole, static_cast<uint32_t>(variable.elements(0)), static_cast<char*>(data));
      return;
    }
    for (int index = variable.low(dimension); index <= variable.high(dimension); ++index) {
      add_elements(element_of(whole, index), variable,
                   variable.datapAdjustIndex(data, dimension, index), dimension + 1);
    }
  }

  /// Those of a wide variable are named for their lowest bits.
  void add_pieces(const LaneSignal& whole, uint32_t bits, const char* data) {
    for (uint32_t low = 0; low < bits; low += 64) {
      const std::string suffix = bits > 64 ? "_from" + std::to_string(low) : "";
      signals_.push_back({whole.scope, whole.name + suffix, std::min(bits - low, 64U)});
      data_.push_back(data + low / 8);
    }
  }

  std::vector<LaneSignal> signals_;
  std::vector<const char*> data_;
};

}  // namespace warpsim::rtl
