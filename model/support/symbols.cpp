#include "support/symbols.h"

#include <cxxabi.h>
#include <cstdlib>
#include <memory>

namespace warpsim {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text != nullptr ? text.get() : symbol;
}

std::string variable_name(const std::string& symbol) {
  // nvcc adds that to each part of an array that it has split.
  const std::string name = demangled(symbol.substr(0, symbol.find("_$_")));
  const size_t scope = name.rfind("::");
  return scope == std::string::npos || name.ends_with('>') ? name : name.substr(scope + 2);
}

}  // namespace warpsim
