#include "compiler/translate/suffixes.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "compiler/translate/builder.h"

namespace warpsim {

bool Suffixes::take(std::string_view name) {
  const auto found = std::find(left_.begin(), left_.end(), name);
  if (found == left_.end()) return false;
  left_.erase(found);
  return true;
}

std::optional<uint8_t> Suffixes::take_one_of(std::initializer_list<std::string_view> names) {
  uint8_t position = 0;
  for (const std::string_view name : names) {
    if (take(name)) return position;
    ++position;
  }
  return std::nullopt;
}

uint8_t Suffixes::require_one_of(std::initializer_list<std::string_view> names) {
  const std::optional<uint8_t> position = take_one_of(names);
  if (!position) throw UndefinedOperation{};
  return *position;
}

void Suffixes::drop_starting_with(std::string_view prefix) {
  std::erase_if(left_, [prefix](std::string_view name) { return name.starts_with(prefix); });
}

Type Suffixes::take_type() {
  for (auto name = left_.begin(); name != left_.end(); ++name) {
    if (const std::optional<Type> type = type_named(*name)) {
      left_.erase(name);
      return *type;
    }
  }
  throw UndefinedOperation{};
}

Element Suffixes::take_element() {
  for (auto name = left_.begin(); name != left_.end(); ++name) {
    const auto* found = std::ranges::find(kElements, *name, &ElementInfo::name);
    if (found == kElements.end()) continue;
    left_.erase(name);
    return static_cast<Element>(found - kElements.begin());
  }
  throw UndefinedOperation{};
}

MatrixProduct Suffixes::take_shape() {
  for (const std::string_view name : left_) {
    MatrixProduct shape;
    int length = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): three digits cannot overflow.
    std::sscanf(std::string(name).c_str(), "m%3hun%3huk%3hu%n", &shape.m, &shape.n, &shape.k,
                &length);
    if (static_cast<size_t>(length) == name.size() && take(name)) return shape;
  }
  throw UndefinedOperation{};
}

uint32_t Suffixes::take_vector_length() { return 1U << take_one_of({"", "v2", "v4"}).value_or(0); }

Operation Suffixes::take_operation(Opcode opcode) {
  static constexpr std::array<std::pair<std::string_view, Modifier>, 9> kFlags{
      {{"ftz", kFlushToZero},
       {"sat", kSaturate},
       {"relu", kRelu},
       {"satfinite", kSaturateFinite},
       {"NaN", kPropagateNan},
       {"approx", kApproximate},
       {"full", kFullRange},
       {"clamp", kClamp},
       {"shiftamt", kShiftAmount}}};
  Operation operation{opcode, take_type()};
  for (const auto& [name, flag] : kFlags) {
    if (take(name)) operation.modifiers |= flag;
  }
  take("wrap");
  std::optional<uint8_t> rounding = take_one_of({"rni", "rzi", "rmi", "rpi"});
  if (rounding) {
    operation.modifiers |= kIntegral;
  } else {
    rounding = take_one_of({"rn", "rz", "rm", "rp", "rna"});
  }
  operation.rounding = static_cast<Rounding>(rounding.value_or(0));
  if (operation.rounding != Rounding::kNearestEven) operation.modifiers |= kDirected;
  return operation;
}

}  // namespace warpsim
