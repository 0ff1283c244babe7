#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/invocation.h"

namespace warpsim {

/// One option from --flag, however it was spelt.
struct UserFlag {
  /// nvcc's short name, such as "-arch". Empty if warpsim has no need to know the option.
  std::string_view name;
  std::string value;
  /// As the compiler that knows the option takes it.
  Arguments words;
};

using UserFlags = std::vector<UserFlag>;

/// A value may follow its option after = or a space, or as the next word. Throws InputError if it
/// is missing, or if an option would keep the compiler from making a program.
UserFlags parse_user_flags(const Arguments& words);

bool has_flag(const UserFlags& flags, std::string_view name);

/// The virtual architectures that -arch and -gencode name, as "80" or "90a".
std::vector<std::string> named_architectures(const UserFlags& flags);

}  // namespace warpsim
