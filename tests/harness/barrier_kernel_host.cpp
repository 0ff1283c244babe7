#include <array>
#include <map>
#include <utility>

#include "harness/barrier_kernel.h"

namespace warpsim::test {
namespace {

/// Runs each statement for all the threads of a block that reach it, before the next.
class HostBlock {
 public:
  HostBlock(const BarrierKernel& kernel, uint32_t block) : block_(block), threads_(kernel.threads) {
    Group all;
    for (uint32_t t = 0; t < threads_.size(); ++t) {
      threads_[t].index = t;
      for (uint32_t i = 0; i < BarrierKernel::kValues; ++i)
        threads_[t].v[i] = (block * kernel.threads + t + 1) * 2654435761U * (2 * i + 1);
      all.push_back(&threads_[t]);
    }
    for (Thread* thread : run(kernel.body, all)) {
      for (const uint32_t value : thread->v) thread->result = thread->result * 31 + value;
    }
  }

  void append_results(std::vector<uint32_t>& results) const {
    for (const Thread& thread : threads_) results.push_back(thread.result);
  }

 private:
  using Statement = BarrierKernel::Statement;

  struct Thread {
    uint32_t index = 0;
    std::array<uint32_t, BarrierKernel::kValues> v{};
    /// Its word of shared memory.
    uint32_t offered = 0;
    uint32_t result = 0;
  };
  using Group = std::vector<Thread*>;

  struct Loop {
    uint32_t trip = 0;
    Group continued;
    Group left;
  };

  static void join(Group& group, const Group& others) {
    group.insert(group.end(), others.begin(), others.end());
  }

  bool holds(const Statement& s, const Thread& thread) {
    const uint32_t mixed = (thread.v[s.a] + s.constant) >> 9;
    switch (s.condition) {
      case BarrierKernel::Condition::kOften:
        return (mixed & 1) == 0;
      case BarrierKernel::Condition::kRarely:
        return (mixed & 7) == 0;
      case BarrierKernel::Condition::kOddThread:
        return (thread.index & 1) != 0;
      case BarrierKernel::Condition::kSomeTrips:
        return ((loops_[s.loop].trip + block_ + BarrierKernel::kN + s.constant) & 3) == 0;
      default:
        return false;
    }
  }

  /// Takes out of the group, and returns, those for which the condition holds.
  Group split(const Statement& s, Group& group) {
    Group chosen;
    for (Thread* thread : std::exchange(group, {}))
      (holds(s, *thread) ? chosen : group).push_back(thread);
    return chosen;
  }

  /// Returns those that come out at the end.
  Group run(const BarrierKernel::Statements& statements, Group group) {
    for (const Statement& statement : statements) run(statement, group);
    return group;
  }

  void run(const Statement& s, Group& group) {
    switch (s.kind) {
      case Statement::Kind::kCompute:
        for (Thread* t : group) t->v[s.d] = t->v[s.a] * 40503 + (t->v[s.b] >> 7) + s.constant;
        break;
      case Statement::Kind::kIf: {
        const Group taken = run(s.first, split(s, group));
        group = run(s.second, group);
        join(group, taken);
        break;
      }
      case Statement::Kind::kLoop:
        group = run_loop(s, group);
        break;
      case Statement::Kind::kBreak:
        join(loops_[s.loop].left, split(s, group));
        break;
      case Statement::Kind::kContinue:
        join(loops_[s.loop].continued, split(s, group));
        break;
      case Statement::Kind::kReturn:
        for (Thread* thread : split(s, group)) thread->result = thread->v[s.d];
        break;
      default:
        communicate(s, group);
    }
  }

  Group run_loop(const Statement& s, Group group) {
    std::map<const Thread*, uint32_t> trips;
    for (const Thread* thread : group) {
      const std::array by_kind{s.constant % 5, BarrierKernel::kN, thread->v[s.a] >> 9 & 3};
      trips[thread] = by_kind[static_cast<size_t>(s.trips)] + 1;
    }
    Loop& loop = loops_[s.id] = {};
    while (!group.empty()) {
      Group at_end = run(s.first, std::exchange(group, {}));
      join(at_end, std::exchange(loop.continued, {}));
      ++loop.trip;
      for (Thread* thread : at_end)
        (loop.trip < trips[thread] ? group : loop.left).push_back(thread);
    }
    return loop.left;
  }

  void communicate(const Statement& s, const Group& group) {
    if (s.kind == Statement::Kind::kCount) {
      Group others = group;
      const auto count = static_cast<uint32_t>(split(s, others).size());
      for (Thread* thread : group) thread->v[s.d] += count;
    } else if (s.kind == Statement::Kind::kBroadcast) {
      const size_t speaker = (loops_[s.loop].trip + s.constant) % threads_.size();
      for (const Thread* thread : group) {
        if (thread->index == speaker) scalar_ = thread->v[s.a];
      }
      for (Thread* thread : group) thread->v[s.d] += scalar_;
    } else {
      for (Thread* thread : group) thread->offered = thread->v[s.a];
      for (Thread* thread : group)
        thread->v[s.d] += threads_[(thread->index + s.constant) % threads_.size()].offered;
    }
  }

  uint32_t block_;
  std::vector<Thread> threads_;
  uint32_t scalar_ = 0;
  /// By id.
  std::map<uint32_t, Loop> loops_;
};

}  // namespace

std::vector<uint32_t> run_on_host(const BarrierKernel& kernel) {
  std::vector<uint32_t> results;
  for (uint32_t block = 0; block < kernel.blocks; ++block)
    HostBlock(kernel, block).append_results(results);
  return results;
}

}  // namespace warpsim::test
