#include "toolchain/clang.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <regex>

#include "loader/module_image.h"
#include "support/files.h"
#include "support/output_files.h"
#include "system/process.h"
#include "toolchain/annotations.h"
#include "toolchain/clang_flags.h"
#include "toolchain/host_code.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

struct ClangTarget {
  uint32_t architecture;
  const char* name;
  /// The PTX version that it came with, or the least that warpsim's headers need.
  const char* ptx_feature;
};

/// Newest first. Every clang that can read the headers knows the last, and every one that knows the
/// first has PTX 8.3, which brought tensormap.replace.
constexpr auto kClangTargets = std::to_array<ClangTarget>({{90, "sm_90a", "+ptx83"},
                                                           {90, "sm_90", "+ptx78"},
                                                           {89, "sm_89", "+ptx78"},
                                                           {86, "sm_86", "+ptx71"},
                                                           {80, "sm_80", "+ptx70"},
                                                           {75, "sm_75", "+ptx63"},
                                                           {70, "sm_70", "+ptx63"}});

/// The newest that this clang knows, up to the one that is wanted.
ClangTarget clang_target(const fs::path& clang, const ClangFlags& wanted, const fs::path& scratch) {
  if (wanted.architecture == 0) return kClangTargets.back();
  const fs::path listing = scratch / "targets.txt";
  run_command({{clang, "--target=nvptx64", "-print-supported-cpus"},
               {},
               Command::Output::kToFile,
               listing});
  const std::string known = read_file(listing);
  return *std::find_if(kClangTargets.begin() + (wanted.own_instructions ? 0 : 1),
                       kClangTargets.end() - 1, [&](const ClangTarget& target) {
                         return target.architecture <= wanted.architecture &&
                                known.find(fmt::format("{}\n", target.name)) != std::string::npos;
                       });
}

/// The steps of one build.
class ClangBuild {
 public:
  ClangBuild(const fs::path& clang, const CompileOptions& options, const fs::path& scratch)
      : flags_(clang_flags(options)),
        target_(clang_target(clang, flags_, scratch)),
        // nvcc optimises device code fully, and below -O3 clang leaves loops that nvcc unrolls.
        common_{clang, "-O3", "-Wno-unused-command-line-argument", "-isystem", header_folder()},
        for_checking_(options.for_checking) {
    if (for_checking_) common_ += {"-gline-tables-only"};
  }

  /// Writes PTX, and then LLVM IR for the host that holds it. A single pass would call NVIDIA's
  /// assembler.
  void compile_cuda(const std::string& source, const std::string& host_code) const {
    const std::string ptx_file = host_code + ".ptx";
    std::string ptx = device_code(source, {}, ptx_file);
    if (for_checking_ || has_annotations(ptx)) ptx = annotated_ptx(source, ptx_file);
    if (flags_.max_registers != 0) limit_registers(ptx, flags_.max_registers);
    // Newer versions of clang embed the text without an end mark.
    write_whole(ptx_file, ptx + '\0');
    run_compiler(cuda() + flags_.host +
                     Arguments{"--cuda-host-only", "-w", "-Xclang", "-fcuda-include-gpubinary",
                               "-Xclang", ptx_file, "-Xclang", "-disable-llvm-passes", "-S",
                               "-emit-llvm", source, "-o", host_code},
                 source);
  }

  void compile_plain(const std::string& source, const std::string& object) const {
    const Arguments language =
        source.ends_with(".c") ? common_ + flags_.everywhere + Arguments{"-x", "c"} : cxx();
    run_compiler(language + flags_.host + Arguments{"-c", source, "-o", object}, source);
  }

  void link(const Arguments& parts, const Arguments& last_flags, const fs::path& executable,
            const std::string& what) const {
    // The headers are CUDA 12's, but with 13's error codes for a bad launch, as silicon gave them.
    run_compiler(
        common_ + parts +
            Arguments{installed_path("lib/warpsim/libcudart.so.13"), "-pthread", "-o", executable} +
            flags_.everywhere + flags_.host + last_flags +
            Arguments{"-Wl,--as-needed", installed_path("lib/warpsim/libcuda.so.1"),
                      installed_path("lib/warpsim/libcublas.so.13"),
                      installed_path("lib/warpsim/libcublasLt.so.13"), "-Wl,--no-as-needed"},
        what);
  }

