#pragma once

#include <array>
#include <vector>
#include "probe/events.h"
#include "trace/context.h"
#include "trace/wave/signal_book.h"

namespace warpsim {

/// The SP lanes of one SM, each with the thread that it carries, and the other pipelines whole.
class LaneSignals {
 public:
  LaneSignals(SignalBook& book, const std::string& sm_scope, TraceContext& context);

  void on(const event::LaunchStarted& start);
  void on(const event::OnLanes& work);

 private:
  static constexpr size_t kOperandsShown = 3;
  /// Single lanes change more often than all else together, so an unfiltered wave has them only for
  /// this many instructions.
  static constexpr uint64_t kUnfilteredInstructions = 2000;

  struct Lane {
    SignalId busy = 0;
    SignalId thread = 0;
    std::array<SignalId, kOperandsShown> operands{};
    SignalId result = 0;
  };

  struct Group {
    SignalId busy, id, warp, instruction, result_id;
    std::vector<Lane> lanes{};
  };

  void add_side_units(SignalBook& book, const std::string& sm_scope, Unit unit);
  static Group add_group(SignalBook& book);
  static Lane add_lane(SignalBook& book, uint32_t group, uint32_t lane);
  void show_start(const Group& group, const event::OnLanes& work);
  void show_operands(const Group& group, const event::OnLanes& work);
  void count_instruction(Cycle start);
  /// Gives a signal of one lane `value_of(thread)` in each beat whose thread is enabled.
  template <class ValueOf>
  void show_beats(SignalId signal, uint32_t lane, const event::OnLanes& work, Cycle start,
                  ValueOf value_of);

  Wave& wave_;
  TraceContext& context_;
  uint32_t width_;
  /// An older chip runs their instructions too, but its waves should not suggest that it has any.
  bool shows_tensor_cores_;
  std::vector<Group> groups_;
  /// By Unit: where its groups start among those.
  std::array<size_t, kUnitCount> first_groups_{};
  SignalId detail_ = 0;
  uint64_t instructions_ = 0;
  /// What starts in this cycle or later shows on its group alone.
  Cycle detail_end_ = kNever;
};

}  // namespace warpsim
