#include <fmt/format.h>

#include <deque>
#include <set>

#include "harness/recorded_forms.h"
#include "random_operations.h"
#include "rtl/cosim/lane_library.h"
#include "rtl/cosim/repertoire.h"
#include "rtl/cosim/scout.h"
#include "rtl_bench.h"

// One sp_lane on its own, with no SystemC round it.
namespace warpsim::test {
namespace {

/// Streams random operations through a lane: a different one in each cycle, with bubbles, masked
/// threads and resets between them.
class LaneStream {
 public:
  LaneStream(const std::string& lane, uint32_t depth)
      : lane_(rtl::LaneLibrary(lane_file(lane)).make()), pipeline_(depth) {}

  /// Returns what went wrong first, if anything did.
  std::string run(uint64_t operations) {
    std::string error;
    while (checked_ < operations && error.empty()) error = cycle();
    return error;
  }

  uint64_t resets = 0;
  uint64_t bubbles = 0;

 private:
  struct Source {
    rtl::LockStep check;
    Operation operation;
    uint32_t next_thread = kWarpSize;
    uint32_t in_flight = 0;
  };

  struct Sent {
    bool valid = false;
    uint8_t tag = 0;
    /// Null for a bubble or a masked thread.
    Source* source = nullptr;
    uint32_t thread = 0;
  };

  Sent send(rtl::LaneInputs& inputs) {
    Source& source = sources_.at(random_() % sources_.size());
    if (source.next_thread == kWarpSize && source.in_flight == 0) {
      source.operation = operations_.next(source.check);
      source.next_thread = 0;
    }
    // Whatever is on the pins in a bubble must do no harm.
    source.check.drive(source.next_thread % kWarpSize, inputs);
    inputs.tag = static_cast<uint8_t>(random_());
    inputs.valid = source.next_thread != kWarpSize && random_() % 8 != 0;
    inputs.enable = random_() % 16 != 0;
    bubbles += inputs.valid ? 0 : 1;
    if (!inputs.valid || !inputs.enable) return {inputs.valid, inputs.tag};
    ++source.in_flight;
    return {true, inputs.tag, &source, source.next_thread++};
  }

  std::string cycle() {
    rtl::LaneInputs inputs;
    pipeline_.push_back(send(inputs));
    inputs.reset = random_() % 1000 == 0;
    if (inputs.reset) {
      ++resets;
      std::fill(pipeline_.begin(), pipeline_.end(), Sent{});
      for (Source& source : sources_) source.in_flight = 0;
    }
    const rtl::LaneOutputs outputs = lane_->clock(inputs);
    const Sent due = pipeline_.front();
    pipeline_.pop_front();
    if (outputs.valid != due.valid) return "valid_o is wrong";
    if (due.valid && outputs.tag != due.tag) return "tag_o is wrong";
    if (due.source == nullptr) return "";
    ++checked_;
    --due.source->in_flight;
    if (due.source->check.take(due.thread, outputs)) return "";
    const Operation& operation = due.source->operation;
    return fmt::format("control {:#x} for {}: {}", rtl::decode(operation)->control.packed(),
                       kTypes.at(static_cast<size_t>(operation.type)).name,
                       due.source->check.describe(due.thread));
  }

