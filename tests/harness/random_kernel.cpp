#include "harness/random_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/kernel_bench.h"

namespace warpsim::test {
namespace {

constexpr uint32_t kLocalWords = 8;
constexpr uint32_t kDeepest = 4;

struct RandomOperation {
  /// Of d, a and b.
  const char* ptx;
  uint32_t (*host)(uint32_t, uint32_t);
};

constexpr auto kRandomOperations = std::to_array<RandomOperation>({
    {"add.u32 v{}, v{}, v{};", [](uint32_t a, uint32_t b) { return a + b; }},
    {"sub.u32 v{}, v{}, v{};", [](uint32_t a, uint32_t b) { return a - b; }},
    {"xor.b32 v{}, v{}, v{};", [](uint32_t a, uint32_t b) { return a ^ b; }},
    {"mad.lo.u32 v{}, v{}, 40503, v{};", [](uint32_t a, uint32_t b) { return a * 40503 + b; }},
    {"mul.hi.u32 v{}, v{}, v{};",
     [](uint32_t a, uint32_t b) { return high_word(uint64_t{a} * b); }},
    {"shf.l.wrap.b32 v{0}, v{1}, v{1}, v{2};",
     [](uint32_t a, uint32_t b) { return std::rotl(a, static_cast<int>(b % 32)); }},
    {"mov.u32 v{0}, v{1};", [](uint32_t a, uint32_t /*b*/) { return a; }},
    {"mov.u32 v{0}, 12345;", [](uint32_t /*a*/, uint32_t /*b*/) { return 12345U; }},
});

/// For the thread's own words in each space: d = a + the word that a picks, which b replaces. They
/// are written as compilers write, with a new register for each value.
constexpr auto kPrivateSwaps = std::to_array<const char*>({
    "and.b32 x{3}, v{0}, 28; add.u32 y{3}, x{3}, array; ld.local.u32 z{3}, [y{3}]; "
    "st.local.u32 [y{3}], v{1}; add.u32 v{2}, z{3}, v{0};",
    "and.b32 x{3}, v{0}, 28; add.u32 y{3}, x{3}, %r4; ld.shared.u32 z{3}, [y{3}]; "
    "add.u32 %r2, z{3}, v{0}; st.shared.u32 [y{3}], v{1}; mov.u32 v{2}, %r2;",
    "shr.u32 x{3}, v{0}, 2; or.b32 y{3}, x{3}, -8; cvt.s64.s32 %rd4, y{3}; shl.b64 w{3}, %rd4, 2; "
    "add.s64 %rd4, %rd3, w{3}; ld.global.u32 z{3}, [%rd4+32]; st.global.u32 [%rd4+32], v{1}; "
    "add.u32 v{2}, z{3}, v{0};",
});

/// True for about half of the threads or, for exits and breaks, for fewer.
bool holds(uint32_t a, uint32_t b, bool rarely) { return ((a ^ b) >> 3 & (rarely ? 7 : 1)) == 0; }

}  // namespace

struct RandomKernel::Thread {
  std::vector<uint32_t> v;
  std::array<std::array<uint32_t, kLocalWords>, kPrivateSwaps.size()> own{};
  bool ended = false;
};

RandomKernel::RandomKernel(uint32_t seed) : random_(seed) {
  blocks = 1 + below(5);
  threads = 1 + below(96);
  registers_ = 4 + below(seed % 3 == 0 ? 140 : 24);
  body_ = generate(12 + below(20), 0, false);
}

RandomKernel::Statements RandomKernel::generate(uint32_t count, uint32_t depth, bool in_loop) {
  using Kind = Statement::Kind;
  Statements statements;
  while (statements.size() < count) {
    const auto kind = below(2) == 0 ? Kind::kCompute : static_cast<Kind>(below(8));
    const bool nests = kind == Kind::kIf || kind == Kind::kLoop;
    if ((nests && depth == kDeepest) || (kind == Kind::kBreak && !in_loop) ||
        (kind == Kind::kExchange && depth != 0) || (kind == Kind::kExit && below(4) != 0)) {
      continue;
    }
    Statement statement{kind,        below(registers_), below(registers_), below(registers_),
                        below(1000), ++statements_made_};
    if (nests) statement.first = generate(1 + below(5), depth + 1, in_loop || kind == Kind::kLoop);
    if (kind == Kind::kIf) statement.second = generate(below(4), depth + 1, in_loop);
    statements.push_back(std::move(statement));
  }
  return statements;
}

std::string RandomKernel::print(const Statements& statements, uint32_t loop) const {
  std::string text;
  for (const Statement& statement : statements) text += print(statement, loop) + "\n";
  return text;
}

std::string RandomKernel::print(const Statement& s, uint32_t loop) const {
  using Kind = Statement::Kind;
  std::string operation = fmt::format(
      fmt::runtime(kRandomOperations[s.choice % kRandomOperations.size()].ptx), s.d, s.a, s.b);
  const std::string test =
      fmt::format("xor.b32 %r1, v{}, v{}; and.b32 %r1, %r1, {}; setp.eq.u32 %p1, %r1, 0; ", s.a,
                  s.b, s.kind >= Kind::kBreak ? 56 : 8);
  switch (s.kind) {
    case Kind::kCompute:
      return operation;
    case Kind::kGuarded:
      return test + "@%p1 " + operation;
    case Kind::kLocal:
      return fmt::format(fmt::runtime(kPrivateSwaps[s.choice % kPrivateSwaps.size()]), s.a, s.b,
                         s.d, s.id);
    case Kind::kIf:
      return fmt::format("{0}@!%p1 bra else{1};\n{2}bra end{1};\nelse{1}: {3}end{1}:", test, s.id,
                         print(s.first, loop), print(s.second, loop));
    case Kind::kLoop:
      return fmt::format(
          "and.b32 trips{0}, v{1}, 3;\ntop{0}: {2}sub.s32 trips{0}, trips{0}, 1; setp.ge.s32 %p1, "
          "trips{0}, 0; @%p1 bra top{0};\nend{0}:",
          s.id, s.a, print(s.first, s.id));
    case Kind::kBreak:
      return fmt::format("{}@%p1 bra end{};", test, loop);
    case Kind::kExit:
      return fmt::format("{0}@%p1 st.global.u32 [%rd2], v{1}; @%p1 exit;", test, s.d);
    case Kind::kExchange:
      return fmt::format(
          "mad.lo.u32 %r1, %r0, 4, tile; st.shared.u32 [%r1], v{}; bar.sync 0; add.u32 %r1, %r0, "
          "{}; rem.u32 %r1, %r1, %ntid.x; "
          "mad.lo.u32 %r1, %r1, 4, tile; ld.shared.u32 v{}, [%r1]; bar.sync 0;",
          s.a, s.choice, s.d);
  }
  return "";
}

std::string RandomKernel::ptx() const {
  std::string text = fmt::format(
      ".reg .b32 v<{0}>, trips<{1}>, x<{1}>, y<{1}>, z<{1}>; .reg .b64 w<{1}>;\n"
      ".local .align 4 .b8 array[{2}]; .shared .align 4 .b8 own[{3}];\n"
      "mad.lo.u32 %r3, %ctaid.x, %ntid.x, %r0; mad.wide.u32 %rd2, %r3, 4, %rd0;\n"
      "mad.lo.u32 %r4, %r0, {2}, own; mad.wide.u32 %rd3, %r3, {2}, %rd0; add.u64 %rd3, %rd3, "
      "{4};\n",
      registers_, statements_made_ + 1, 4 * kLocalWords, 4 * kLocalWords * threads,
      4 * blocks * threads);
  for (uint32_t i = 0; i < kLocalWords; ++i) {
    text += fmt::format(
        "st.local.u32 [array+{0}], 0; st.shared.u32 [%r4+{0}], 0; st.global.u32 [%rd3+{0}], 0;\n",
        4 * i);
  }
  for (uint32_t i = 0; i < registers_; ++i)
    text += fmt::format("mad.lo.u32 v{0}, %r3, {1}, {0};\n", i, 2654435761U * (i + 1));
  text += print(body_, 0) + "mov.u32 %r1, 0;\n";
  for (uint32_t i = 0; i < registers_; ++i)
    text += fmt::format("mad.lo.u32 %r1, %r1, 31, v{};\n", i);
  return kernel_of(text + "st.global.u32 [%rd2], %r1;");
}

RandomKernel::Flow RandomKernel::execute(const Statements& statements, Thread& thread) {
  for (const Statement& statement : statements) {
    if (const Flow flow = execute(statement, thread); flow != Flow::kNext) return flow;
  }
  return Flow::kNext;
}

RandomKernel::Flow RandomKernel::execute(const Statement& s, Thread& thread) {
  using Kind = Statement::Kind;
  std::vector<uint32_t>& v = thread.v;
  const bool taken = holds(v[s.a], v[s.b], s.kind >= Kind::kBreak);
  if (s.kind == Kind::kCompute || (s.kind == Kind::kGuarded && taken)) {
    v[s.d] = kRandomOperations[s.choice % kRandomOperations.size()].host(v[s.a], v[s.b]);
  }
  if (s.kind == Kind::kLocal) {
    auto& words = thread.own[s.choice % kPrivateSwaps.size()];
    v[s.d] = std::exchange(words[v[s.a] / 4 % kLocalWords], v[s.b]) + v[s.a];
  }
  if (s.kind == Kind::kIf) return execute(taken ? s.first : s.second, thread);
  if (s.kind == Kind::kBreak && taken) return Flow::kBreak;
  if (s.kind == Kind::kExit && taken) {
    v = {v[s.d]};
    return Flow::kExit;
  }
  Flow flow = Flow::kNext;
  for (uint32_t trips = s.kind == Kind::kLoop ? v[s.a] % 4 + 1 : 0;
       trips > 0 && flow == Flow::kNext; --trips)
    flow = execute(s.first, thread);
  return flow == Flow::kExit ? flow : Flow::kNext;
}

std::vector<uint32_t> RandomKernel::expected() const {
  std::vector<Thread> all(size_t{blocks} * threads);
  for (uint32_t id = 0; id < all.size(); ++id) {
    for (uint32_t i = 0; i < registers_; ++i) all[id].v.push_back(id * 2654435761U * (i + 1) + i);
  }
  // The tiles of all blocks, end to end.
  std::vector<uint32_t> tiles(all.size());
  for (const Statement& s : body_) {
    const bool exchanges = s.kind == Statement::Kind::kExchange;
    for (size_t id = 0; id < all.size() && exchanges; ++id)
      tiles[id] = all[id].ended ? tiles[id] : all[id].v[s.a];
    for (size_t id = 0; id < all.size(); ++id) {
      if (all[id].ended) continue;
      if (exchanges) all[id].v[s.d] = tiles[id / threads * threads + (id + s.choice) % threads];
      all[id].ended = execute(s, all[id]) == Flow::kExit;
    }
  }
  std::vector<uint32_t> results;
  for (const Thread& thread : all) {
    results.push_back(0);
    for (const uint32_t value : thread.v) results.back() = results.back() * 31 + value;
  }
  return results;
}

}  // namespace warpsim::test
