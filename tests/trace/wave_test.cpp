#include "trace/wave/wave.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace warpsim::test {
namespace {

/// Notes the changes of all but the clock, as "cycle:value".
class WaveOrder : public testing::Test, private WaveWriter {
 protected:
  static constexpr uint64_t kPeriod = 1000;

  Wave wave_{*this, kPeriod, "top"};
  SignalId signal_ = wave_.add_number({"top", "signal", 8}, Wave::Rest::kNothing);
  std::string changes_;

 private:
  void declare(std::span<const SignalDeclaration> signals) override {
    EXPECT_EQ(signals.size(), 3);
  }
  void advance(uint64_t picoseconds) override {
    EXPECT_LT(std::exchange(time_, picoseconds), picoseconds);
  }
  void write_number(SignalId signal, uint64_t value) override {
    write_text(signal, std::to_string(value));
  }
  void write_nothing(SignalId signal) override { write_text(signal, "z"); }
  void write_text(SignalId signal, std::string_view text) override {
    if (signal == signal_) changes_ += fmt::format("{}:{} ", time_ / kPeriod, text);
  }

  uint64_t time_ = 0;
};

TEST_F(WaveOrder, ChangesComeOutInOrderOfTimeAndOnlyIfTheyChangeSomething) {
  wave_.begin(1, 0, kNever);
  wave_.set(signal_, 900, 3);
  wave_.set(signal_, 5, 1);
  wave_.set(signal_, 7, 1);
  wave_.add(signal_, 8, 4);
  wave_.end(1000);
  EXPECT_EQ(changes_, "1:z 5:1 8:5 900:3 1000:z ");
}

TEST_F(WaveOrder, PulsesThatTouchLeaveNoGapWhicheverIsToldFirst) {
  wave_.begin(1, 0, kNever);
  wave_.pulse(signal_, 4, 6, 2U);
  wave_.pulse(signal_, 2, 4, 1U);
  wave_.end(9);
  EXPECT_EQ(changes_, "1:z 2:1 4:2 6:z ");
}

TEST_F(WaveOrder, ARangeOfCyclesOpensWithTheValueFromBeforeIt) {
  wave_.begin(1, 10, 12);
  for (const Cycle cycle : {3U, 11U, 20U}) wave_.set(signal_, cycle, cycle);
  wave_.end(30);
  EXPECT_EQ(changes_, "10:3 11:11 13:z ");
}

TEST_F(WaveOrder, AChangeToThePastIsAnError) {
  wave_.begin(1, 0, kNever);
  wave_.write_before(5);
  EXPECT_THROW(wave_.set(signal_, 4, 1), std::logic_error);
}

}  // namespace
}  // namespace warpsim::test
