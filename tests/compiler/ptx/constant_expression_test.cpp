#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "harness/kernel_bench.h"
#include "harness/seeds.h"

namespace warpsim::test {
namespace {

uint64_t bits_of_expression(const std::string& text) {
  const ptx::Module module =
      ptx::parse(fmt::format("{}.global .b64 g = {};", kPtxHeader, text), "a.ptx");
  return module.variables[0].initializer[0].value;
}

/// Grows an expression and its value together. Values are kept as the numbers that they stand for,
/// so that the host's 128-bit arithmetic needs no cases for signs.
class RandomExpression {
 public:
  struct Term {
    std::string text;
    /// Of its outermost operator.
    int precedence = kUnary;
    __int128_t value = 0;
    bool is_unsigned = false;
  };

  explicit RandomExpression(uint32_t seed) : random_(seed) {}

  Term integer(int depth) {
    if (depth == 0) return literal();
    const Term a = integer(depth - 1);
    const uint64_t choice = random_() % 10;
    if (choice < 2) return unary(a);
    const Term b = integer(static_cast<int>(random_() % static_cast<uint64_t>(depth)));
    if (choice == 2) return conditional(a, b, integer(depth - 1));
    if (choice == 3 && depth < 3) return comparison_of_reals();
    return binary(a, b);
  }

  /// Always in brackets or a literal.
  std::pair<std::string, double> real(int depth) {
    if (depth == 0) {
      const double value = std::ldexp(static_cast<double>(1 + random_() % 99999) / 7, -10);
      return {random_() % 2 == 0 ? fmt::format("{:.17e}", value)
                                 : fmt::format("0d{:016X}", std::bit_cast<uint64_t>(value)),
              value};
    }
    const auto [left, a] = real(depth - 1);
    const auto [right, b] = real(0);
    const size_t op = random_() % 4;
    return {fmt::format("(-{} {} {})", left, std::string_view("+-*/")[op], right),
            std::array{-a + b, -a - b, -a * b, -a / b}[op]};
  }

 private:
  static constexpr int kUnary = 11;

  static __int128_t as_type(__uint128_t value, bool is_unsigned) {
    if (is_unsigned) return static_cast<uint64_t>(value);
    return static_cast<int64_t>(value);
  }
  static Term term(std::string text, int precedence, __uint128_t value, bool is_unsigned) {
    return {std::move(text), precedence, as_type(value, is_unsigned), is_unsigned};
  }
  static __uint128_t raw(__int128_t value) { return static_cast<__uint128_t>(value); }
  static __uint128_t flag(bool holds) { return holds ? 1 : 0; }
  static std::string within(const Term& inner, int precedence) {
    return inner.precedence >= precedence ? inner.text : "(" + inner.text + ")";
  }

  Term literal() {
    const uint64_t all = random_();
    const uint64_t value = all >> std::array{0, 1, 32, 56, 61, 63}[random_() % 6];
    const bool marked = random_() % 5 == 0;
    const std::array texts{fmt::format("{}", value), fmt::format("{:#x}", value),
                           fmt::format("0{:o}", value), fmt::format("{:#b}", value)};
    return term(texts[random_() % 4] + (marked ? "U" : ""), kUnary, value,
                marked || value >> 63 != 0);
  }

  Term unary(const Term& a) {
    const std::string text = within(a, kUnary);
    const std::array all{term("-" + text, kUnary, -raw(a.value), a.is_unsigned),
                         term("+" + text, kUnary, raw(a.value), a.is_unsigned),
                         term("!" + text, kUnary, flag(a.value == 0), false),
                         term("~" + text, kUnary, ~raw(a.value), true),
                         term("(.s64)" + text, kUnary, raw(a.value), false),
                         term("(.u64)" + text, kUnary, raw(a.value), true)};
    return all[random_() % all.size()];
  }

  static Term conditional(const Term& test, const Term& a, const Term& b) {
    const Term& chosen = test.value != 0 ? a : b;
    return {fmt::format("{} ? {} : {}", within(test, 1), a.text, b.text), 0, chosen.value,
            chosen.is_unsigned};
  }

  Term comparison_of_reals() {
    const auto [left, a] = real(1);
    const auto [right, b] = real(1);
    return term(left + " < " + right, 7, flag(a < b), false);
  }

