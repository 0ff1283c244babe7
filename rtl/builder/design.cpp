#include "rtl/builder/design.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <set>
#include <sstream>

#include "rtl/builder/cache.h"
#include "support/error.h"
#include "support/files.h"
#include "support/messages.h"
#include "support/output_files.h"
#include "support/text.h"
#include "system/digest.h"
#include "system/process.h"

namespace warpsim::rtl {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// In order of their names.
std::set<fs::path> code_in(const fs::path& folder) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".cpp" || entry.path().extension() == ".h") files.insert(entry);
  }
  return files;
}

std::string digest_of_files(const std::set<fs::path>& files) {
  Words parts;
  for (const fs::path& file : files) parts.insert(parts.end(), {file.filename(), read_file(file)});
  return digest_of(parts);
}

Words compiler_command() {
  Words words;
  const char* chosen = std::getenv("CXX");
  std::istringstream stream(chosen != nullptr ? chosen : "");
  for (std::string word; stream >> word;) words.push_back(word);
  return words.empty() ? Words{"c++"} : words;
}

/// Verilator runs every time, and the cache's key is made from its output. That takes a small part
/// of the compiler's time, and leaves no include, search path or variable that could be missed.
class Build {
 public:
  Build(const Design& design, const fs::path& rtl) : design_(design), rtl_(rtl) {}

  fs::path library(bool quiet) {
    const std::string warnings = verilate();
    const std::string root = run({"verilator", "--getenv", "VERILATOR_ROOT"}).output;
    const fs::path includes = fs::path(trimmed(root, "\n")) / "include";
    search_ = {"-I", rtl_.parent_path(), "-I", includes, "-I", includes / "vltstd", "-I", model()};

    std::set<fs::path> wrapper = code_in(rtl_ / "cosim/verilated");
    wrapper.insert(rtl_ / design_.wrapper);
    for (const fs::path& header : design_.wrapper_headers) wrapper.insert(rtl_ / header);
    const std::string runtime_key =
        digest_of({digest_of(compiler_), run(joined(compiler_command(), {"-v"})).errors,
                   digest_of_files(code_in(includes)), digest_of_files(wrapper)});
    const std::string key = digest_of({runtime_key, design_.wrapper, digest_of(definitions()),
                                       digest_of_files(code_in(model()))});
    return cached_file(key, design_.name + ".so", [&](const fs::path& library) {
      if (!quiet) report("note", fmt::format("compiling {}", design_.title));
      std::fputs(warnings.c_str(), stderr);
      link(library, cached_file(runtime_key, "runtime.o", [this](const fs::path& object) {
             compile({"-O1", "-c", rtl_ / "cosim/verilated/runtime.cpp", "-o", object});
           }));
    });
  }

 private:
  struct Printed {
    std::string output;
    std::string errors;
  };

  [[nodiscard]] fs::path model() const { return scratch_.path() / "model"; }
  [[nodiscard]] Words definitions() const {
    return design_.all_nets ? Words{"-DWARPSIM_ALL_NETS"} : Words{};
  }

  /// Returns its warnings.
  std::string verilate() {
    Words command{"verilator", "-f", rtl_ / "cosim/verilated/options.f", "--Mdir", model()};
    for (const fs::path& file : design_.first_files) command.push_back(rtl_ / file);
    if (design_.all_nets) command.emplace_back("--public-flat-rw");
    const fs::path options = design_.folder / design_.options_file;
    if (fs::exists(options)) command.insert(command.end(), {"-F", options});
    const std::string& top = design_.top;
    command = joined(command, {"-y", design_.folder, "-y", rtl_ / "sv", "--top-module", top,
                               "--prefix", "V" + top, top});
    std::string warnings = run(command).errors;
    // A file with the wrong name would leave the stock design, which passes every test.
    const std::string files_read = read_file(model() / fmt::format("V{}__verFiles.dat", top));
    if (!fs::exists(options) &&
        files_read.find(fmt::format("\"{}/", design_.folder.string())) == std::string::npos) {
      throw InputError(fmt::format(
          "{} replaces no module: it needs a file MODULE.sv, named as one in {}, or a {}",
          design_.folder.string(), (rtl_ / "sv").string(), design_.options_file));
    }
    return warnings;
  }

  /// As one source, so that Verilator's headers are read once.
  void link(const fs::path& library, const fs::path& runtime) {
    std::string text;
    for (const fs::path& file : code_in(model())) {
      if (file.extension() == ".cpp")
        text += fmt::format("#include \"{}\"\n", file.filename().string());
    }
    text += fmt::format("#include \"rtl/{}\"\n", design_.wrapper.string());
    const fs::path source = scratch_.path() / "library.cpp";
    write_whole(source, text);
    // With clang, Verilator's checks of atomics are library calls.
    compile(joined(definitions(), {"-O2", "-shared", source, runtime, "-o", library,
                                   "-Wl,--no-undefined,--as-needed", "-latomic"}));
  }

  void compile(const Words& arguments) { run(joined(joined(compiler_, search_), arguments)); }

  Printed run(const Words& command) {
    const fs::path output = scratch_.path() / "output.txt";
    const fs::path errors = scratch_.path() / "errors.txt";
    const ExitStatus status = run_command({command, {}, Command::Output::kToFile, output, errors});
    Printed printed{read_file(output), read_file(errors)};
    if (status.signal != 0)
      throw InputError(fmt::format("the build of {} was ended by a signal", design_.title));
    if (status.code != 0) {
      throw InputError(fmt::format("{} cannot build {}:\n{}", command[0], design_.title,
                                   trimmed(printed.errors, "\n")));
    }
    return printed;
  }

  const Design& design_;
  const fs::path& rtl_;
  TemporaryFolder scratch_;
  /// Verilator's signed multiply counts on overflow to wrap.
  Words compiler_ = joined(compiler_command(), {"-std=c++20", "-w", "-fPIC", "-pthread", "-fwrapv",
                                                "-fvisibility=hidden"});
  Words search_;
};

}  // namespace

fs::path build_library(const Design& design, const fs::path& rtl, bool quiet) {
  if (!find_on_path("verilator")) {
    throw InputError(
        fmt::format("building {} needs Verilator on the PATH: apt-get install "
                    "verilator g++",
                    design.title));
  }
  return Build(design, rtl).library(quiet);
}

}  // namespace warpsim::rtl
