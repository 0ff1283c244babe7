#include "sweep/study/study_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>

#include "config/spelling.h"
#include "config/toml_file.h"
#include "support/error.h"
#include "support/nearest.h"

namespace warpsim::sweep {
namespace {

/// An error that has its file and line already.
class LocatedError : public InputError {
 public:
  using InputError::InputError;
};

/// A key of the file and its value.
struct Entry {
  std::string key;
  const toml::node* node;

  [[nodiscard]] std::string place() const { return place_of(*node); }

  /// Puts the file and line in front of any error from `action`.
  void read(const std::function<void(const Entry&)>& action) const {
    try {
      action(*this);
    } catch (const LocatedError&) {
      throw;
    } catch (const InputError& error) {
      throw LocatedError(fmt::format("{}: {}", place(), error.what()));
    }
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError(fmt::format("{} must be {}", key, wanted));
  }

  /// As it would be typed on the command line.
  [[nodiscard]] std::string text() const {
    if (const auto* number = node->as_integer()) return std::to_string(number->get());
    if (const auto* flag = node->as_boolean()) return flag->get() ? "true" : "false";
    if (!node->is_string()) refuse("a whole number, true, false or text in quotes");
    const std::string& text = node->as_string()->get();
    if (text.find('\0') != std::string::npos) refuse("free of null characters");
    return text;
  }

  /// The same where 16.0 can only mean 16, unlike in a program's arguments.
  [[nodiscard]] std::string value_text() const {
    const std::optional<int64_t> number = whole_number_in(*node);
    return number ? std::to_string(*number) : text();
  }

  [[nodiscard]] bool flag() const {
    const std::optional<bool> given = parse_flag(value_text());
    if (!given) refuse("true or false");
    return *given;
  }

  /// One value stands for a list of one.
  void for_each_item(const std::function<void(const Entry&)>& action) const {
    if (!node->is_array()) return action(*this);
    for (const toml::node& item : *node->as_array()) Entry{key, &item}.read(action);
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> all;
    for_each_item([&all](const Entry& item) { all.push_back(item.text()); });
    return all;
  }

  [[nodiscard]] std::string count(int64_t least) const {
    if (whole_number_in(*node).value_or(least - 1) < least)
      refuse(fmt::format("a whole number of at least {}", least));
    return value_text();
  }

  [[nodiscard]] std::string one_of(const std::vector<std::string>& words) const {
    const std::optional<size_t> found = find_word(words, text());
    if (!found) refuse(fmt::format("one of {}", fmt::join(words, ", ")));
    return words[*found];
  }

