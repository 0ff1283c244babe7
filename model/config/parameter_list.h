#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "config/number_name.h"
#include "config/parameters.h"
#include "config/part_slots.h"
#include "config/quantity.h"
#include "config/spelling.h"
#include "support/error.h"

namespace warpsim {

/// Collects the parameters of one table after another.
class ParameterList {
 public:
  void table(std::string name) { prefix_ = std::move(name) + "."; }

  void number(NumberName name, uint32_t& field, uint32_t low, uint32_t high, const char* meaning) {
    add_integer(name.name, name.unit, field, {low, high, false}, meaning);
  }

  void power_of_two(NumberName name, uint32_t& field, uint32_t low, uint32_t high,
                    const char* meaning) {
    add_integer(name.name, name.unit, field, {low, high, true}, meaning);
  }

  /// One that a user's part declares.
  void declared_number(const char* name, const char* unit, uint32_t& field, NumberRange range,
                       const char* meaning) {
    add_integer(name, unit, field, range, meaning);
  }

  /// One of part_slots().
  void slot(const char* name, std::string& field, const char* meaning) {
    plain(name, field, meaning, find_slot(key_of(name))->built_in);
  }

  void plain(const char* name, bool& field, const char* meaning) {
    add(
        name, meaning, "", AnyValue{}, [&field] { return ParameterValue{field}; },
        [&field, key = key_of(name)](const ParameterValue& value) {
          const auto* text = std::get_if<std::string>(&value);
          const std::optional<bool> flag = parse_flag(text != nullptr ? *text : to_toml(value));
          if (!flag) refuse(key, "true or false", value);
          field = *flag;
        });
  }

  /// Any text. Another spelling of one of `words` becomes that word.
  void plain(const char* name, std::string& field, const char* meaning, const Choices& words = {}) {
    add(
        name, meaning, "", AnyValue{}, [&field] { return ParameterValue{field}; },
        [&field, words, key = key_of(name)](const ParameterValue& value) {
          const auto* text = std::get_if<std::string>(&value);
          if (text == nullptr) refuse(key, "text", value);
          const std::optional<size_t> found = find_word(words, *text);
          field = found ? words[*found] : *text;
        });
  }

  /// `words` names the enumerators in order.
  template <class Enum>
  void choice(const char* name, Enum& field, const Choices& words, const std::string& meaning) {
    add(
        name, meaning, "", words,
        [&field, words] { return ParameterValue{words[static_cast<size_t>(field)]}; },
        [&field, words, key = key_of(name)](const ParameterValue& value) {
          const auto* word = std::get_if<std::string>(&value);
          const std::optional<size_t> found = find_word(words, word != nullptr ? *word : "");
          if (!found) refuse(key, fmt::format("one of {}", fmt::join(words, ", ")), value);
          field = static_cast<Enum>(*found);
        });
  }

  std::vector<Parameter> take() { return std::move(parameters_); }

 private:
  [[noreturn]] static void refuse(const std::string& key, std::string_view wanted,
                                  const ParameterValue& value) {
    throw InputError(fmt::format("{} must be {}, not {}", key, wanted, to_toml(value)));
  }

  void add_integer(const char* name, std::string_view unit, uint32_t& field, NumberRange range,
                   const char* meaning) {
    add(
        name, meaning, unit, range, [&field] { return ParameterValue{int64_t{field}}; },
        [&field, range, unit, key = key_of(name)](const ParameterValue& value) {
          const auto [low, high, binary] = range;
          std::optional<int64_t> number;
          if (const auto* given = std::get_if<int64_t>(&value)) number = *given;
          if (const auto* text = std::get_if<std::string>(&value))
            number = parse_quantity(key, *text, unit);
          if (!number || *number < low || *number > high ||
              (binary && !std::has_single_bit(static_cast<uint32_t>(*number)))) {
            const char* kind = binary ? "a power of two" : "a whole number";
            refuse(key, fmt::format("{} from {} to {}", kind, low, high), value);
          }
          field = static_cast<uint32_t>(*number);
        });
  }

  void add(const char* name, std::string meaning, std::string_view unit, ParameterDomain domain,
           decltype(Parameter::get) get, decltype(Parameter::set) set) {
    parameters_.push_back({key_of(name), std::move(meaning), unit, std::move(domain),
                           std::move(get), std::move(set)});
  }

  [[nodiscard]] std::string key_of(const char* name) const { return prefix_ + name; }

  std::string prefix_;
  std::vector<Parameter> parameters_;
};

}  // namespace warpsim
