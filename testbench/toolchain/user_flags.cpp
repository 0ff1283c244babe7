#include "toolchain/user_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "support/error.h"

namespace warpsim {
namespace {

struct KnownFlag {
  enum Kind : uint8_t { kSwitch, kWithValue, kMakesNoProgram };
  std::string_view name;
  std::string_view long_name;
  Kind kind;
};

constexpr auto kKnownFlags = std::to_array<KnownFlag>({
    {"-arch", "--gpu-architecture", KnownFlag::kWithValue},
    {"-code", "--gpu-code", KnownFlag::kWithValue},
    {"-gencode", "--generate-code", KnownFlag::kWithValue},
    {"--cuda-gpu-arch", "--offload-arch", KnownFlag::kWithValue},
    {"-O", "--optimize", KnownFlag::kWithValue},
    {"-std", "--std", KnownFlag::kWithValue},
    {"-cudart", "--cudart", KnownFlag::kWithValue},
    {"-cudadevrt", "--cudadevrt", KnownFlag::kWithValue},
    {"-rdc", "--relocatable-device-code", KnownFlag::kWithValue},
    {"-dopt", "--dopt", KnownFlag::kWithValue},
    {"-maxrregcount", "--maxrregcount", KnownFlag::kWithValue},
    {"-fmad", "--fmad", KnownFlag::kWithValue},
    {"-ftz", "--ftz", KnownFlag::kWithValue},
    {"-prec-div", "--prec-div", KnownFlag::kWithValue},
    {"-prec-sqrt", "--prec-sqrt", KnownFlag::kWithValue},
    {"-default-stream", "--default-stream", KnownFlag::kWithValue},
    {"-Xcompiler", "--compiler-options", KnownFlag::kWithValue},
    {"-Xlinker", "--linker-options", KnownFlag::kWithValue},
    {"-Xptxas", "--ptxas-options", KnownFlag::kWithValue},
    {"-Xnvlink", "--nvlink-options", KnownFlag::kWithValue},
    {"-Xclang", "-Xclang", KnownFlag::kWithValue},
    {"-G", "--device-debug", KnownFlag::kSwitch},
    {"-lineinfo", "--generate-line-info", KnownFlag::kSwitch},
    {"-dlto", "--dlink-time-opt", KnownFlag::kSwitch},
    {"-use_fast_math", "--use_fast_math", KnownFlag::kSwitch},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", KnownFlag::kSwitch},
    {"-extended-lambda", "--extended-lambda", KnownFlag::kSwitch},
    {"-expt-extended-lambda", "--expt-extended-lambda", KnownFlag::kSwitch},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", KnownFlag::kSwitch},
    {"-o", "--output-file", KnownFlag::kMakesNoProgram},
    {"-c", "--compile", KnownFlag::kMakesNoProgram},
    {"-dc", "--device-c", KnownFlag::kMakesNoProgram},
    {"-dw", "--device-w", KnownFlag::kMakesNoProgram},
    {"-dlink", "--device-link", KnownFlag::kMakesNoProgram},
    {"-E", "--preprocess", KnownFlag::kMakesNoProgram},
    {"-S", "--assemble", KnownFlag::kMakesNoProgram},
    {"-ptx", "--ptx", KnownFlag::kMakesNoProgram},
    {"-cubin", "--cubin", KnownFlag::kMakesNoProgram},
    {"-fatbin", "--fatbin", KnownFlag::kMakesNoProgram},
    {"-lib", "--lib", KnownFlag::kMakesNoProgram},
    {"-run", "--run", KnownFlag::kMakesNoProgram},
    {"-dryrun", "--dryrun", KnownFlag::kMakesNoProgram},
});

const KnownFlag* known_flag(std::string_view name) {
  const auto* found = std::ranges::find_if(kKnownFlags, [name](const KnownFlag& known) {
    return name == known.name || name == known.long_name;
  });
  return found != kKnownFlags.end() ? found : nullptr;
}

/// Takes one option from the front of the words.
UserFlag take_flag(Arguments::const_iterator& next, Arguments::const_iterator end) {
  const std::string& word = *next++;
  const size_t name_end = word.find_first_of("= ");
  const KnownFlag* known = known_flag(std::string_view(word).substr(0, name_end));
  if (known == nullptr) return {word.starts_with("-O") ? "-O" : "", "", {word}};
  if (known->kind == KnownFlag::kMakesNoProgram) {
    throw InputError(fmt::format(
        "--flag={} would leave warpsim without the program; warpsim build -o FILE keeps one",
        word));
  }
  if (known->kind == KnownFlag::kSwitch) return {known->name, "", {word}};
  if (name_end == std::string::npos && next == end)
    throw InputError(fmt::format("--flag={} needs a value", word));
  const std::string value = name_end != std::string::npos ? word.substr(name_end + 1) : *next++;
  const std::string name(known->name);
  if (name == "-O") return {known->name, value, {name + value}};
  return {known->name, value,
          name.starts_with("-X") ? Arguments{name, value} : Arguments{name + "=" + value}};
}

}  // namespace

UserFlags parse_user_flags(const Arguments& words) {
  UserFlags flags;
  for (auto next = words.begin(); next != words.end();)
    flags.push_back(take_flag(next, words.end()));
  return flags;
}

bool has_flag(const UserFlags& flags, std::string_view name) {
  return std::ranges::any_of(flags, [name](const UserFlag& flag) { return flag.name == name; });
}

std::vector<std::string> named_architectures(const UserFlags& flags) {
  static const std::regex alone("^(?:compute|sm)_([0-9]{2,3}[af]?)$");
  static const std::regex in_list("arch=compute_([0-9]{2,3}[af]?)");
  std::vector<std::string> architectures;
  for (const UserFlag& flag : flags) {
    if (flag.name != "-arch" && flag.name != "-gencode" && flag.name != "--cuda-gpu-arch") continue;
    std::smatch match;
    if (std::regex_search(flag.value, match, flag.name == "-gencode" ? in_list : alone))
      architectures.push_back(match[1]);
  }
  return architectures;
}

}  // namespace warpsim
