#include "toolchain/host_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "loader/managed_references.h"

namespace warpsim {
namespace {

constexpr size_t kAbsent = std::string_view::npos;

/// What __managed__ adds to a variable.
constexpr std::string_view kManagedMark = ", section \"warpsim_managed\"";
/// Runs after registration, and before the program's constructors.
constexpr std::string_view kBindAtStart = R"(
declare void @__cudaBindManagedVariables()
@warpsim.bind = global void ()* @__cudaBindManagedVariables, section ".init_array.100", align 8
)";

using NewNames = std::map<std::string, std::string, std::less<>>;

/// A line such as `@name = internal global i32 undef, align 4`.
struct IrGlobal {
  size_t position;
  std::string line;

  [[nodiscard]] std::string name() const { return line.substr(1, line.find(' ') - 1); }
  [[nodiscard]] bool has(std::string_view part) const { return line.find(part) != kAbsent; }
  [[nodiscard]] bool is_declaration() const { return has(" = external "); }
  /// What stands for a device variable on the host: clang makes it private, with no value.
  [[nodiscard]] bool is_shadow() const { return has(" = internal ") && has(" undef, "); }
  [[nodiscard]] bool is_managed() const { return has(kManagedMark); }
  /// Of a managed variable.
  [[nodiscard]] std::string type() const {
    constexpr std::string_view kBefore = " global ";
    const size_t start = line.find(kBefore) + kBefore.size();
    const size_t end = line.find(kManagedMark);
    return line.substr(start, (is_declaration() ? end : line.rfind(' ', end)) - start);
  }
};

/// The last first, so that changing one leaves the positions of the rest. Strings are left out.
std::vector<IrGlobal> globals_of(const std::string& code) {
  std::vector<IrGlobal> globals;
  for (size_t at = code.find("\n@"); at != kAbsent; at = code.find("\n@", at + 1)) {
    IrGlobal global{at + 1, code.substr(at + 1, code.find('\n', at + 1) - at - 1)};
    if (!global.has(" c\"")) globals.push_back(std::move(global));
  }
  return {globals.rbegin(), globals.rend()};
}

void register_first(std::string& code) {
  constexpr std::string_view kLast = "i32 65535";
  for (const IrGlobal& global : globals_of(code)) {
    if (global.name() != "llvm.global_ctors" || !global.has("@__cuda_module_ctor")) continue;
    // Priorities up to 100 are not for programs.
    const size_t priority = global.line.rfind(kLast, global.line.find("@__cuda_module_ctor"));
    if (priority != kAbsent) code.replace(global.position + priority, kLast.size(), "i32 99");
  }
}

void export_shadows(std::vector<std::string>& files) {
  std::set<std::string> wanted;
  for (const std::string& code : files) {
    for (const IrGlobal& global : globals_of(code)) {
      if (global.is_declaration()) wanted.insert(global.name());
    }
  }
  constexpr std::string_view kPrivate = " internal";
  for (std::string& code : files) {
    for (const IrGlobal& global : globals_of(code)) {
      if (global.is_shadow() && wanted.contains(global.name()))
        code.erase(global.position + global.line.find(kPrivate), kPrivate.size());
    }
  }
}

std::string with_new_names(std::string_view code, const NewNames& names) {
  std::string result;
  size_t copied = 0;
  for (size_t at = 0; (at = code.find_first_of("@\"", at)) != kAbsent; ++at) {
    if (code[at] == '"') {
      at = std::min(code.find_first_of("\"\n", at + 1), code.size());
      continue;
    }
    const size_t end = code.find_first_of(" ,()]\n", at);
    const auto found = names.find(code.substr(at + 1, end - at - 1));
    if (found == names.end()) continue;
    result.append(code.substr(copied, at + 1 - copied)).append(found->second);
    copied = end;
  }
  return result.append(code.substr(copied));
}

/// For each file, the symbols of the managed variables that it defines.
std::vector<NewNames> managed_definitions(const std::vector<std::string>& files) {
  std::vector<NewNames> definitions(files.size());
  int later_files = 0;
  for (size_t i = files.size(); i-- != 0;) {
    const std::vector<IrGlobal> globals = globals_of(files[i]);
    // A file with no kernel and no variable for the host registers nothing.
    if (std::ranges::count(globals, "__cuda_fatbin_wrapper", &IrGlobal::name) == 0) continue;
    for (const IrGlobal& global : globals) {
      if (global.is_managed() && !global.is_declaration())
        definitions[i][global.name()] = managed_symbol(global.name(), later_files);
    }
    ++later_files;
  }
  return definitions;
}

/// Returns whether the program has any.
bool leave_managed_variables_undefined(std::vector<std::string>& files) {
  const std::vector<NewNames> definitions = managed_definitions(files);
  NewNames all;
  for (const NewNames& own : definitions) all.insert(own.begin(), own.end());
  for (size_t i = 0; i < files.size() && !all.empty(); ++i) {
    NewNames names;
    for (const IrGlobal& global : globals_of(files[i])) {
      const std::string name = global.name();
      if (!global.is_managed() || !all.contains(name)) continue;
      names[name] = (definitions[i].contains(name) ? definitions[i] : all).at(name);
      files[i].replace(global.position, global.line.size(),
                       fmt::format("@{} = extern_weak global {}", name, global.type()));
    }
    files[i] = with_new_names(files[i], names);
  }
  return !all.empty();
}

}  // namespace

std::vector<std::string> complete_host_code(std::vector<std::string>& files) {
  for (std::string& code : files) register_first(code);
  const bool managed = leave_managed_variables_undefined(files);
  export_shadows(files);
  if (!managed) return {};
  files.front() += kBindAtStart;
  // Every use must go through a word that the runtime can write.
  return {"-fPIC", "-pie", "-Wl,-z,norelro"};
}

}  // namespace warpsim
