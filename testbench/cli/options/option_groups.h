#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "cli/options/run_options.h"
#include "support/error.h"

// How the options that several subcommands take are spelt.
namespace warpsim::cli {

/// Stricter than CLI11's own conversion, which wraps negative numbers and reads 010 as eight.
template <class Number>
CLI::Option* add_count(CLI::App& command, const std::string& name, Number& value, Number least,
                       const std::string& help, Number most = std::numeric_limits<Number>::max()) {
  const auto parse = [&value, name, least, most](const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value < least) {
      throw InputError(
          fmt::format("{} must be a whole number of at least {}, not '{}'", name, least, text));
    }
    if (value > most)
      throw InputError(fmt::format("{} must be at most {}, not {}", name, most, text));
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("N");
}

/// Tells an empty value from none.
CLI::Option* add_text(CLI::App& command, const std::string& name, std::optional<std::string>& value,
                      const std::string& type, const std::string& help);

/// Takes one value each time, so that it cannot swallow the target.
CLI::Option* add_repeatable(CLI::App& command, const std::string& name,
                            std::vector<std::string>& values, const std::string& type,
                            const std::string& help);

bool any_given(const std::vector<CLI::Option*>& options);

void add_gpu_options(CLI::App& command, GpuOptions& options);
void add_registers_option(CLI::App& command, GpuOptions& options);
std::vector<CLI::Option*> add_compile_options(CLI::App& command, CompileOptions& options);
std::vector<CLI::Option*> add_kernel_options(CLI::App& command, KernelOptions& options);
void add_trace_options(CLI::App& command, TraceOptions& options, bool with_launches);
/// --check, and following a thread.
void add_inspection_options(CLI::App& command, RunSettings& settings, TraceOptions& trace);
void add_platform_options(CLI::App& command, PlatformLibrary& platform);
void add_rtl_options(CLI::App& command, RtlOptions& options);
void add_threads_option(CLI::App& command, RunSettings& settings, const std::string& by_default);
/// The options that say how much is simulated and in what detail.
void add_simulation_options(CLI::App& command, RunSettings& settings);

}  // namespace warpsim::cli
