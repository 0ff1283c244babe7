#pragma once

#include <warpsim/part.h>

#include <array>
#include <random>
#include <stdexcept>
#include <thread>

namespace warpsim::test {

/// What all parts of the tests' library do, as their parameter `conduct` says.
class Scripted {
 public:
  enum Conduct : uint8_t {
    /// As the default choice.
    kStock,
    /// Anything that the contract allows.
    kRandom,
    // These three begin after `good_calls`.
    kThrows,
    kAnswersOutOfRange,
    kBreaksOtherRule,
    kRefusesToBeMade,
    kAsksForUndeclared,
  };

  static constexpr auto kParameters = std::to_array<PartParameter>({
      {"conduct", kStock, kStock, kAsksForUndeclared, "How it behaves <b>\"today\"</b>"},
      {"seed", 1, 0, 1000000, "Of its choices"},
      {"good_calls", 3, 0, 1000000, "Before it goes wrong"},
  });
  static constexpr auto kCounters =
      std::to_array<PartCounter>({{"calls", "calls", "For a choice"}});
  static constexpr auto kSignals = std::to_array<PartSignal>({{"last_call", 32}, {"odd", 1}});

 protected:
  explicit Scripted(Part& part)
      : conduct_(static_cast<Conduct>(part.parameter("conduct"))),
        good_calls_(part.parameter("good_calls")),
        random_(part.parameter("seed")),
        calls_(part.counter(conduct_ == kAsksForUndeclared ? "cals" : "calls")),
        last_call_(part.signal("last_call")),
        odd_(part.signal("odd")) {
    if (conduct_ == kRefusesToBeMade) throw std::invalid_argument("not on this chip");
  }

  /// Counts a call, and returns how to answer it.
  Conduct enter() {
    // The tests that choose at random run the chip on the thread that built it.
    require(conduct_ != kRandom || std::this_thread::get_id() == maker_, "calls on one thread");
    calls_.add();
    last_call_.set(++count_);
    odd_.set(count_);
    if (conduct_ != kRandom && count_ <= good_calls_) return kStock;
    if (conduct_ == kThrows) throw std::runtime_error("out of ideas");
    return conduct_;
  }

  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }

  /// Makes what warpsim does wrong a breach, which fails the test.
  static void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(promise);
  }

 private:
  Conduct conduct_;
  uint64_t good_calls_;
  std::mt19937 random_;
  std::thread::id maker_ = std::this_thread::get_id();
  uint64_t count_ = 0;
  Part::Counter calls_;
  Part::Signal last_call_;
  Part::Signal odd_;
};

}  // namespace warpsim::test