 private:
  [[nodiscard]] Arguments back_end() const {
    // Otherwise a table of strings becomes one of relative offsets, which crashes clang 14 to 19.
    const Arguments whole_pointers{"-Xclang", "-mcmodel=large"};
    return whole_pointers + flags_.device +
           Arguments{"-Xclang",           "-target-feature",    "-Xclang",
                     target_.ptx_feature, "-gline-tables-only", "-S"};
  }

  [[nodiscard]] std::string device_code(const std::string& source, const Arguments& form,
                                        const std::string& file) const {
    run_compiler(cuda() + back_end() + form + Arguments{"--cuda-device-only", source, "-o", file},
                 source);
    return read_file(file);
  }

  /// Compiles it again, with a stop at LLVM IR, the last form in which annotations can be read.
  [[nodiscard]] std::string annotated_ptx(const std::string& source,
                                          const std::string& ptx_file) const {
    const std::string ir_file = ptx_file + ".ll";
    const Annotations annotations(device_code(
        source, {"-w", "-emit-llvm", "-fdiscard-value-names", "-Xclang", "-disable-llvm-passes"},
        ir_file));
    // Otherwise clang drops each read of a shared variable that nothing writes.
    write_whole(ir_file, for_checking_
                             ? std::regex_replace(annotations.code(),
                                                  std::regex(R"( addrspace\(3\) global )"),
                                                  " addrspace(3) externally_initialized global ")
                             : annotations.code());
    run_compiler(common_ +
                     Arguments{"-w", "--target=nvptx64-nvidia-cuda", "-nocudalib",
                               "--cuda-path=/nonexistent", fmt::format("-march={}", target_.name),
                               "-ffp-contract=fast"} +
                     flags_.everywhere + back_end() +
                     Arguments{"-x", "ir", ir_file, "-o", ptx_file},
                 source);
    return annotations.with_directives(read_file(ptx_file));
  }

  [[nodiscard]] Arguments cxx() const {
    // nvcc lets these pass, so programs have them.
    return common_ +
           Arguments{"-std=gnu++17", "-Wno-c++11-narrowing", "-Wno-register",
                     "-Wno-reserved-user-defined-literal"} +
           flags_.everywhere + flags_.cxx;
  }

  [[nodiscard]] Arguments cuda() const {
    // The dead --cuda-path hides any installed toolkit, whose headers clang may be unable to read.
    return cxx() + Arguments{"-x",
                             "cuda",
                             "-nocudainc",
                             "-nocudalib",
                             "--cuda-path=/nonexistent",
                             fmt::format("--cuda-gpu-arch={}", target_.name),
                             "-Xclang",
                             "-target-sdk-version=11.0",
                             "-include",
                             "cuda_runtime.h"};
  }

  ClangFlags flags_;
  ClangTarget target_;
  Arguments common_;
  bool for_checking_;
};

}  // namespace

void compile_with_clang(const fs::path& clang, const Arguments& sources,
                        const CompileOptions& options, const fs::path& scratch,
                        const fs::path& executable) {
  const ClangBuild build(clang, options, scratch);
  Arguments parts;
  Arguments host_files;
  for (const std::string& source : sources) {
    parts.push_back(scratch / fmt::format("{}.{}", parts.size(), is_cuda(source) ? "ll" : "o"));
    if (is_cuda(source)) {
      build.compile_cuda(source, parts.back());
      host_files.push_back(parts.back());
    } else {
      build.compile_plain(source, parts.back());
    }
  }
  std::vector<std::string> host_code;
  host_code.reserve(host_files.size());
  for (const std::string& file : host_files) host_code.push_back(read_file(file));
  const Arguments link_flags = complete_host_code(host_code);
  for (size_t i = 0; i < host_files.size(); ++i) write_whole(host_files[i], host_code[i]);
  build.link(parts, link_flags, executable, fmt::format("{}", fmt::join(sources, " ")));
}

}  // namespace warpsim
