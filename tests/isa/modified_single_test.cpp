#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <random>

#include "isa/float_arithmetic.h"
#include "isa/semantics.h"

namespace warpsim::test {
namespace {

/// Mostly with few bits set and at the ends of the range, where ties, flushes and overflows are.
uint32_t awkward_single(std::mt19937& random) {
  constexpr std::array<uint32_t, 14> kExponents{0,   0,   1,   2,   63,  64,  103,
                                                126, 127, 127, 128, 253, 254, 255};
  const auto draw = [&random] { return static_cast<uint32_t>(random()); };
  const std::array<uint32_t, 5> fractions{0, 1U << draw() % 23, ~(draw() % 4),
                                          draw() << draw() % 23, draw()};
  const uint32_t exponent = draw() % 4 == 0 ? draw() % 256 : kExponents[draw() % kExponents.size()];
  return draw() << 31 | exponent << 23 | (fractions[draw() % fractions.size()] & 0x7fffff);
}

/// Every FP32 operation of the opcode that has a form.
std::vector<Operation> single_operations(Opcode opcode) {
  constexpr uint32_t kAny = kFlushToZero | kSaturate | kApproximate | kFullRange | kNegatedProduct |
                            kNegatedAddend | kTruncatedProduct;
  std::vector<Operation> operations;
  for (const Rounding rounding :
       {Rounding::kNearestEven, Rounding::kTowardZero, Rounding::kDown, Rounding::kUp}) {
    const uint32_t directed = rounding != Rounding::kNearestEven ? kDirected : 0;
    for (uint32_t modifiers = 0; modifiers <= kAny; ++modifiers) {
      const Operation operation{opcode, Type::kF32, Type::kF32, rounding,
                                static_cast<uint16_t>(modifiers | directed)};
      if ((modifiers & ~kAny) == 0 && find_form(operation) != nullptr)
        operations.push_back(operation);
    }
  }
  return operations;
}

TEST(ModifiedSingles, GiveTheBitsOfSoftFloatOnBothHostPaths) {
  using enum Opcode;
  std::mt19937 random(1);
  std::array<Row, 4> rows{};
  auto& [a, b, c, result] = rows;
  const Operands operands{{&result}, {&a, &b, &c}};
  for (const Opcode opcode :
       {kAdd, kSubtract, kMultiply, kMultiplyAdd, kDivide, kReciprocal, kSquareRoot,
        kReciprocalSquareRoot, kSine, kCosine, kLog2, kExp2, kTanh}) {
    const std::vector<Operation> operations = single_operations(opcode);
    ASSERT_GE(operations.size(), opcode == kTanh ? 2 : 4);
    for (size_t round = 0; round < 150 * operations.size(); ++round) {
      const Operation& operation = operations[round % operations.size()];
      for (Row& row : rows)
        std::ranges::generate(row, [&random] { return awkward_single(random); });
      // Some sums cancel, or nearly.
      c[0] = std::bit_cast<uint32_t>(-std::bit_cast<float>(a[0]) * std::bit_cast<float>(b[0]));
      b[1] = a[1] ^ 1U << 31;
      for (const HostPath path : {HostPath::kPortable, best_host_path()}) {
        find_form(operation)->routine(path)(operation, operands, kAllLanes);
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
          ASSERT_EQ(result[lane], float_arithmetic(operation, a[lane], b[lane], c[lane]))
              << fmt::format("opcode {}, rounding {}, modifiers {:x} of {:x} {:x} {:x}",
                             static_cast<int>(opcode), static_cast<int>(operation.rounding),
                             operation.modifiers, a[lane], b[lane], c[lane]);
        }
      }
    }
  }
}

}  // namespace
}  // namespace warpsim::test
