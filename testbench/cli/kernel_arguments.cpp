#include "cli/kernel_arguments.h"

#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "cli/output_files.h"
#include "config/error.h"
#include "config/files.h"

namespace warpsim::cli {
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

}  // namespace

KernelArguments::KernelArguments(const std::vector<std::string>& arguments, const Program& program,
                                 Device& device)
    : parameters_(program.parameter_bytes) {
  if (arguments.size() != program.parameters.size()) {
    throw InputError(fmt::format("the kernel has {} parameters, so it needs as many --arg, not {}",
                                 program.parameters.size(), arguments.size()));
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const KernelParameter& parameter = program.parameters[i];
    try {
      const std::string bytes = bytes_of_argument(arguments[i], parameter, device);
      if (bytes.size() != parameter.bytes) {
        throw InputError(fmt::format("it is {} bytes, but parameter {} takes {}", bytes.size(),
                                     i + 1, parameter.bytes));
      }
      std::memcpy(parameters_.data() + parameter.offset, bytes.data(), bytes.size());
    } catch (const InputError& error) {
      throw InputError(fmt::format("--arg {}: {}", arguments[i], error.what()));
    }
  }
}

std::string KernelArguments::bytes_of_argument(const std::string& argument,
                                               const KernelParameter& parameter, Device& device) {
  const size_t colon = argument.find(':');
  if (colon == std::string::npos) return scalar_bytes(argument, parameter.type);
  const std::string kind = argument.substr(0, colon);
  const std::string rest = argument.substr(colon + 1);
  if (const std::optional<Type> type = type_named(kind)) return scalar_bytes(rest, *type);
  return kind == "value" ? read_file(rest) : add_buffer(kind, rest, device);
}

/// Returns the bytes of a pointer to it.
std::string KernelArguments::add_buffer(const std::string& kind, const std::string& rest,
                                        Device& device) {
  const bool reads = kind == "in" || kind == "inout";
  const bool writes = kind == "out" || kind == "inout";
  const size_t colon = rest.find(':');
  if (!(reads || writes || kind == "zeros") || (writes && colon == std::string::npos)) {
    throw InputError(
        "expected a number, TYPE:NUMBER, in:FILE, out:BYTES:FILE, inout:FILE:FILE, zeros:BYTES or "
        "value:FILE");
  }
  const std::string source = writes ? rest.substr(0, colon) : rest;
  const std::string contents = reads ? read_file(source) : "";
  const uint64_t bytes = reads ? contents.size() : parse_as<uint64_t>(source, "a size in bytes");
  const Allocation* allocation = device.memory().allocate(bytes, MemoryKind::kDevice);
  if (allocation == nullptr)
    throw InputError(fmt::format("{} bytes do not fit in device memory", bytes));
  std::memcpy(allocation->region.data, contents.data(), contents.size());
  if (writes)
    check_writable(outputs_.emplace_back(Output{rest.substr(colon + 1), allocation->region}).path);
  return bytes_of_value(allocation->region.address);
}

void KernelArguments::save_outputs() const {
  for (const Output& output : outputs_) {
    write_whole(output.path,
                {reinterpret_cast<const char*>(output.region.data), output.region.bytes});
  }
}

}  // namespace warpsim::cli
