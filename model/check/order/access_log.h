#pragma once

#include <list>
#include <vector>

#include "check/order/knowledge.h"
#include "execution/fault.h"

namespace warpsim {

/// A launch, copy or fill that has begun.
struct CheckedCommand {
  /// What a message calls it, unless it has a program.
  const char* name = "";
  const Program* program = nullptr;
  Dim3 grid{};
  Dim3 block{};
  uint64_t stream = 0;
  AgentGroup chain = 0;
  AgentGroup first_block = 0;
  Instant start = 0;
  /// What happened before it began. It is dropped once it has ended and no access of it is left.
  Knowledge before{};
  bool has_ended = false;
};

struct AccessKind {
  bool writes : 1 = false;
  /// It is an atomic, which reads too.
  bool updates : 1 = false;
  /// It is a compare-and-swap.
  bool swaps : 1 = false;
  bool strong : 1 = false;
  bool is_volatile : 1 = false;
  bool block_scope : 1 = false;
  bool of_mbarrier : 1 = false;

  bool operator==(const AccessKind&) const = default;
};

/// What one instruction of one warp did between two synchronisations, or what a copy did.
struct Access {
  Instant instant = 0;
  uint32_t command = 0;
  uint32_t block = 0;
  uint32_t pc = kNoPc;
  Agent agent = kEveryone;
  uint8_t warp = 0;
  AccessKind kind{};
};

/// An Access's number in the log times 32, plus a lane. 0 is none.
using AccessId = uint32_t;

constexpr uint32_t lane_of(AccessId id) { return id % kWarpSize; }

/// Keeps the accesses that shadow memory still names.
class AccessLog {
 public:
  /// Whatever names accesses. It is known to the log for as long as it lives.
  class Holder {
   public:
    explicit Holder(AccessLog& log)
        : log_(log), place_(log.holders_.insert(log.holders_.end(), this)) {}
    virtual ~Holder() { log_.holders_.erase(place_); }
    Holder(const Holder&) = delete;
    Holder& operator=(const Holder&) = delete;

    /// Sets the element for the number of each. Returns about how many bytes it stands for.
    virtual size_t mark(std::vector<uint8_t>& named) = 0;

   protected:
    [[nodiscard]] const AccessLog& log() const { return log_; }

   private:
    AccessLog& log_;
    std::list<Holder*>::iterator place_;
  };

  /// Returns its lane 0. Without an instant, it gets the next.
  AccessId add(Access access);
  /// Now and then drops those that no Holder names.
  void tidy_up() {
    if (free_.empty() && accesses_.size() >= room_) sweep();
  }
  const Access& operator[](AccessId id) const { return accesses_[id / kWarpSize]; }
  /// For when all that has happened is before all that is to come.
  void forget();

  [[nodiscard]] Instant now() const { return now_; }
  Instant tick() { return ++now_; }
  /// Goes up when it forgets, which makes all earlier ids void.
  [[nodiscard]] uint32_t generation() const { return generation_; }

  std::vector<CheckedCommand> commands;

 private:
  static constexpr size_t kFewestBetweenSweeps = 1U << 14;

  void sweep();

  std::vector<Access> accesses_ = std::vector<Access>(1);
  std::vector<uint32_t> free_;
  size_t room_ = kFewestBetweenSweeps;
  std::list<Holder*> holders_;
  Instant now_ = 0;
  uint32_t generation_ = 0;
};

}  // namespace warpsim
