#include "host/absent_libraries.h"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "loader/nvidia_libraries.h"
#include "support/error.h"
#include "support/files.h"
#include "support/output_files.h"
#include "system/process.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

struct Unresolved {
  std::set<std::string> libraries;
  std::set<std::string> symbols;
};

Unresolved unresolved_in(const fs::path& program, const fs::path& scratch,
                         const std::string& search_path) {
  const fs::path listing = scratch / "unresolved.txt";
  run_command({{"ldd", "-r", program},
               {{"LD_LIBRARY_PATH", search_path}},
               Command::Output::kToFile,
               listing});
  Unresolved unresolved;
  std::istringstream lines(read_file(listing));
  for (std::string line; std::getline(lines, line);) {
    std::string first;
    std::string second;
    std::string third;
    std::istringstream(line) >> first >> second >> third;
    if (line.ends_with("=> not found")) unresolved.libraries.insert(first);
    if (second == "symbol:") unresolved.symbols.insert(third.substr(0, third.find(',')));
  }
  return unresolved;
}

fs::path c_compiler(const std::string& library) {
  for (const char* name : {"cc", "clang-19", "clang"}) {
    if (const auto path = find_on_path(name)) return *path;
  }
  throw InputError(fmt::format("{} is not installed; install it, or a C compiler", library));
}

/// NVIDIA's symbols have their library's soname as their version.
void compile_stand_in(const fs::path& file, const std::string& code) {
  const std::string soname = file.filename();
  const std::string source = file.string() + ".c";
  write_whole(source, "void warpsim_refuse_library_call(const char*, const char*);\n" + code);
  const ExitStatus status = run_command(
      {{c_compiler(soname), "-shared", "-fPIC", "-w", "-Wl,--default-symver,-soname," + soname,
        source, installed_path("lib/warpsim/libwarpsim_device.so"), "-o", file}});
  if (status.code != 0)
    throw InputError(fmt::format("{} is not installed, and no stand-in could be built", soname));
}

}  // namespace

void stand_in_for_absent_libraries(const fs::path& program, const fs::path& scratch,
                                   std::map<std::string, std::string>& environment) {
  std::string& search_path = environment["LD_LIBRARY_PATH"];
  const Unresolved unresolved = unresolved_in(program, scratch, search_path);
  const fs::path folder = scratch / "stand-ins";
  for (const std::string& soname : unresolved.libraries) {
    const NvidiaLibrary* library = nvidia_library(soname.c_str());
    if (library == nullptr) continue;
    std::string code;
    for (const std::string& symbol : unresolved.symbols) {
      if (!library->has_call(symbol.c_str())) continue;
      code += fmt::format("void {0}(void) {{ warpsim_refuse_library_call(\"{1}\", \"{0}\"); }}\n",
                          symbol, library->name);
    }
    if (fs::create_directory(folder)) search_path += ":" + folder.string();
    compile_stand_in(folder / soname, code);
  }
}

}  // namespace warpsim
