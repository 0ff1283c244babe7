#include "host/argument_syntax.h"

#include <fmt/format.h>

#include <charconv>

#include "support/error.h"

namespace warpsim {
namespace {

template <class T>
std::string bytes_of_value(T value, size_t count = sizeof(T)) {
  return {reinterpret_cast<const char*>(&value), count};
}

template <class T, class... Base>
T parse_as(std::string_view text, std::string_view wanted, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  if (error != std::errc{} || end != text.end())
    throw InputError(fmt::format("'{}' is not {}", text, wanted));
  return value;
}

/// PTX calls most integer parameters unsigned, so either sign is taken if the bits fit.
std::string integer_bytes(std::string_view text, Type type) {
  const bool negative = text.starts_with('-');
  std::string_view digits = text.substr(negative ? 1 : 0);
  const bool hexadecimal = digits.starts_with("0x");
  if (hexadecimal) digits.remove_prefix(2);
  const auto magnitude =
      parse_as<uint64_t>(digits, "a whole number (write f32:1.5 for a float, in:FILE for a buffer)",
                         hexadecimal ? 16 : 10);
  const uint64_t largest = ~uint64_t{0} >> (64 - bits_of(type));
  if (magnitude > (negative ? largest / 2 + 1 : largest))
    throw InputError(fmt::format("{} does not fit {} bits", text, bits_of(type)));
  return bytes_of_value(negative ? -magnitude : magnitude, bytes_of(type));
}

std::string scalar_bytes(std::string_view text, Type type) {
  if (type == Type::kF32) return bytes_of_value(parse_as<float>(text, "a number"));
  if (type == Type::kF64) return bytes_of_value(parse_as<double>(text, "a number"));
  if (is_float(type) || type == Type::kPred)
    throw InputError("give this type by its bits, as u16:0x3c00");
  return integer_bytes(text, type);
}

std::string file_name(std::string_view text) {
  if (text.empty()) throw InputError("a file name is missing");
  return std::string(text);
}

ArgumentSyntax parse_buffer(std::string_view kind, std::string_view rest) {
  const bool reads = kind == "in" || kind == "inout";
  const bool writes = kind == "out" || kind == "inout";
  const size_t colon = rest.find(':');
  if (!(reads || writes || kind == "zeros") || (writes && colon == std::string_view::npos)) {
    throw InputError(
        "expected a number, TYPE:NUMBER, in:FILE, out:BYTES:FILE, inout:FILE:FILE, zeros:BYTES or "
        "value:FILE");
  }
  const std::string_view source = writes ? rest.substr(0, colon) : rest;
  ArgumentSyntax buffer{.is_buffer = true};
  if (reads) {
    buffer.input = file_name(source);
  } else {
    buffer.zero_bytes = parse_as<uint64_t>(source, "a size in bytes");
  }
  if (writes) buffer.output = file_name(rest.substr(colon + 1));
  return buffer;
}

}  // namespace

ArgumentSyntax parse_argument(std::string_view text, Type type) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {.bytes = scalar_bytes(text, type)};
  const std::string_view kind = text.substr(0, colon);
  const std::string_view rest = text.substr(colon + 1);
  if (const std::optional<Type> named = type_named(kind))
    return {.bytes = scalar_bytes(rest, *named)};
  if (kind == "value") return {.input = file_name(rest)};
  return parse_buffer(kind, rest);
}

}  // namespace warpsim
