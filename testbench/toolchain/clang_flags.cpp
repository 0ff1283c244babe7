#include "toolchain/clang_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <regex>
#include <set>
#include <sstream>

#include "support/error.h"
#include "toolchain/user_flags.h"

namespace warpsim {
namespace {

/// What these ask for, this route does always, or they are for tools that it does without.
constexpr auto kNeedlessFlags = std::to_array<std::string_view>(
    {"-code", "-cudart", "-cudadevrt", "-rdc", "-dopt", "-Xptxas", "-Xnvlink", "-lineinfo", "-dlto",
     "-expt-relaxed-constexpr", "-extended-lambda", "-expt-extended-lambda",
     "-Wno-deprecated-gpu-targets"});
/// warpsim's stand in for these.
constexpr auto kOwnLibraries = std::to_array<std::string_view>(
    {"-lcuda", "-lcudart", "-lcudadevrt", "-lcublas", "-lcublasLt"});

void require_sense(bool condition, const UserFlag& flag, std::string_view expected) {
  if (!condition)
    throw InputError(fmt::format("{} takes {}, not '{}'", flag.name, expected, flag.value));
}

uint32_t number_in(const std::string& text) { return static_cast<uint32_t>(std::stoul(text)); }

/// Of those that the flags name, the one that the chip would run.
uint32_t chosen_architecture(const UserFlags& flags, uint32_t chip) {
  std::set<uint32_t> named;
  for (const std::string& name : named_architectures(flags)) named.insert(number_in(name));
  if (named.empty()) return chip;
  const auto too_new = named.upper_bound(std::max(chip, kOldestArchitecture));
  return too_new == named.begin() ? *too_new : *std::prev(too_new);
}

/// nvcc takes a list for another tool with commas or spaces.
Arguments words_of_list(std::string list) {
  std::ranges::replace(list, ',', ' ');
  std::istringstream words(list);
  return {std::istream_iterator<std::string>(words), {}};
}

/// --use_fast_math, and the four options that it implies, each of which overrules it.
Arguments arithmetic_flags(const UserFlags& flags) {
  const bool fast = has_flag(flags, "-use_fast_math");
  const auto is_on = [&flags](std::string_view name, bool on) {
    for (const UserFlag& flag : flags) {
      if (flag.name != name) continue;
      on = flag.value == "true";
      require_sense(on || flag.value == "false", flag, "true or false");
    }
    return on;
  };
  Arguments device;
  if (fast) device += {"-DWARPSIM_FAST_MATH"};
  if (!is_on("-fmad", true)) device += {"-ffp-contract=off"};
  if (is_on("-ftz", fast)) device += {"-fgpu-flush-denormals-to-zero"};
  if (!is_on("-prec-div", !fast)) device += {"-mllvm", "-nvptx-prec-divf32=1"};
  if (!is_on("-prec-sqrt", !fast)) device += {"-mllvm", "-nvptx-prec-sqrtf32=0"};
  return device;
}

bool is_arithmetic_flag(std::string_view name) {
  return name == "-use_fast_math" || name == "-fmad" || name == "-ftz" ||
         name.starts_with("-prec-");
}

void translate_flag(const UserFlag& flag, ClangFlags& to) {
  if (flag.name == "-arch" || flag.name == "-gencode" || flag.name == "--cuda-gpu-arch") {
    require_sense(!named_architectures({flag}).empty() || flag.value == "native" ||
                      flag.value == "all" || flag.value == "all-major",
                  flag, flag.name == "-gencode" ? "arch=compute_N,code=sm_N" : "sm_N or compute_N");
  } else if (flag.name == "-maxrregcount") {
    require_sense(std::regex_match(flag.value, std::regex("[0-9]{1,4}")), flag, "a count");
    to.max_registers = number_in(flag.value);
  } else if (flag.name == "-std") {
    // The headers need C++17, in which older programs compile too.
    if (!std::regex_match(flag.value, std::regex(R"(c\+\+(03|11|14))"))) to.cxx += flag.words;
  } else if (flag.name == "-Xcompiler") {
    // nvcc has the host's compiler preprocess device code too.
    for (const std::string& word : words_of_list(flag.value))
      (std::regex_match(word, std::regex("-[DUI].+")) ? to.everywhere : to.host).push_back(word);
  } else if (flag.name == "-default-stream") {
    require_sense(flag.value == "legacy" || flag.value == "null" || flag.value == "per-thread",
                  flag, "legacy or per-thread");
    if (flag.value == "per-thread") to.everywhere += {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"};
  } else if (flag.name == "-Xlinker") {
    to.host.push_back("-Wl," + flag.value);
  } else if (flag.name != "-G" && !is_arithmetic_flag(flag.name) &&
             std::ranges::count(kNeedlessFlags, flag.name) == 0 &&
             std::ranges::count(kOwnLibraries, flag.words[0]) == 0) {
    to.everywhere += flag.words;
  }
}

}  // namespace

ClangFlags clang_flags(const CompileOptions& options) {
  const UserFlags flags = parse_user_flags(options.flags);
  ClangFlags translated;
  translated.everywhere = preprocessor_flags(options);
  translated.device = arithmetic_flags(flags);
  if (has_flag(flags, "-G") && !has_flag(flags, "-dopt")) translated.device.emplace_back("-O0");
  translated.architecture = chosen_architecture(flags, options.architecture);
  const std::vector<std::string> named = named_architectures(flags);
  translated.own_instructions =
      named.empty() || std::ranges::count(named, whole_architecture(translated.architecture)) != 0;
  for (const UserFlag& flag : flags) translate_flag(flag, translated);
  return translated;
}

}  // namespace warpsim
