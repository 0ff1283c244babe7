#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// clang has no managed variables, so its programs leave each one as an undefined weak symbol. The
// linker then lists every word that is to hold the variable's address, and the runtime fills them.
namespace warpsim {

/// A word of the host's that is to point `offset` bytes into a managed variable.
struct ManagedReference {
  std::string variable;
  void** place = nullptr;
  uint64_t offset = 0;
  /// How many of the program's files are registered after the variable's.
  int later_files = 0;
};

std::string managed_symbol(std::string_view variable, int later_files);

/// Those of the running program.
std::vector<ManagedReference> managed_references();

}  // namespace warpsim
