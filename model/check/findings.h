#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "execution/fault.h"

namespace warpsim {

/// What the checker has to say of one instruction, or of a pair.
struct CheckFinding {
  enum class Kind : uint8_t {
    kRace,
    kUninitialised,
    kOutOfBounds,
    kUseAfterFree,
    kBarrier,
    kMask,
    /// Any other that stops a kernel on silicon too.
    kFault,
    // These are only notes.
    kSameValue,
    kUnjudged,
    kLeak,
  };

  /// One thread's part in it, or a copy's.
  struct Side {
    /// As "store" or "barrier".
    std::string action;
    uint64_t stream = 0;
    /// Null for a copy.
    const Program* program = nullptr;
    uint32_t pc = 0;
    Dim3 block{};
    Dim3 thread{};
  };

  Kind kind{};
  std::string message{};
  /// The variable or allocation, if there is one.
  std::string object{};
  /// As it first happened. The last is where it came to light.
  std::vector<Side> sides{};
  uint64_t count = 0;
  /// What the thread of the last side did before, if the user asked for that.
  std::string history{};
  /// It is void if the load at this site turns out to make the first guess of a compare-and-swap.
  const void* unless_guess = nullptr;
};

class Findings {
 public:
  /// The sites are the addresses of instructions, or of a copy's name. `describe(finding)` is
  /// called only the first time.
  template <class Describe>
  void add(CheckFinding::Kind kind, const void* first_site, const void* second_site,
           Describe describe) {
    const Key key{kind, first_site, second_site};
    if (last_ == places_.end() || last_->first != key)
      last_ = places_.try_emplace(key, all_.size()).first;
    if (last_->second == all_.size()) describe(all_.emplace_back(CheckFinding{kind}));
    ++all_[last_->second].count;
  }

  /// Those that it has not given this way before, for the caller to add to.
  std::span<CheckFinding> take_fresh() {
    return std::span(all_).subspan(std::exchange(stale_, all_.size()));
  }
  [[nodiscard]] bool has_fresh() const { return stale_ != all_.size(); }
  void excuse(const void* guess_site) { guesses_.insert(guess_site); }
  std::vector<CheckFinding> take() {
    std::erase_if(all_, [this](const CheckFinding& finding) {
      return guesses_.contains(finding.unless_guess);
    });
    places_.clear();
    stale_ = 0;
    last_ = places_.end();
    return std::exchange(all_, {});
  }

 private:
  using Key = std::tuple<CheckFinding::Kind, const void*, const void*>;

  std::vector<CheckFinding> all_;
  size_t stale_ = 0;
  std::set<const void*> guesses_;
  std::map<Key, size_t> places_;
  std::map<Key, size_t>::iterator last_ = places_.end();
};

}  // namespace warpsim