  std::unique_ptr<rtl::Lane> lane_;
  std::deque<Sent> pipeline_;
  RandomOperations operations_{1};
  std::mt19937 random_{2};
  std::array<Source, 8> sources_{};
  uint64_t checked_ = 0;
};

using RtlLane = NeedsLanes<>;

TEST_F(RtlLane, MatchesTheCppLanesOnRandomOperationsWithBubblesAndResets) {
  LaneStream stream("stock", rtl::kStockDepth);
  EXPECT_EQ(stream.run(number_from_environment("WARPSIM_RTL_OPERATIONS", 1000000)), "");
  EXPECT_GT(stream.resets, 0);
  EXPECT_GT(stream.bubbles, 0);
}

TEST_F(RtlLane, AnswersAfterExactlyItsDepth) {
  EXPECT_EQ(LaneStream("deep", 8).run(50000), "");
  EXPECT_EQ(LaneStream("deep", 7).run(50000), "valid_o is wrong");
}

TEST_F(RtlLane, RandomOperationsFindAPlantedBug) {
  EXPECT_THAT(LaneStream("planted", rtl::kStockDepth).run(50000),
              testing::HasSubstr("for f32: with a="));
}

TEST_F(RtlLane, TheQuarterRateExampleMultipliesAsTheCppLanesDo) {
  const rtl::LaneLibrary library(lane_file("quarter_rate"));
  rtl::Repertoire repertoire(library.make());
  rtl::Scout scout(library.make());
  RandomOperations operations(3);
  std::set<rtl::Op> seen;
  for (int i = 0; i < 5000; ++i) {
    rtl::LockStep check;
    Instruction instruction;
    instruction.operation = operations.next(check);
    instruction.routine = find_form(instruction.operation)->routine(best_host_path());
    const std::optional<rtl::LaneOperation> operation = repertoire.find(instruction);
    if (!operation) continue;
    seen.insert(operation->control.op);
    ASSERT_EQ(scout.run(check, 0), rtl::kStockDepth);
    for (uint32_t thread = 0; thread < kWarpSize; ++thread)
      ASSERT_EQ(check.results()[0][thread], check.expected(thread).result)
          << check.describe(thread);
  }
  EXPECT_THAT(seen, testing::ElementsAre(rtl::Op::kFloatMultiply, rtl::Op::kFloatFused,
                                         rtl::Op::kFloatTruncated));
}

TEST(RtlDecoder, ReachesEveryOperationOfTheLane) {
  EXPECT_EQ(RandomOperations(1).operations().size(), static_cast<size_t>(rtl::Op::kFloatTruncated));
}

TEST(RtlDecoder, RefusesAModifierThatTheLaneLacks) {
  Operation minimum{Opcode::kMinimum, Type::kF32};
  EXPECT_TRUE(rtl::decode(minimum));
  minimum.modifiers = kPropagateNan;
  EXPECT_FALSE(rtl::decode(minimum));
}

/// A Routine whose values come from the stock lane and nothing else.
void compute_on_lane(const Operation& operation, const Operands& operands, LaneMask lanes) {
  static const auto lane = rtl::LaneLibrary(lane_file("stock")).make();
  Instruction without_reference;
  without_reference.routine = [](const Operation&, const Operands&, LaneMask) {};
  const rtl::LaneOperation decoded = rtl::decode(operation).value();
  rtl::LockStep pins;
  pins.start(without_reference, decoded, operands, lanes);
  for (uint32_t cycle = 0; cycle < kWarpSize + rtl::kStockDepth; ++cycle) {
    rtl::LaneInputs inputs{.valid = cycle < kWarpSize, .tag = static_cast<uint8_t>(cycle)};
    if (inputs.valid) pins.drive(cycle, inputs);
    const rtl::LaneOutputs outputs = lane->clock(inputs);
    if (outputs.valid) pins.take(outputs.tag, outputs);
  }
  for (uint32_t row = 0; row < decoded.destination_rows(); ++row) {
    for (const uint32_t thread : Bits(lanes))
      (*operands.destinations[row])[thread] = pins.results()[row][thread];
  }
}

/// False if the lane lacks any of the program's operations.
bool move_to_lane(Program& program) {
  for (Instruction& instruction : program.code) {
    if (instruction.routine == nullptr) continue;
    if (!rtl::decode(instruction.operation)) return false;
    instruction.routine = compute_on_lane;
  }
  return true;
}

/// A file of vectors, and how many of its forms the lane has. It has none of the other files'.
using Family = std::pair<const char*, size_t>;
using RtlVectors = NeedsLanes<testing::TestWithParam<Family>>;

TEST_P(RtlVectors, MatchAnH100) {
  FormBench bench;
  size_t forms = 0;
  size_t rows = 0;
  for (const RecordedForm& form : read_forms(GetParam().first)) {
    Program program = bench.lower(form, best_host_path());
    if (!move_to_lane(program)) continue;
    ASSERT_EQ(bench.run(form, program), form.rows) << form.ptx;
    ++forms;
    rows += form.rows.size();
  }
  EXPECT_EQ(forms, GetParam().second);
  fmt::print("{} rows of {} forms\n", rows, forms);
}

INSTANTIATE_TEST_SUITE_P(
    Families, RtlVectors,
    testing::Values(Family{"bits", 3}, Family{"carry", 16}, Family{"compare", 120},
                    Family{"cvt_float", 4}, Family{"cvt_float_to_int", 13}, Family{"cvt_int", 39},
                    Family{"cvt_int_to_float", 9}, Family{"f32_add", 34}, Family{"f32_fma", 17},
                    Family{"f32_mul", 17}, Family{"float_misc", 8}, Family{"int_arith", 31},
                    Family{"int_mul", 30}, Family{"logic", 19}, Family{"shift", 16}),
    [](const auto& family) { return family.param.first; });

}  // namespace
}  // namespace warpsim::test