  [[nodiscard]] const toml::table& table() const {
    if (!node->is_table()) refuse("a table");
    return *node->as_table();
  }
};

using Readers = std::map<std::string, std::function<void(const Entry&)>>;

void read_table(const toml::table& table, const Readers& readers) {
  std::vector<std::string> keys;
  for (const auto& reader : readers) keys.push_back(reader.first);
  for (const auto& [key, node] : table) {
    Entry{std::string(key.str()), &node}.read([&](const Entry& entry) {
      if (!readers.contains(entry.key)) {
        throw InputError(fmt::format("unknown key '{}'; did you mean '{}'?", entry.key,
                                     nearest(entry.key, keys)));
      }
      readers.at(entry.key)(entry);
    });
  }
}

void read_axis(const Entry& entry, Study& study) {
  const auto same_key = [&](const Axis& axis) { return axis.key == entry.key; };
  if (std::any_of(study.axes.begin(), study.axes.end(), same_key))
    throw InputError(fmt::format("{} is varied twice", entry.key));
  Axis axis{entry.key};
  if (entry.node->is_array()) {
    entry.for_each_item([&axis](const Entry& item) { axis.add(item.value_text()); });
  } else {
    axis.add_list(entry.value_text());
  }
  if (axis.values.empty()) entry.refuse("given at least one value");
  if (axis.key == kGpuKey) {
    for (const std::string& gpu : axis.values) load_without_parts(gpu);
  }
  study.axes.insert(axis.key == kGpuKey ? study.axes.begin() : study.axes.end(), axis);
}

void read_setting(const Entry& entry, Study& study) {
  const Parameter& parameter = parameter_named(entry.key);
  const std::string text = entry.value_text();
  if (const auto number = whole_number_in(*entry.node)) {
    parameter.set(*number);
  } else {
    parameter.set(entry.node->is_boolean() ? ParameterValue(text == "true") : ParameterValue(text));
  }
  study.settings.push_back(entry.key + "=" + text);
}

void read_program(const Entry& table, Study& study) {
  Workload program;
  program.origin = table.place();
  std::vector<std::string> command;
  const auto list = [](std::vector<std::string>& field) {
    return [&field](const Entry& entry) { field = entry.texts(); };
  };
  const auto kernel_option = [&program](const Entry& entry) {
    std::vector<std::string> values;
    entry.for_each_item([&values](const Entry& item) { values.push_back(item.value_text()); });
    program.kernel_options.push_back(fmt::format("--{}={}", entry.key, fmt::join(values, ",")));
  };
  const auto compiler = [&program](const Entry& entry) {
    program.compiler = entry.one_of({"auto", "nvcc", "clang"});
  };
  read_table(table.table(), {{"name", [&](const Entry& entry) { program.name = entry.text(); }},
                             {"target", list(program.targets)},
                             {"command", list(command)},
                             {"arguments", list(program.arguments)},
                             {"compiler", compiler},
                             {"defines", list(program.defines)},
                             {"include_folders", list(program.include_folders)},
                             {"flags", list(program.flags)},
                             {"kernel", kernel_option},
                             {"grid", kernel_option},
                             {"block", kernel_option},
                             {"cluster", kernel_option},
                             {"shared", kernel_option},
                             {"kernel_arguments", list(program.kernel_arguments)}});
  if (program.targets.empty() && command.empty())
    throw InputError("this program has no target or command");
  if (!program.targets.empty() && !command.empty())
    throw InputError("this program has both a target and a command");
  program.arguments.insert(program.arguments.begin(), command.begin(), command.end());
  if (program.name.empty()) program.name = program.default_name();
  for (const Workload& other : study.programs) {
    if (other.name == program.name)
      throw InputError(fmt::format("two programs are called '{}'; give each a name", other.name));
  }
  study.programs.push_back(program);
}

Readers readers_of(Study& study) {
  const auto each_leaf = [&study](void (*reader)(const Entry&, Study&)) {
    return [&study, reader](const Entry& table) {
      for (const TomlLeaf& leaf : leaves_of(table.table()))
        Entry{leaf.key, leaf.node}.read([&](const Entry& entry) { reader(entry, study); });
    };
  };
  const auto count_option = [&study](const std::string& option, int64_t least) {
    return [&study, option, least](const Entry& entry) {
      study.run_options.push_back(option + "=" + entry.count(least));
    };
  };
  const auto timeout = [&study](const Entry& entry) {
    study.timeout_seconds = entry.node->value_or(0.0);
    if (study.timeout_seconds <= 0 || !std::isfinite(study.timeout_seconds))
      entry.refuse("a number above 0");
  };
  const auto programs = [&study](const Entry& entry) {
    if (entry.node->is_array() && entry.node->as_array()->size() > kMaxPoints) {
      throw InputError(fmt::format(
          "there are more programs than the {} points that a sweep may have", kMaxPoints));
    }
    entry.for_each_item([&study](const Entry& item) { read_program(item, study); });
  };
  return {{"format", [](const Entry& /*checked first*/) {}},
          {"title", [&study](const Entry& entry) { study.title = entry.text(); }},
          {kGpuKey, [&study](const Entry& entry) { read_axis(entry, study); }},
          {"relax", [&study](const Entry& entry) { study.relax = entry.flag(); }},
          {"timeout_seconds", timeout},
          {"max_cycles", count_option("--max-cycles", 1)},
          {"max_launches", count_option("--max-launches", 1)},
          {"fast_forward", count_option("--fast-forward", 0)},
          {"set", each_leaf(read_setting)},
          {"vary", each_leaf(read_axis)},
          {"program", programs}};
}

}  // namespace

Study parse_study(std::string_view toml, const std::string& file) {
  const toml::table root = parse_toml(toml, file);
  const toml::node* format = root.get("format");
  if (format == nullptr)
    throw InputError(fmt::format("{}:1: a study starts with format = {}", file, kStudyFormat));
  check_format(*format, kStudyFormat, "studies");
  if (!root.contains("program")) {
    throw InputError(fmt::format(
        "{}:1: a study needs at least one [[program]]; a chip's file goes after --gpu", file));
  }

  Study study;
  study.title = std::filesystem::path(file).stem();
  study.names_programs = true;
  read_table(root, readers_of(study));
  if (study.programs.empty())
    throw InputError(Entry{"program", root.get("program")}.place() + ": program is an empty list");
  return study;
}

Study enter_study(const std::string& file) {
  const std::string text = read_toml_file(file);
  std::filesystem::current_path(std::filesystem::absolute(file).parent_path());
  return parse_study(text, file);
}

}  // namespace warpsim::sweep
