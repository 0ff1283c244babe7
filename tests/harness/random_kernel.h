#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace warpsim::test {

/// A seeded kernel of nested divergent branches and loops, early exits, barriers, local arrays and
/// many live registers. It can be printed as PTX, or run as plain host code.
class RandomKernel {
 public:
  explicit RandomKernel(uint32_t seed);

  [[nodiscard]] std::string ptx() const;
  /// What the buffer holds afterwards: a word for each thread.
  [[nodiscard]] std::vector<uint32_t> expected() const;

  uint32_t blocks;
  uint32_t threads;

 private:
  struct Statement {
    enum class Kind : uint8_t { kCompute, kGuarded, kLocal, kIf, kLoop, kBreak, kExit, kExchange };
    Kind kind{};
    /// Registers, and a choice of operation or constant.
    uint32_t d = 0;
    uint32_t a = 0;
    uint32_t b = 0;
    uint32_t choice = 0;
    uint32_t id = 0;
    std::vector<Statement> first{};
    std::vector<Statement> second{};
  };
  using Statements = std::vector<Statement>;
  struct Thread;
  enum class Flow : uint8_t { kNext, kBreak, kExit };

  uint32_t below(uint32_t limit) { return static_cast<uint32_t>(random_() % limit); }
  Statements generate(uint32_t count, uint32_t depth, bool in_loop);
  [[nodiscard]] std::string print(const Statements& statements, uint32_t loop) const;
  [[nodiscard]] std::string print(const Statement& statement, uint32_t loop) const;
  static Flow execute(const Statements& statements, Thread& thread);
  static Flow execute(const Statement& statement, Thread& thread);

  std::mt19937 random_;
  uint32_t registers_;
  uint32_t statements_made_ = 0;
  Statements body_;
};

}  // namespace warpsim::test
