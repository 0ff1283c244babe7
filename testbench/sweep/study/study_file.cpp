#include "sweep/study/study_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <filesystem>

#include "support/error.h"
#include "support/text.h"
#include "sweep/study/baseline.h"
#include "sweep/study/study_entry.h"

namespace warpsim::sweep {
namespace {

void read_axis(const Entry& entry, Study& study) {
  if (study.axis(entry.key) != nullptr)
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

std::string read_setting(const Entry& entry) {
  const Parameter& parameter = parameter_named(entry.key);
  const std::string text = entry.value_text();
  if (const auto number = whole_number_in(*entry.node)) {
    parameter.set(*number);
  } else {
    parameter.set(entry.node->is_boolean() ? ParameterValue(text == "true") : ParameterValue(text));
  }
  return entry.key + "=" + text;
}

std::vector<std::string> read_settings(const Entry& table) {
  std::vector<std::string> settings;
  table.for_each_leaf([&settings](const Entry& entry) { settings.push_back(read_setting(entry)); });
  return settings;
}

/// A table of values, or text as for --baseline.
void read_baseline(const Entry& entry, Study& study) {
  if (entry.node->is_table()) {
    entry.for_each_leaf([&study](const Entry& leaf) {
      study.baseline.push_back({leaf.key, leaf.value_text(), leaf.place()});
    });
  } else {
    entry.for_each_item([&study](const Entry& item) {
      study.baseline.emplace_back(parse_baseline(item.text())).origin = item.place();
    });
  }
  if (study.baseline.empty()) entry.refuse("given at least one value");
}

void read_configuration(const Entry& table, Study& study) {
  Configuration configuration;
  configuration.origin = table.place();
  for (const auto& [key, node] : table.table()) {
    if (!node.is_table() || key == "set") continue;
    Entry{std::string(key.str()), &node}.read([](const Entry& entry) {
      throw InputError(fmt::format("a configuration's parameters go under set, as set.{}.KEY = ...",
                                   entry.key.substr(0, kMaxQuotedLength)));
    });
  }
  read_table(
      table.table(),
      {{"name", [&](const Entry& entry) { configuration.name = entry.text(); }},
       {kGpuKey, [&](const Entry& entry) { load_without_parts(configuration.gpu = entry.text()); }},
       {"set", [&](const Entry& entry) { configuration.settings = read_settings(entry); }}});
  if (configuration.name.empty()) throw InputError("this configuration has no name");
  if (study.configuration(configuration.name) != nullptr)
    throw InputError(fmt::format("two configurations are called '{}'", configuration.name));
  study.configurations.push_back(configuration);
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
  const auto axes = [&study](const Entry& table) {
    table.for_each_leaf([&study](const Entry& entry) { read_axis(entry, study); });
  };
  const auto count_option = [&study](const std::string& option, int64_t least) {
    return [&study, option, least](const Entry& entry) {
      study.run_options.push_back(option + "=" + entry.count(least));
    };
  };
  const auto sample = [&study](const Entry& entry) {
    if (entry.flag()) study.run_options.emplace_back("--sample=true");
  };
  const auto timeout = [&study](const Entry& entry) {
    study.timeout_seconds = entry.node->value_or(0.0);
    if (study.timeout_seconds <= 0 || !std::isfinite(study.timeout_seconds))
      entry.refuse("a number above 0");
  };
  const auto each_table = [&study](void (*reader)(const Entry&, Study&)) {
    return [&study, reader](const Entry& entry) {
      const toml::array* list = entry.node->as_array();
      if (list != nullptr && list->empty()) throw InputError(entry.key + " is an empty list");
      if (list != nullptr && list->size() > kMaxPoints) {
        throw InputError(fmt::format("there are more {}s than the {} points that a sweep may have",
                                     entry.key, kMaxPoints));
      }
      entry.for_each_item([&](const Entry& item) { reader(item, study); });
    };
  };
  return {{"format", [](const Entry& /*checked first*/) {}},
          {"title", [&study](const Entry& entry) { study.title = entry.text(); }},
          {kGpuKey, [&study](const Entry& entry) { read_axis(entry, study); }},
          {"relax", [&study](const Entry& entry) { study.relax = entry.flag(); }},
          {"timeout_seconds", timeout},
          {"max_cycles", count_option("--max-cycles", 1)},
          {"max_launches", count_option("--max-launches", 1)},
          {"fast_forward", count_option("--fast-forward", 0)},
          {"sample", sample},
          {"set", [&study](const Entry& entry) { study.settings = read_settings(entry); }},
          {"vary", axes},
          {"baseline", [&study](const Entry& entry) { read_baseline(entry, study); }},
          {kConfigurationKey, each_table(read_configuration)},
          {"program", each_table(read_program)}};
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
  return study;
}

Study enter_study(const std::string& file) {
  const std::string text = read_toml_file(file);
  std::filesystem::current_path(std::filesystem::absolute(file).parent_path());
  return parse_study(text, file);
}

}  // namespace warpsim::sweep
