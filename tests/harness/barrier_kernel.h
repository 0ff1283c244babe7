#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace warpsim::test {

/// A seeded, race-free kernel with barriers in every form of loop, around divergent branches and
/// loops, cold blocks and early returns. Each thread has a few values, and ends by storing a word.
class BarrierKernel {
 public:
  static constexpr uint32_t kValues = 4;
  static constexpr uint32_t kMostThreads = 128;
  /// The kernel's argument `n`, which compilers cannot see.
  static constexpr uint32_t kN = 2;

  enum class Condition : uint8_t {
    /// These differ between threads, and hold for a half and an eighth of them.
    kOften,
    kRarely,
    kOddThread,
    /// These are the same throughout a block, and depend on the trip of the loop around them.
    kSomeTrips,
    kNever,
  };
  enum class Trips : uint8_t { kConstant, kFromArgument, kByThread };
  enum class LoopForm : uint8_t { kFor, kWhile, kDo, kForever, kGoto };
  enum class Expectation : uint8_t { kNone, kLikely, kUnlikely };

  struct Statement {
    enum class Kind : uint8_t {
      kCompute,
      kIf,
      kLoop,
      // Each of these has a condition.
      kBreak,
      kContinue,
      kReturn,
      // These have barriers. A thread takes the value of another, inline or through a function
      // that is not inlined; all take one thread's from a shared scalar; or all count a condition.
      kExchange,
      kExchangeInCall,
      kBroadcast,
      kCount,
    };
    Kind kind{};
    uint32_t id = 0;
    /// The loop around it, or 0.
    uint32_t loop = 0;
    /// The value that it writes, the two that it reads, and a constant.
    uint32_t d = 0;
    uint32_t a = 0;
    uint32_t b = 0;
    uint32_t constant = 0;
    Condition condition{};
    Expectation expectation{};
    Trips trips{};
    LoopForm form{};
    std::vector<Statement> first{};
    std::vector<Statement> second{};
  };
  using Statements = std::vector<Statement>;

  explicit BarrierKernel(uint32_t kernel_seed);

  uint32_t seed;
  uint32_t blocks;
  uint32_t threads;
  Statements body;
  /// Ids go from 1 to this.
  uint32_t statement_count = 0;

 private:
  struct Context {
    uint32_t depth = 0;
    uint32_t loop = 0;
    /// All live threads of the block are here together, so there may be barriers.
    bool together = true;
    /// Some threads may leave the loop, or its trip, without missing a barrier.
    bool may_break = false;
    bool may_continue = false;
  };

  uint32_t below(uint32_t limit) { return static_cast<uint32_t>(random_() % limit); }
  Statement::Kind choose_kind(const Context& context);
  Statements generate(uint32_t count, const Context& context);
  void fill_if(Statement& statement, Context context);
  void fill_loop(Statement& statement, Context context);

  std::mt19937 random_;
};

/// What each thread of the grid stores, by running the kernel as plain host code.
std::vector<uint32_t> run_on_host(const BarrierKernel& kernel);

/// The PTX kernel `test`, with its blocks in shuffled order. It takes `n` from the word before its
/// results, which is the first of its buffer.
std::string shuffled_ptx(const BarrierKernel& kernel);

/// A CUDA program that prints a line for each kernel, with its results.
std::string cuda_program(const std::vector<BarrierKernel>& kernels);

}  // namespace warpsim::test
