#include "execution/device_printf.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "support/units.h"

namespace warpsim {
namespace {

/// The size of silicon's whole printf buffer; a wider field is cut to it.
constexpr int kMaxFieldWidth = 1 << 20;

template <class T>
T read_value(const DeviceReader& read, uint64_t address) {
  const uint8_t* data = read(address, sizeof(T));
  if (data == nullptr) throw UnreadableAddress{address};
  T value;
  std::memcpy(&value, data, sizeof value);
  return value;
}

class Formatter {
 public:
  Formatter(const DeviceReader& read, std::string_view format, uint64_t arguments)
      : read_(read), rest_(format), next_argument_(arguments) {}

  PrintedText run() {
    while (!rest_.empty()) {
      const size_t percent = std::min(rest_.find('%'), rest_.size());
      result_.text += rest_.substr(0, percent);
      rest_.remove_prefix(percent);
      if (!rest_.empty()) convert();
    }
    return result_;
  }

 private:
  template <class T>
  T argument() {
    const auto address = round_up<uint64_t>(next_argument_, sizeof(T));
    next_argument_ = address + sizeof(T);
    ++result_.arguments;
    return read_value<T>(read_, address);
  }

  std::string_view take_any_of(std::string_view characters) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(characters));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool take(char character) {
    if (!rest_.starts_with(character)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  int take_number() {
    if (take('*')) return std::clamp(argument<int32_t>(), -kMaxFieldWidth, kMaxFieldWidth);
    int number = 0;
    for (const char digit : take_any_of("0123456789")) {
      number = std::min(number * 10 + (digit - '0'), kMaxFieldWidth);
    }
    return number;
  }

  template <class T>
  void append(const std::string& conversion, T value) {
    const std::string spec = "%" + flags_ + "*.*" + conversion;
    const auto print = [&](char* buffer, size_t size) {
      return static_cast<size_t>(
          std::snprintf(buffer, size, spec.c_str(), width_, precision_, value));
    };
    std::string field(print(nullptr, 0), '\0');
    print(field.data(), field.size() + 1);
    result_.text += field;
  }

  void convert() {
    const std::string_view whole = rest_;
    rest_.remove_prefix(1);
    flags_ = take_any_of("-+ #0");
    width_ = take_number();
    precision_ = take('.') ? take_number() : -1;
    const std::string length(take_any_of("hlzjt").substr(0, 2));
    const std::string letter(rest_.substr(0, 1));
    rest_.remove_prefix(letter.size());
    const auto is_one_of = [&](std::string_view letters) {
      return !letter.empty() && letters.find(letter) != std::string_view::npos;
    };

    if (is_one_of("diouxX") && length.find_first_not_of('h') != std::string::npos) {
      append("l" + letter, argument<int64_t>());
    } else if (is_one_of("diouxXc")) {
      append(letter == "c" ? letter : length + letter, argument<int32_t>());
    } else if (is_one_of("eEfFgGaA")) {
      append(letter, argument<double>());
    } else if (letter == "p") {
      append(letter, argument<void*>());
    } else if (letter == "s") {
      const auto address = argument<uint64_t>();
      const size_t limit = precision_ < 0 ? SIZE_MAX : static_cast<size_t>(precision_);
      append(letter, (address == 0 ? "(null)" : read_device_string(read_, address, limit)).c_str());
    } else {
      result_.text += letter == "%" ? "%" : whole.substr(0, whole.size() - rest_.size());
    }
  }

  const DeviceReader& read_;
  std::string_view rest_;
  uint64_t next_argument_;
  std::string flags_;
  int width_ = 0;
  int precision_ = -1;
  PrintedText result_;
};

}  // namespace

std::string read_device_string(const DeviceReader& read, uint64_t address, size_t max_length) {
  std::string text;
  while (text.size() < max_length) {
    const char character = read_value<char>(read, address + text.size());
    if (character == '\0') break;
    text += character;
  }
  return text;
}

PrintedText format_device_printf(const DeviceReader& read, uint64_t format_address,
                                 uint64_t argument_address) {
  if (format_address == 0) return {"", ~0U};
  const std::string format = read_device_string(read, format_address);
  return Formatter(read, format, argument_address).run();
}

}  // namespace warpsim
