#pragma once

#include <array>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cudart/contexts.h"
#include "host/device.h"
#include "loader/cubin.h"
#include "loader/fat_binary.h"
#include "loader/managed_references.h"
#include "loader/module_image.h"

namespace warpsim::cudart {

/// What cudaFuncSetAttribute has said of a kernel. As on silicon, cudaDeviceReset keeps it.
struct KernelSettings {
  std::optional<uint32_t> dynamic_shared_bytes;
  int carveout_percent = -1;
  std::array<uint32_t, 3> cluster{};
  int cluster_policy = 0;
  bool large_clusters = false;

  /// What the driver's first launch calls have set, a piece at a time.
  struct {
    std::array<unsigned, 3> block{};
    unsigned shared_bytes = 0;
    std::vector<uint8_t> parameters{};
    size_t parameter_bytes = 0;
  } next_launch;
};

/// The device code that the program has registered or loaded, and the host addresses by which it
/// names kernels and variables. Code is parsed and loaded when it is first needed.
class Registry {
 public:
  struct Binary {
    /// Null for a module or library of the driver API.
    const void* wrapper = nullptr;
    LoadedImage* image = nullptr;
    /// Set if this binary is one module of an image that it shares with others.
    const ptx::Module* module = nullptr;
    /// The host's pointers to its managed variables.
    std::vector<ManagedReference> managed{};
    /// Read when a kernel first needs it.
    std::optional<CubinRegisters> cubin_registers{};

    // The rest is of a module or library.
    ModuleCode code{};
    /// Null for a library, which outlasts every context.
    CUctx_st* context = nullptr;
    /// The address of a kernel's name is its handle.
    std::set<std::string> kernels{};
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

  /// Throws InputError if the code is not valid.
  Binary& add_module(ModuleCode code, CUctx_st* context, Device& device);
  /// Throws ApiError unless add_module gave it.
  Binary& module_at(const void* handle);
  /// No kernel may be using it.
  void remove_module(const Binary& module, Device& device);
  void remove_modules_of(const CUctx_st& context, Device& device);

  void load(Binary& binary, Device& device);
  /// Places the managed variables of a program from clang, whose files have all just registered.
  void bind_managed(const std::vector<ManagedReference>& references, Device& device);
  /// After Device::reset. Managed variables are placed again at once, as the host may use them.
  void reload(Device& device);
  /// No symbol if the address names nothing.
  Found find(const void* host_address, Device& device);

  /// Of a kernel that find() has found: its count in the program's machine code, or 0 if there is
  /// none that applies to this chip. Throws InputError if that code is damaged.
  uint32_t cubin_registers(const void* kernel, const GpuConfig& config);
  Binary& binary_of(const void* kernel) { return *names_.at(kernel).binary; }
  KernelSettings& settings(const void* kernel) { return names_.at(kernel).settings; }
  /// Its symbol, which lasts as long as its binary.
  [[nodiscard]] const std::string& name(const void* kernel) const { return names_.at(kernel).name; }

 private:
  struct Name {
    Binary* binary = nullptr;
    std::string name;
    KernelSettings settings{};
  };

  static Found find_in(const Binary& binary, const std::string& name);
  static void point_at_managed(const Binary& binary);
  CodeChoice choice(const GpuConfig& config);
  void warn_of_other_code(const Binary& binary, const GpuConfig& config);

  std::optional<CodeChoice> choice_;
  bool warned_of_other_code_ = false;
  std::list<Binary> binaries_;
  std::map<const void*, Name> names_;
};

}  // namespace warpsim::cudart
