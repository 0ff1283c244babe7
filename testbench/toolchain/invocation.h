#pragma once

#include <filesystem>
#include <string>
#include <vector>

// What the two compilers' routes share.
namespace warpsim {

using Arguments = std::vector<std::string>;

struct CompileOptions {
  /// "auto" is nvcc if it is on the PATH, and else clang.
  std::string compiler = "auto";
  std::vector<std::string> defines;
  std::vector<std::string> include_folders;
  /// For the compiler. They overrule warpsim's own, and nvcc's are translated for clang.
  std::vector<std::string> flags;
  /// The 90 of sm_90, or 0 for PTX that suits every chip.
  uint32_t architecture = 0;
  /// Whether nvcc records source lines in the PTX.
  bool line_info = true;
  /// For --check: host code has its lines too, and clang keeps what it could tell is undefined.
  bool for_checking = false;
};

/// The oldest that nvcc 13 knows.
inline constexpr uint32_t kOldestArchitecture = 75;

/// Its name with all of the chip's own instructions, as "80" or "90a".
std::string whole_architecture(uint32_t architecture);

Arguments operator+(Arguments first, const Arguments& second);
Arguments& operator+=(Arguments& first, const Arguments& second);

bool is_cuda(const std::filesystem::path& source);

/// Where warpsim's CUDA headers are.
std::filesystem::path header_folder();

/// The -D and -I flags.
Arguments preprocessor_flags(const CompileOptions& options);

/// Throws InputError, which names `what`, if the compiler fails.
void run_compiler(const Arguments& arguments, const std::string& what);

}  // namespace warpsim
