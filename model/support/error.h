#pragma once

#include <stdexcept>

namespace warpsim {

/// The user's configuration, command line or program text is wrong.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The input is valid but needs something that warpsim lacks. The message names it.
class UnsupportedError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace warpsim
