#pragma once

#include <cstdint>
#include <span>

namespace warpsim::test {

/// The parameters of the tests' modules, and the meaning of their instructions.
struct ModuleScript {
  enum Pace : uint8_t { kByTicks, kByClock, kByThread };
  enum Misdeed : uint8_t {
    kNone,
    kThrows,
    kNeverAnswers,
    kAnswersInThePast,
    kAnswersTwice,
    kSkipsEndReq,
    kWrongValue,
    kThrowsInProcess,
    kAssertsInProcess,
    kStopsInProcess,
  };

  static uint64_t mix(std::span<const uint64_t> sources) {
    uint64_t mixed = 7;
    for (const uint64_t source : sources)
      mixed = (mixed ^ source ^ source >> 32) * 0x9e3779b97f4a7c15;
    return mixed;
  }
};

}  // namespace warpsim::test
