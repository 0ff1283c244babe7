#include <algorithm>
#include <bit>
#include <cmath>

#include "isa/eight_bits.h"
#include "isa/forms/forms.h"
#include "isa/forms/lanewise.h"
#include "isa/forms/modified_single.h"
#include "isa/soft_float.h"

namespace warpsim {
namespace {

using Integer = __int128_t;

/// The value of a register's low bits as `type`. Results are held extended in the same way.
Integer as_integer(Type type, uint64_t bits) {
  const uint32_t spare = 64 - bits_of(type);
  if (is_signed(type)) return static_cast<int64_t>(bits << spare) >> spare;
  return bits << spare >> spare;
}

uint64_t clamp_to(Type type, Integer value) {
  const Integer limit = Integer{1} << (bits_of(type) - (is_signed(type) ? 1 : 0));
  return static_cast<uint64_t>(std::clamp(value, is_signed(type) ? -limit : 0, limit - 1));
}

uint64_t integer_to_integer(const Operation& operation, Integer value) {
  if (operation.has(kSaturate)) return clamp_to(operation.type, value);
  return static_cast<uint64_t>(as_integer(operation.type, static_cast<uint64_t>(value)));
}

uint64_t float_to_integer(const Operation& operation, const Real& value) {
  const Type type = operation.type;
  if (value.is_nan()) {
    const bool wide = operation.source_type == Type::kF64 || bits_of(type) == 64;
    return wide ? static_cast<uint64_t>(as_integer(type, uint64_t{1} << (bits_of(type) - 1))) : 0;
  }
  const Real whole = round_to_integral(value, operation.rounding);
  const bool huge = whole.is_infinite() || whole.exponent > 64;
  const Integer magnitude =
      huge ? Integer{1} << 64 : static_cast<Integer>(whole.significand << whole.exponent);
  return clamp_to(type, whole.negative ? -magnitude : magnitude);
}

uint64_t to_float(const Operation& operation, const Real& value) {
  const FloatFormat format = format_of(operation.type);
  const bool flush = operation.has(kFlushToZero) && operation.type == Type::kF32;
  const uint64_t bits =
      clamped(format, operation, encode(format, value, operation.rounding, flush));
  return operation.type == Type::kTf32 ? bits << 13 : bits;
}

/// Silicon does .rna in integer steps, which cut a NaN short, and with .satfinite lower it by one.
uint64_t nan_as_tf32(const Operation& operation, uint64_t bits) {
  if (operation.rounding != Rounding::kNearestAway)
    return format_of(Type::kTf32).canonical_nan() << 13;
  return ((bits >> 13) - (operation.has(kSaturateFinite) ? 1 : 0)) << 13;
}

/// A NaN keeps its sign and the top of its payload only to or from double precision.
uint64_t convert_nan(const Operation& operation, uint64_t bits) {
  const FloatFormat from = format_of(operation.source_type);
  const FloatFormat to = format_of(operation.type);
  if (operation.has(kSaturate)) return 0;
  if (operation.source_type == Type::kBf16 && operation.type == Type::kF32) return bits << 16;
  if (operation.type == Type::kTf32) return nan_as_tf32(operation, bits);
  if (operation.source_type != Type::kF64 && operation.type != Type::kF64)
    return to.canonical_nan();
  if (operation.has(kFlushToZero) && operation.source_type == Type::kF32)
    bits = from.canonical_nan();
  const uint64_t payload = bits << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
  const uint64_t sign = (bits & from.sign_bit()) != 0 ? to.sign_bit() : 0;
  return sign | to.infinity() | to.quiet_bit() | payload;
}

uint64_t from_float(const Operation& operation, uint64_t bits) {
  const FloatFormat format = format_of(operation.source_type);
  // On the way to half precision, silicon ignores .ftz.
  const bool flush = operation.has(kFlushToZero) && operation.type != Type::kF16;
  if (flush && operation.source_type == Type::kF32) bits = format.flushed(bits);
  const Real value = decode(format, bits);
  if (!is_float(operation.type)) return float_to_integer(operation, value);
  if (value.is_nan()) return convert_nan(operation, bits);
  return to_float(operation,
                  operation.has(kIntegral) ? round_to_integral(value, operation.rounding) : value);
}

uint64_t from_integer(const Operation& operation, uint64_t bits) {
  const Integer value = as_integer(operation.source_type, bits);
  if (!is_float(operation.type)) return integer_to_integer(operation, value);
  const auto magnitude = static_cast<__uint128_t>(value < 0 ? -value : value);
  return to_float(operation, {Real::Kind::kFinite, value < 0, 0, magnitude});
}

template <class To, class From>
To convert(const Operation& operation, From bits) {
  return static_cast<To>(is_float(operation.source_type) ? from_float(operation, bits)
                                                         : from_integer(operation, bits));
}

template <class To, class From>
To host_cast(From value) {
  return static_cast<To>(value);
}

/// The host's conversion between float and double, where it does not meet a NaN.
template <class To, class From, class ToBits, class FromBits>
ToBits resize_float(const Operation& operation, FromBits bits) {
  const auto value = std::bit_cast<From>(bits);
  return std::isnan(value) ? static_cast<ToBits>(convert_nan(operation, bits))
                           : std::bit_cast<ToBits>(static_cast<To>(value));
}

double whole_number(double value, Rounding rounding) {
  return rounding == Rounding::kTowardZero ? std::trunc(value)
         : rounding == Rounding::kDown     ? std::floor(value)
         : rounding == Rounding::kUp       ? std::ceil(value)
                                           : std::nearbyint(value);
}

/// These three give what convert() does, but faster. Divisions and expf are made of them.
uint32_t single_to_single(const Operation& operation, float single) {
  const double value = modified_single::widen(operation, single);
  return modified_single::result(
      operation, operation.has(kIntegral) ? whole_number(value, operation.rounding) : value);
}

uint32_t single_to_word(const Operation& operation, uint32_t bits) {
  if (operation.has(kFlushToZero)) bits = low_word(format_of(Type::kF32).flushed(bits));
  const double value = std::bit_cast<float>(bits);
  if (std::isnan(value)) return 0;
  const double whole = whole_number(value, operation.rounding);
  const double least = is_signed(operation.type) ? -0x1p31 : 0;
  return static_cast<uint32_t>(static_cast<int64_t>(std::clamp(whole, least, least + 0x1p32 - 1)));
}

template <class Word>
uint32_t word_to_single(const Operation& operation, Word word) {
  const auto nearest = static_cast<float>(word);
  const double gain = std::abs(double{nearest}) - std::abs(static_cast<double>(word));
  const bool outwards = operation.rounding == (nearest < 0 ? Rounding::kDown : Rounding::kUp);
  const auto bits = std::bit_cast<uint32_t>(nearest);
  if (operation.rounding == Rounding::kNearestEven || gain == 0 || outwards == (gain > 0))
    return bits;
  return outwards ? bits + 1 : bits - 1;
}

/// The first goes to the upper byte.
uint32_t singles_to_eight_bits(const Operation& operation, uint32_t upper, uint32_t lower) {
  const auto narrow = [&operation](uint32_t bits) -> uint32_t {
    return to_eight_bits(operation.variant_as<Element>(),
                         decode(format_of(operation.source_type), bits), operation.has(kRelu));
  };
  return narrow(upper) << 8 | narrow(lower);
}

uint32_t halves_to_eight_bits(const Operation& operation, uint32_t pair) {
  return singles_to_eight_bits(operation, pair >> 16, pair & 0xffff);
}

uint32_t eight_bits_to_halves(const Operation& operation, uint32_t pair) {
  const auto widen = [&operation](uint32_t bits) {
    return low_word(clamped(format_of(Type::kF16), operation,
                            from_eight_bits(operation.variant_as<Element>(), bits & 0xff)));
  };
  return widen(pair >> 8) << 16 | widen(pair);
}

/// Clamps two values to fields, and shifts them in below `rest`.
uint32_t pack_fields(const Operation& operation, int32_t upper, int32_t lower, uint32_t rest) {
  const uint32_t width = operation.variant;
  const int32_t least = is_signed(operation.type) ? -(1 << (width - 1)) : 0;
  const auto field = [least, width](int32_t value) {
    return static_cast<uint32_t>(std::clamp(value, least, least + (1 << width) - 1)) &
           first_lanes(width);
  };
  return (rest << width | field(upper)) << width | field(lower);
}

using enum Opcode;
using enum Type;
using Cost = CostClass;

constexpr TypeSet kNarrow = kInt16 | kInt32 | TypeSet{kU8, kS8, kF16, kBf16, kF32};
constexpr TypeSet kToNarrow = kNarrow | TypeSet{kTf32};
constexpr uint16_t kAnyConversion =
    kFlushToZero | kSaturate | kRelu | kSaturateFinite | kDirected | kIntegral;

constexpr auto kConvertForms = std::to_array<Form>({
    {kToEightBits, {kU16}, Cost::kConvert, kScalar<singles_to_eight_bits>, kRelu, {kF32}},
    {kToEightBits, {kU16}, Cost::kConvert, kScalar<halves_to_eight_bits>, kRelu, {kF16x2}},
    {kFromEightBits, {kF16x2}, Cost::kConvert, kScalar<eight_bits_to_halves>, kRelu, {kU16}},
    {kPack, kInt32, Cost::kConvert, kScalar<pack_fields>},
    {kConvert, {kF32}, Cost::kConvert, kVector<host_cast<float, int32_t>>, 0, {kS32}},
    {kConvert, {kF32}, Cost::kConvert, kVector<host_cast<float, uint32_t>>, 0, {kU32}},
    {kConvert, {kF32}, Cost::kConvert, kScalar<word_to_single<int32_t>>, kDirected, {kS32}},
    {kConvert, {kF32}, Cost::kConvert, kScalar<word_to_single<uint32_t>>, kDirected, {kU32}},
    {kConvert, kInt32, Cost::kConvert, kScalar<single_to_word>, kAnyConversion, {kF32}},
    {kConvert,
     {kF32},
     Cost::kConvert,
     kVector<single_to_single>,
     kFlushToZero | kSaturate | kDirected | kIntegral,
     {kF32}},
    {kConvert, {kF64}, Cost::kFp64Convert, kVector<host_cast<double, int32_t>>, 0, {kS32}},
    {kConvert, kInt32, Cost::kConvert, kVector<host_cast<uint32_t, uint16_t>>, 0, {kU16}},
    {kConvert, kInt32, Cost::kConvert, kVector<host_cast<int32_t, int16_t>>, 0, {kS16}},
    {kConvert, {kU16}, Cost::kConvert, kVector<host_cast<uint16_t, uint32_t>>, 0, kInt32},
    {kConvert,
     {kF64},
     Cost::kFp64Convert,
     kScalar<resize_float<double, float, uint64_t, uint32_t>>,
     0,
     {kF32}},
    {kConvert,
     {kF32},
     Cost::kFp64Convert,
     kScalar<resize_float<float, double, uint32_t, uint64_t>>,
     0,
     {kF64}},

    {kConvert, kToNarrow, Cost::kConvert, kScalar<convert<uint32_t, uint32_t>>, kAnyConversion,
     kNarrow},
    {kConvert, kNarrow, Cost::kInt64, kScalar<convert<uint32_t, uint64_t>>, kAnyConversion, kInt64},
    {kConvert,
     kNarrow,
     Cost::kFp64Convert,
     kScalar<convert<uint32_t, uint64_t>>,
     kAnyConversion,
     {kF64}},
    {kConvert, kInt64, Cost::kInt64, kScalar<convert<uint64_t, uint32_t>>, kAnyConversion, kNarrow},
    {kConvert,
     {kF64},
     Cost::kFp64Convert,
     kScalar<convert<uint64_t, uint32_t>>,
     kAnyConversion,
     kNarrow},
    {kConvert, kInt64, Cost::kInt64, kScalar<convert<uint64_t, uint64_t>>, kAnyConversion},
    {kConvert, kInt64 | TypeSet{kF64}, Cost::kFp64Convert, kScalar<convert<uint64_t, uint64_t>>,
     kAnyConversion},
});

}  // namespace

std::span<const Form> convert_forms() { return kConvertForms; }

}  // namespace warpsim
