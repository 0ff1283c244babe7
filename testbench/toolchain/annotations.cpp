#include "toolchain/annotations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <sstream>
#include <vector>

namespace warpsim {
namespace {

/// Every annotation names this variable, which brings it into the PTX.
constexpr std::string_view kMark = "__warpsim_annotated";

using Names = std::vector<std::string>;

/// The globals that a piece of IR names, in order and with their @.
Names globals_in(std::string_view text) {
  Names names;
  for (size_t at = 0; (at = text.find('@', at)) != std::string::npos; ++at)
    names.emplace_back(text.substr(at, text.find_first_of(" ,()", at) - at));
  return names;
}

/// What the constants of the IR say.
class Constants {
 public:
  void note(const std::string& line) { lines_[line.substr(0, line.find(' '))] = line; }

  /// An annotation names its text, its file and its arguments last.
  [[nodiscard]] bool is_ours(const Names& annotation) const {
    return annotation.size() == 4 && line_of(annotation[3]).find(kMark) != std::string::npos;
  }

  /// Its text, and then its numbers.
  [[nodiscard]] std::string directive_of(const Names& annotation) const {
    const std::string text = line_of(annotation[1]);
    const size_t start = text.find("c\"") + 2;
    const std::string arguments = line_of(annotation[3]);
    const std::string values = arguments.substr(arguments.find(kMark));
    static const std::regex integer(", i[0-9]+ (-?[0-9]+)");
    const Names numbers(std::sregex_token_iterator(values.begin(), values.end(), integer, 1), {});
    const std::string name = text.substr(start, text.find("\\00", start) - start);
    if (name != ".reqnctapercluster") return fmt::format("{} {}\n", name, fmt::join(numbers, ", "));
    // Without a size, __cluster_dims__ asks only that the launch give one.
    return numbers.empty()
               ? ".explicitcluster\n"
               : fmt::format(".explicitcluster\n{} {}\n", name, fmt::join(numbers, ", "));
  }

 private:
  [[nodiscard]] std::string line_of(const std::string& name) const {
    return lines_.contains(name) ? lines_.at(name) : "";
  }

  std::map<std::string, std::string> lines_;
};

/// The entries of llvm.global.annotations, each of which starts with what it is about.
std::vector<Names> entries_of(std::string_view list) {
  std::vector<Names> entries;
  for (size_t at = 0; (at = list.find("} {", at)) != std::string::npos;) {
    const size_t start = ++at;
    const std::string_view entry = list.substr(start, list.find(" }, {", start) - start);
    entries.push_back(globals_in(entry));
    at += entry.size();
  }
  return entries;
}

/// Metadata that gives kernels the places, from 1, of their parameters that are grid constants.
std::string grid_constant_marks(const std::map<std::string, std::vector<int>>& kernels) {
  // Far beyond the numbers that clang has used.
  int node = 1 << 30;
  std::string marks;
  for (const auto& [kernel, places] : kernels) {
    marks += fmt::format(
        "!nvvm.annotations = !{{!{0}}}\n!{0} = !{{ptr {1}, !\"grid_constant\", !{{i32 {2}}}}}\n",
        node++, kernel, fmt::join(places, ", i32 "));
  }
  return marks;
}

}  // namespace

bool has_annotations(std::string_view ptx) { return ptx.find(kMark) != std::string::npos; }

Annotations::Annotations(const std::string& code) {
  Constants constants;
  std::string function;
  std::map<std::string, std::vector<int>> grid_constants;
  std::istringstream lines(code);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("@llvm.global.annotations ")) {
      for (const Names& entry : entries_of(line)) {
        if (constants.is_ours(entry))
          directives_[entry[0].substr(1)] += constants.directive_of(entry);
      }
      continue;
    }
    if (line.starts_with("  call void @llvm.var.annotation") &&
        constants.is_ours(globals_in(line))) {
      // The parameters are the first values of a function. One of a scalar type has been copied to
      // a later one, which LLVM then passes over.
      grid_constants[function].push_back(std::stoi(line.substr(line.find('%') + 1)) + 1);
      continue;
    }
    if (line.starts_with('@')) constants.note(line);
    if (line.starts_with("define ")) function = globals_in(line).at(0);
    code_ += line + '\n';
  }
  code_ += grid_constant_marks(grid_constants);
}

std::string Annotations::with_directives(std::string ptx) const {
  for (const auto& [kernel, directives] : directives_) {
    // A declaration has a line's end after the name.
    const size_t entry = ptx.find(fmt::format(".entry {}(", kernel));
    if (entry != std::string::npos) ptx.insert(ptx.find('{', entry), directives);
  }
  return ptx;
}

}  // namespace warpsim
