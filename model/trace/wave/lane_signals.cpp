#include "trace/wave/lane_signals.h"

#include <fmt/format.h>
#include "config/new_instructions.h"

namespace warpsim {
namespace {

constexpr const char* kLeftOut = "left out from here; choose cycles with --wave-cycles";

}  // namespace

LaneSignals::LaneSignals(SignalBook& book, const std::string& sm_scope, TraceContext& context)
    : wave_(book.wave()),
      context_(context),
      width_(context.config.sm.lane_group_width),
      shows_tensor_cores_(context.config.gpu.compute_major >= 7) {
  book.enter(sm_scope);
  book.show_in({210, "threads on the SPs", true});
  detail_ = book.text("single_lanes", "shown");
  for (uint32_t group = 0; group < context.config.sm.lane_groups(); ++group) {
    const std::string scope = fmt::format("{}.lanes{}", sm_scope, group);
    book.enter(scope);
    book.show_in({300, "lane groups"}, fmt::format("group {}", group));
    groups_.push_back(add_group(book));
    for (uint32_t lane = 0; lane < width_; ++lane) {
      book.enter(fmt::format("{}.lane{}", scope, lane));
      groups_.back().lanes.push_back(add_lane(book, group, group * width_ + lane));
    }
  }
  for (const Unit unit :
       {Unit::kSfu, Unit::kFp64, Unit::kInteger, Unit::kControl, Unit::kCustom, Unit::kTensor})
    add_side_units(book, sm_scope, unit);
}

void LaneSignals::add_side_units(SignalBook& book, const std::string& sm_scope, Unit unit) {
  const GpuConfig& config = context_.config;
  const auto on_control = [](const OperationCost& cost) { return cost.unit == Unit::kControl; };
  if (unit == Unit::kInteger && config.sm.integer_lanes == 0) return;
  if (unit == Unit::kControl && std::none_of(config.ops.begin(), config.ops.end(), on_control))
    return;
  if (unit == Unit::kCustom && !has_new_instructions(config)) return;
  if (unit == Unit::kTensor && !shows_tensor_cores_) return;
  first_groups_[static_cast<size_t>(unit)] = groups_.size();
  SignalBook::Section section{305, "integer and control"};
  if (unit <= Unit::kFp64 || unit == Unit::kCustom) section = {310, "SFU and FP64"};
  if (unit == Unit::kTensor) section = {315, "tensor cores"};
  for (uint32_t partition = 0; partition < config.sm.partitions(); ++partition) {
    std::string name = kUnitNames[static_cast<size_t>(unit)];
    if (config.sm.partitioned) name += std::to_string(partition);
    book.enter(fmt::format("{}.{}", sm_scope, name));
    book.show_in(section, name);
    groups_.push_back(add_group(book));
  }
}

LaneSignals::Group LaneSignals::add_group(SignalBook& book) {
  return {book.count("busy"), book.id(), book.value("warp", 10), book.text("instruction"),
          book.id("result_id")};
}

LaneSignals::Lane LaneSignals::add_lane(SignalBook& book, uint32_t group, uint32_t lane) {
  const std::string label = fmt::format("SP {}", lane);
  Lane added;
  book.show_in(group == 0 ? SignalBook::Section{210, "threads on the SPs", true}
                          : SignalBook::Section{220, "threads on the SPs of the other groups"},
               label);
  added.thread = book.value("thread", 11);
  book.show_in(lane == 0 ? SignalBook::Section{230, "operands of SP 0", true}
                         : SignalBook::Section{240, "operands of the other SPs"},
               label);
  added.busy = book.count("busy");
  const auto word = [&book](const char* name) {
    return book.value(name, 32, SignalBook::Radix::kHex);
  };
  added.operands = {word("a"), word("b"), word("c")};
  added.result = word("result");
  return added;
}

template <class ValueOf>
void LaneSignals::show_beats(SignalId signal, uint32_t lane, const event::OnLanes& work,
                             Cycle start, ValueOf value_of) {
  const uint32_t beat_cycles = work.held_cycles * width_ / kWarpSize;
  bool carrying = false;
  for (uint32_t thread = lane; thread < kWarpSize; thread += width_, start += beat_cycles) {
    const bool carried = std::exchange(carrying, (work.enabled & lane_bit(thread)) != 0);
    if (carrying) wave_.set(signal, start, value_of(thread));
    if (carried && !carrying) wave_.rest(signal, start);
  }
  if (carrying) wave_.rest(signal, start);
}

void LaneSignals::on(const event::LaunchStarted& start) {
  if (detail_end_ != kNever) wave_.set_text(detail_, start.cycle, kLeftOut);
}

void LaneSignals::count_instruction(Cycle start) {
  if (++instructions_ != kUnfilteredInstructions || context_.settings.filtered) return;
  detail_end_ = start + 1;
  wave_.set_text(detail_, detail_end_, kLeftOut);
  context_.send(
      RecordKind::kWaveCaveat,
      fmt::format("single lanes are shown up to cycle {0}; --wave-cycles {0}: shows the rest",
                  start));
}

void LaneSignals::on(const event::OnLanes& work) {
  if (work.unit == Unit::kTensor && !shows_tensor_cores_) return;
  const Instruction& instruction = *work.work.instruction;
  const Group& group = groups_[first_groups_[static_cast<size_t>(work.unit)] + work.group];
  const Cycle start = work.result_cycle != 0 ? work.result_cycle : work.start;
  if (start + work.held_cycles < context_.from || start > context_.to) return;
  if (work.result_cycle == 0) {
    show_start(group, work);
    if (work.start < detail_end_) show_operands(group, work);
    count_instruction(work.start);
    return;
  }
  if (!instruction.computes() || instruction.destination_count == 0) return;
  wave_.pulse(group.result_id, start, start + work.held_cycles, work.work.id);
  if (work.start >= detail_end_) return;
  const Row& results = *work.operands->destinations[0];
  for (uint32_t lane = 0; lane < group.lanes.size(); ++lane)
    show_beats(group.lanes[lane].result, lane, work, start,
               [&results](uint32_t thread) { return results[thread]; });
}

void LaneSignals::show_start(const Group& group, const event::OnLanes& work) {
  const Cycle end = work.start + work.held_cycles;
  wave_.pulse(group.busy, work.start, end, 1U);
  wave_.pulse(group.id, work.start, end, work.work.id);
  wave_.pulse(group.warp, work.start, end, work.work.warp.slot);
  wave_.pulse(group.instruction, work.start, end, context_.listed(work.work).text.c_str());
}

void LaneSignals::show_operands(const Group& group, const event::OnLanes& work) {
  const Instruction& instruction = *work.work.instruction;
  std::array<const Row*, kOperandsShown> operands{};
  size_t count = 0;
  for (size_t slot = 0; slot < instruction.source_count && count < kOperandsShown; ++slot) {
    if (instruction.computes() && !is_high_source(instruction, slot))
      operands[count++] = work.operands->sources[slot];
  }
  const uint32_t first_thread = work.work.warp.index_in_block * kWarpSize;
  for (uint32_t lane = 0; lane < group.lanes.size(); ++lane) {
    const Lane& signals = group.lanes[lane];
    show_beats(signals.busy, lane, work, work.start, [](uint32_t /*thread*/) { return 1U; });
    show_beats(signals.thread, lane, work, work.start,
               [first_thread](uint32_t thread) { return first_thread + thread; });
    for (size_t i = 0; i < count; ++i)
      show_beats(signals.operands[i], lane, work, work.start,
                 [row = operands[i]](uint32_t thread) { return (*row)[thread]; });
  }
}

}  // namespace warpsim
