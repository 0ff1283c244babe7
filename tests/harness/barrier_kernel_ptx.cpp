#include <fmt/format.h>

#include <array>

#include "harness/barrier_kernel.h"
#include "harness/kernel_bench.h"

namespace warpsim::test {
namespace {

constexpr const char* kExchangeFunction = R"(
.func (.reg .u32 taken) exchange(.reg .u32 own, .reg .u32 other, .reg .u32 value) {
  st.shared.u32 [own], value; bar.sync 0; ld.shared.u32 taken, [other]; bar.sync 0; ret;
})";

/// Prints blocks that each end in jumps, and so can stand in any order.
class ShufflingPrinter {
 public:
  explicit ShufflingPrinter(uint32_t seed) : random_(seed) {}

  std::string print(const BarrierKernel& kernel) {
    std::string text = fmt::format(
        ".reg .b32 n, id, own, result, v<{0}>, i<{1}>, trips<{1}>, x<{1}>, y<{1}>, z<{1}>;\n"
        ".reg .pred q<{1}>; .shared .u32 scalar;\n"
        "ld.global.u32 n, [%rd0]; mad.lo.u32 id, %ctaid.x, %ntid.x, %r0; add.u32 id, id, 1;\n"
        "mad.wide.u32 %rd2, id, 4, %rd0; mad.lo.u32 own, %r0, 4, tile; mov.u32 i0, 0;\n",
        BarrierKernel::kValues, kernel.statement_count + 1);
    for (uint32_t i = 0; i < BarrierKernel::kValues; ++i)
      text += fmt::format("mul.lo.u32 v{}, id, {};\n", i, 2654435761U * (2 * i + 1));
    text += "bra start;\n";

    begin("start");
    print(kernel.body);
    add("mov.u32 result, 0;");
    for (uint32_t i = 0; i < BarrierKernel::kValues; ++i)
      add(fmt::format("mad.lo.u32 result, result, 31, v{};", i));
    fall_into("finish");
    add("st.global.u32 [%rd2], result; ret;");
    // Not std::shuffle, whose order differs between libraries.
    for (size_t i = 1; i < blocks_.size(); ++i) std::swap(blocks_[i], blocks_[random_() % (i + 1)]);
    for (const std::string& block : blocks_) text += block + "\n";
    return kernel_of(text, kExchangeFunction);
  }

 private:
  using Statement = BarrierKernel::Statement;

  static std::string label(const char* role, uint32_t id) { return role + std::to_string(id); }

  void begin(const std::string& name) { blocks_.push_back(name + ":"); }
  void add(const std::string& code) { blocks_.back() += " " + code; }
  void jump(const std::string& target) { add("bra " + target + ";"); }
  void fall_into(const std::string& name) {
    jump(name);
    begin(name);
  }

  /// Ends the block on the statement's predicate, and begins `next`, which is one of the two.
  void branch(const Statement& s, const std::string& yes, const std::string& no,
              const std::string& next) {
    add(random_() % 2 == 0 ? fmt::format("@q{} bra {}; bra {};", s.id, yes, no)
                           : fmt::format("@!q{} bra {}; bra {};", s.id, no, yes));
    begin(next);
  }

  void test(const Statement& s) {
    constexpr std::array kTests{
        "add.u32 x{0}, v{1}, {2}; and.b32 y{0}, x{0}, 512; setp.eq.u32 q{0}, y{0}, 0;",
        "add.u32 x{0}, v{1}, {2}; and.b32 y{0}, x{0}, 3584; setp.eq.u32 q{0}, y{0}, 0;",
        "and.b32 y{0}, %r0, 1; setp.ne.u32 q{0}, y{0}, 0;",
        "add.u32 x{0}, i{3}, %ctaid.x; add.u32 x{0}, x{0}, n; add.u32 x{0}, x{0}, {2}; "
        "and.b32 y{0}, x{0}, 3; setp.eq.u32 q{0}, y{0}, 0;",
        "mul.lo.u32 y{0}, n, 1000; setp.eq.u32 q{0}, y{0}, i{3};"};
    add(fmt::format(fmt::runtime(kTests[static_cast<size_t>(s.condition)]), s.id, s.a, s.constant,
                    s.loop));
  }

  void print(const BarrierKernel::Statements& statements) {
    for (const Statement& statement : statements) print(statement);
  }

