#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpsim::rtl {

/// Where rtl/ is installed, under the folder that holds bin/ and lib/.
inline constexpr const char* kRtlFolder = "share/warpsim/rtl";

/// SystemVerilog, and the C++ that makes a shared library of it. Relative paths start at rtl/.
struct Design {
  /// As "the RTL lane mine".
  std::string title;
  /// The library's, less ".so".
  std::string name;
  /// Its model is the class V`top`.
  std::string top;
  /// The user's modules, which take the place of those in sv/. It must be absolute.
  std::filesystem::path folder;
  /// The file of further options that the folder may have.
  std::string options_file;
  /// Packages and configuration files, in order.
  std::vector<std::filesystem::path> first_files;
  /// Makes every net public, and defines WARPSIM_ALL_NETS.
  bool all_nets = false;
  /// Its source, and the headers that this needs from outside cosim/verilated/.
  std::filesystem::path wrapper;
  std::vector<std::filesystem::path> wrapper_headers;
};

/// The design's library, from the user's cache if it is there. Unless `quiet`, it says when it has
/// to compile. Throws InputError with what Verilator or the compiler said.
std::filesystem::path build_library(const Design& design, const std::filesystem::path& rtl,
                                    bool quiet);

}  // namespace warpsim::rtl
