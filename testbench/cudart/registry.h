#pragma once

#include <list>
#include <map>
#include <string>

#include "host/device.h"

namespace warpsim::cudart {

/// The device code that the program has registered, and the host addresses by which it names
/// kernels and variables. Code is parsed and loaded when it is first needed.
class Registry {
 public:
  struct Binary {
    const void* wrapper = nullptr;
    LoadedImage* image = nullptr;
    /// Set if this binary is one module of an image that it shares with others.
    const ptx::Module* module = nullptr;
    /// The host's pointers to its managed variables.
    std::map<void**, std::string> managed{};
  };

  struct Found {
    LoadedImage* image = nullptr;
    const ptx::Symbol* symbol = nullptr;
  };

  Binary& add_binary(const void* wrapper) { return binaries_.emplace_back(Binary{wrapper}); }
  void remove_binary(const Binary& binary);
  void add_name(const void* host_address, Binary& binary, const char* name) {
    names_[host_address] = {&binary, name};
  }

  void load(Binary& binary, Device& device);
  /// After Device::reset. Managed variables are placed again at once, as the host may use them.
  void reload(Device& device);
  /// No symbol if the address names nothing.
  Found find(const void* host_address, Device& device);

 private:
  struct Name {
    Binary* binary = nullptr;
    std::string name;
  };

  static Found find_in(const Binary& binary, const std::string& name);

  std::list<Binary> binaries_;
  std::map<const void*, Name> names_;
};

}  // namespace warpsim::cudart