  Term binary(const Term& a, const Term& b) {
    const bool common = a.is_unsigned || b.is_unsigned;
    const __int128_t x = as_type(raw(a.value), common);
    const __int128_t y = as_type(raw(b.value), common);
    const auto count = static_cast<uint32_t>(y & 63);
    std::vector<Term> all{term("||", 1, flag(x != 0 || y != 0), false),
                          term("&&", 2, flag(x != 0 && y != 0), false),
                          term("|", 3, raw(x | y), common),
                          term("^", 4, raw(x ^ y), common),
                          term("&", 5, raw(x & y), common),
                          term("==", 6, flag(x == y), false),
                          term("!=", 6, flag(x != y), false),
                          term("<", 7, flag(x < y), false),
                          term("<=", 7, flag(x <= y), false),
                          term(">", 7, flag(x > y), false),
                          term(">=", 7, flag(x >= y), false),
                          term("<<", 8, raw(a.value) << count, a.is_unsigned),
                          term(">>", 8, raw(a.value >> count), a.is_unsigned),
                          term("+", 9, raw(x + y), common),
                          term("-", 9, raw(x - y), common),
                          term("*", 10, raw(x) * raw(y), common)};
    if (y != 0) {
      all.push_back(term("/", 10, raw(x / y), common));
      all.push_back(term("%", 10, raw(as_type(raw(x), true) % as_type(raw(y), true)), true));
    }
    Term result = all[random_() % all.size()];
    result.text = fmt::format("{} {} {}", within(a, result.precedence), result.text,
                              within(b, result.precedence + 1));
    return result;
  }

  std::mt19937_64 random_;
};

TEST(ConstantExpressions, RandomOnesHaveTheValuesThatTheyWereGrownWith) {
  for (uint32_t seed = 0; seed < random_kernel_count(3000); ++seed) {
    RandomExpression random(seed);
    const RandomExpression::Term whole = random.integer(1 + static_cast<int>(seed % 6));
    ASSERT_EQ(bits_of_expression(whole.text), static_cast<uint64_t>(whole.value)) << whole.text;
    ASSERT_EQ(bits_of_expression("(" + whole.text + ") * 0 - 1 > 0"), whole.is_unsigned ? 1 : 0)
        << whole.text;
    const auto [text, value] = random.real(3);
    ASSERT_EQ(bits_of_expression(text), std::bit_cast<uint64_t>(value)) << text;
  }
}

// The values are those that ptxas 13.0 puts in a cubin's data.
TEST(ConstantExpressions, FollowPtxasWhereItDiffersFromC) {
  const std::vector<std::pair<std::string, int64_t>> recorded{
      {"7%-3", 7},
      {"(7 % 3) > -1", 0},
      {"~1 > 0", 1},
      {"1 << 65", 2},
      {"-8 >> 64", -8},
      {"-8 >> 1U", -4},
      {"1--1", 2},
      {"(1 ? -1 : 1U) > 0", 0},
      {"0x1e+1", 31},
      {"-9223372036854775808 > 0", 1},
      {"WARP_SZ > -1", 1},
      {"1.e3", std::bit_cast<int64_t>(1000.0)},
      {"1 ? 2 : 0 ? 3 : 4", 2},
      {".5e1", std::bit_cast<int64_t>(5.0)}};
  for (const auto& [text, value] : recorded)
    EXPECT_EQ(bits_of_expression(text), static_cast<uint64_t>(value)) << text;
}

TEST(ConstantExpressions, TheLeastNumberOverMinusOneWraps) {
  EXPECT_EQ(bits_of_expression("(1 << 63) / -1"), uint64_t{1} << 63);
}

TEST(ConstantExpressions, MeaninglessOnesAreRefusedByLine) {
  for (const char* text : {"1 / 0", "0 && 1 % 0", "1.0 / 0.0", "1.5 + 1", "~1.5", "1.5 & 2.5",
                           "1.5 ? 1 : 2", "(.u32)1", "(1 + 2", "1 +", "1 ? 2", "0xf0(1)", "08"}) {
    EXPECT_THAT([&] { bits_of_expression(text); }, throws_with<InputError>("a.ptx:4: ")) << text;
  }
}

TEST(ConstantExpressions, ArithmeticOnASingleIsRefusedByName) {
  for (const std::string text : {"(0f3fc00000) * 2.0", "-(0f3fc00000)"}) {
    KernelBench bench("gtx480");
    EXPECT_THAT([&] { bench.lower(kernel_of("mov.f32 %f1, " + text + ";")); },
                throws_with<UnsupportedError>("arithmetic on a 0f literal"));
  }
}

TEST(ConstantExpressions, NestingIsBoundedButLengthIsNot) {
  for (const char* opening : {"(", "-", "~", "(.s64)", "1?", "1*("}) {
    EXPECT_THAT([&] { bits_of_expression(repeated(opening, 100000)); },
                throws_with<InputError>("nest more than 32 deep"));
  }
  EXPECT_EQ(bits_of_expression(repeated("1+", 10000) + "0"), 10000);
  EXPECT_EQ(bits_of_expression(repeated("0?1:", 10000) + "7"), 7);
}

}  // namespace
}  // namespace warpsim::test
