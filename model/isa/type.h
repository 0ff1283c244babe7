#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace warpsim {

/// PTX's types. An untyped .b8 to .b64 is the unsigned type of its width.
enum class Type : uint8_t {
  kPred,
  kU8,
  kU16,
  kU32,
  kU64,
  kS8,
  kS16,
  kS32,
  kS64,
  kF16,
  kBf16,
  kF16x2,
  kBf16x2,
  kTf32,
  kF32,
  kF64,
};

struct TypeInfo {
  std::string_view name;
  uint32_t bits;
};

inline constexpr std::array<TypeInfo, 16> kTypes{{{"pred", 1},
                                                  {"u8", 8},
                                                  {"u16", 16},
                                                  {"u32", 32},
                                                  {"u64", 64},
                                                  {"s8", 8},
                                                  {"s16", 16},
                                                  {"s32", 32},
                                                  {"s64", 64},
                                                  {"f16", 16},
                                                  {"bf16", 16},
                                                  {"f16x2", 32},
                                                  {"bf16x2", 32},
                                                  {"tf32", 32},
                                                  {"f32", 32},
                                                  {"f64", 64}}};

constexpr uint32_t bits_of(Type type) { return kTypes[static_cast<size_t>(type)].bits; }
constexpr uint32_t bytes_of(Type type) { return (bits_of(type) + 7) / 8; }
/// Registers that a value takes.
constexpr uint32_t words_of(Type type) { return bits_of(type) > 32 ? 2 : 1; }
constexpr bool is_signed(Type type) { return type >= Type::kS8 && type <= Type::kS64; }
constexpr bool is_float(Type type) { return type >= Type::kF16; }
constexpr bool is_pair(Type type) { return type == Type::kF16x2 || type == Type::kBf16x2; }

/// The type of one half of a pair; any other type itself.
constexpr Type element_of(Type type) {
  if (!is_pair(type)) return type;
  return type == Type::kF16x2 ? Type::kF16 : Type::kBf16;
}

constexpr std::optional<Type> type_named(std::string_view name) {
  for (size_t i = 0; i < kTypes.size(); ++i) {
    const std::string_view known = kTypes[i].name;
    const bool untyped =
        known[0] == 'u' && name.starts_with('b') && name.substr(1) == known.substr(1);
    if (name == known || untyped) return static_cast<Type>(i);
  }
  return std::nullopt;
}

class TypeSet {
 public:
  constexpr TypeSet(std::initializer_list<Type> types) {
    for (const Type type : types) bits_ |= 1U << static_cast<uint32_t>(type);
  }
  [[nodiscard]] constexpr bool contains(Type type) const {
    return (bits_ >> static_cast<uint32_t>(type) & 1) != 0;
  }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  uint32_t bits_ = 0;
};

}  // namespace warpsim
