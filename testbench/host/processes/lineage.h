#pragma once

#include <sys/types.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

// The order of a run's processes: that in which they would first use the GPU, if each waited for
// every child that it starts. Unlike the order in which they do, it is the same in every run.
namespace warpsim {

/// The birth of a process or a thread. The clock is coarse, but numbers are given out in order.
struct Moment {
  uint64_t ticks = 0;
  pid_t pid = 0;

  auto operator<=>(const Moment&) const = default;
};

Moment moment_now();

struct ProcessFacts {
  Moment birth;
  pid_t parent = 0;
  uint64_t cpu_ticks = 0;
};

/// Nothing if it has ended.
std::optional<ProcessFacts> facts_of(pid_t process);

/// Whether a child that was born between the two is alive. True if the system does not tell.
bool has_living_child(pid_t parent, Moment after, Moment before);

/// warpsim's own process, and when it started the command.
struct RunRoot {
  pid_t pid = 0;
  Moment since{};
};

/// The births from the command's down to this process's, and then the present moment.
using Lineage = std::vector<Moment>;

Lineage own_lineage(const RunRoot& root);

/// Whether a process is alive whose first use of the GPU, however late, would come before this one.
bool has_living_elder(const Lineage& lineage, const RunRoot& root);

}  // namespace warpsim
