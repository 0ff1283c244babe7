#include "toolchain/nvcc.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/encoding.h"
#include "support/files.h"
#include "support/output_files.h"
#include "toolchain/user_flags.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

/// With -rdc, no kernel is registered until every file's start-up code has run, which is too late
/// for a global constructor in any file but the last. This puts that code ahead of them all.
constexpr const char* kRegisterFirst = R"(
#define __sti____cudaRegisterAll(none) __attribute__((constructor(101))) __sti____cudaRegisterAll(none)
)";

/// nvcc hands paths to a shell and splits them at commas.
bool misleads_nvcc(const fs::path& path) {
  return fs::absolute(path).string().find_first_of(",\"$`\\\n") != std::string::npos;
}

fs::path link_to_folder(const fs::path& folder, const fs::path& link) {
  fs::create_directory_symlink(fs::absolute(folder), link);
  return link;
}

/// A copy of the source that still goes by its own name in diagnostics and line tables.
void copy_keeping_name(const fs::path& source, const fs::path& copy) {
  std::string name;
  for (const char c : fs::absolute(source).string())
    name += c == '\n' ? "\\n" : std::string(c == '"' || c == '\\' ? "\\" : "") + c;
  const std::string text = read_file(source);
  write_whole(copy, fmt::format("#line 1 \"{}\"\n{}", name, without_byte_order_mark(text)));
}

/// The sources and the -D and -I flags, with stand-ins in `scratch` for paths that would mislead
/// nvcc.
Arguments inputs_for_nvcc(const Arguments& sources, CompileOptions options,
                          const fs::path& scratch) {
  Arguments inputs;
  for (size_t i = 0; i < sources.size(); ++i) {
    const fs::path source = sources[i];
    if (!misleads_nvcc(source)) {
      inputs.push_back(source);
      continue;
    }
    const fs::path copy = scratch / fmt::format("source{}{}", i, source.extension().string());
    copy_keeping_name(source, copy);
    const fs::path beside =
        link_to_folder(fs::absolute(source).parent_path(), scratch / fmt::format("beside{}", i));
    inputs += {copy, "-Xcompiler", "-iquote" + beside.string()};
  }
  for (size_t i = 0; i < options.include_folders.size(); ++i) {
    std::string& folder = options.include_folders[i];
    if (!folder.empty() && misleads_nvcc(folder))
      folder = link_to_folder(folder, scratch / fmt::format("include{}", i));
  }
  return inputs + preprocessor_flags(options);
}

Arguments architecture_flags(const UserFlags& flags, uint32_t chip) {
  Arguments added;
  // Flags that ask for machine code alone would leave nothing to run.
  for (const std::string& named : named_architectures(flags))
    added.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", named));
  if (has_flag(flags, "-arch") || has_flag(flags, "-gencode") || has_flag(flags, "-code"))
    return added;
  // sm_ adds a cubin, and with it the kernels' register counts.
  if (chip == 0) return {fmt::format("-arch=compute_{}", kOldestArchitecture)};
  // Unlike -arch=sm_90a, this does not compile everything again for compute_90.
  return {
      fmt::format("-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]", whole_architecture(chip))};
}

/// The user's flags, and warpsim's own where the user has not chosen.
Arguments nvcc_flags(const CompileOptions& options, bool several_cuda_files) {
  UserFlags flags = parse_user_flags(options.flags);
  // The native GPU is the modelled one, and link-time optimisation keeps no PTX.
  std::erase_if(flags, [](const UserFlag& flag) {
    return (flag.name == "-arch" && flag.value == "native") || flag.name == "-dlto";
  });
  Arguments all = architecture_flags(flags, options.architecture);
  if (!has_flag(flags, "-O")) all.emplace_back("-O2");
  if (!has_flag(flags, "-cudart")) all.emplace_back("-cudart=shared");
  if (options.line_info && !has_flag(flags, "-G")) all.emplace_back("-lineinfo");
  if (options.for_checking) all += {"-Xcompiler", "-g1"};
  if (several_cuda_files && !has_flag(flags, "-rdc")) all.emplace_back("-rdc=true");
  for (const UserFlag& flag : flags) all += flag.words;
  // Without machine code, nvcc would link its device runtime even unused, and that registers last.
  const auto names_chip = [](const std::string& word) {
    return word.find("sm_") != std::string::npos;
  };
  if (std::ranges::none_of(all, names_chip) && !has_flag(flags, "-cudadevrt"))
    all.emplace_back("-cudadevrt=none");
  return all;
}

}  // namespace

void compile_with_nvcc(const fs::path& nvcc, const Arguments& sources,
                       const CompileOptions& options, const fs::path& scratch,
                       const fs::path& executable) {
  // What nvcc reads and writes goes where no odd character is likely.
  const fs::path old_names = scratch / "old_names.h";
  fs::copy_file(header_folder() / "warpsim/old_names.h", old_names);
  const fs::path register_first = scratch / "register_first.h";
  write_whole(register_first, kRegisterFirst);
  const fs::path linked = scratch / "linked";
  run_compiler(Arguments{nvcc, "-include", old_names, "-Xcompiler",
                         "-include," + register_first.string(), "-o", linked} +
                   inputs_for_nvcc(sources, options, scratch) +
                   nvcc_flags(options, std::ranges::count_if(sources, is_cuda) > 1),
               fmt::format("{} (--compiler clang takes some old source that nvcc no longer does)",
                           fmt::join(sources, " ")));
  fs::rename(linked, executable);
}

}  // namespace warpsim