  void print(const Statement& s) {
    const std::string after = label("end", s.id);
    const std::string taken = label("then", s.id);
    switch (s.kind) {
      case Statement::Kind::kCompute:
        add(
            fmt::format("shr.u32 x{0}, v{3}, 7; add.u32 y{0}, x{0}, {4}; "
                        "mad.lo.u32 v{1}, v{2}, 40503, y{0};",
                        s.id, s.d, s.a, s.b, s.constant));
        break;
      case Statement::Kind::kIf:
        test(s);
        branch(s, taken, label("else", s.id), taken);
        print(s.first);
        jump(after);
        begin(label("else", s.id));
        print(s.second);
        fall_into(after);
        break;
      case Statement::Kind::kLoop:
        print_loop(s);
        break;
      case Statement::Kind::kBreak:
      case Statement::Kind::kContinue:
        test(s);
        branch(s, label(s.kind == Statement::Kind::kBreak ? "end" : "next", s.loop), after, after);
        break;
      case Statement::Kind::kReturn:
        test(s);
        branch(s, taken, after, taken);
        add(fmt::format(fmt::runtime(s.constant % 2 == 0 ? "st.global.u32 [%rd2], v{}; ret;"
                                                         : "mov.u32 result, v{}; bra finish;"),
                        s.d));
        begin(after);
        break;
      default:
        communicate(s);
    }
  }

  void print_loop(const Statement& s) {
    constexpr std::array kTrips{"mov.u32 x{0}, {1};", "mov.u32 x{0}, n;",
                                "bfe.u32 x{0}, v{2}, 9, 2;"};
    add(fmt::format(fmt::runtime(kTrips[static_cast<size_t>(s.trips)]), s.id, s.constant % 5, s.a));
    add(fmt::format("add.u32 trips{0}, x{0}, 1; mov.u32 i{0}, 0;", s.id));
    const std::string top = label("top", s.id);
    const std::string end = label("end", s.id);
    const std::string goes_on = fmt::format("setp.lt.u32 q{0}, i{0}, trips{0};", s.id);
    const bool tests_first = s.form <= BarrierKernel::LoopForm::kWhile;
    fall_into(top);
    if (tests_first) {
      add(goes_on);
      branch(s, label("body", s.id), end, label("body", s.id));
    }
    print(s.first);
    fall_into(label("next", s.id));
    add(fmt::format("add.u32 i{0}, i{0}, 1;", s.id));
    if (tests_first) {
      jump(top);
      begin(end);
    } else {
      add(goes_on);
      branch(s, top, end, end);
    }
  }

  void communicate(const Statement& s) {
    // Of the id, the value to offer, the constant and the loop. Each leaves what it got in z.
    const std::string find_other =
        "add.u32 x{0}, %r0, {2}; rem.u32 x{0}, x{0}, %ntid.x; mad.lo.u32 y{0}, x{0}, 4, tile; ";
    const std::array ways{
        find_other +
            "st.shared.u32 [own], v{1}; bar.sync 0; ld.shared.u32 z{0}, [y{0}]; bar.sync 0;",
        find_other + "call (z{0}), exchange, (own, y{0}, v{1});",
        std::string("bar.sync 0; add.u32 x{0}, i{3}, {2}; rem.u32 y{0}, x{0}, %ntid.x; "
                    "setp.eq.u32 q{0}, y{0}, %r0; @q{0} st.shared.u32 [scalar], v{1}; bar.sync 0; "
                    "ld.shared.u32 z{0}, [scalar];"),
        std::string("bar.red.popc.u32 z{0}, 0, q{0};")};
    if (s.kind == Statement::Kind::kCount) test(s);
    const auto way = static_cast<size_t>(s.kind) - static_cast<size_t>(Statement::Kind::kExchange);
    add(fmt::format(fmt::runtime(ways[way]), s.id, s.a, s.constant, s.loop));
    add(fmt::format("add.u32 v{0}, v{0}, z{1};", s.d, s.id));
  }

  std::mt19937 random_;
  std::vector<std::string> blocks_;
};

}  // namespace

std::string shuffled_ptx(const BarrierKernel& kernel) {
  return ShufflingPrinter(kernel.seed).print(kernel);
}

}  // namespace warpsim::test
