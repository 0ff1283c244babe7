#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// What all parts of your own have in common. The manual is reference/policies.md.
//
// A part is a class derived from one of warpsim's kinds of part, and constructed from that kind's
// `Setup`. It may have public arrays `kParameters`, `kCounters` and `kSignals`, each static and
// constexpr. A name in them is lower-case letters, digits and underscores.
namespace warpsim {

/// It rises whenever parts must be built again.
inline constexpr uint32_t kPartVersion = 1;

/// A whole number. Both ends of its range are included.
struct PartParameter {
  std::string_view name;
  uint32_t default_value = 0;
  uint32_t low = 0;
  uint32_t high = 0;
  std::string_view meaning;
};

struct PartCounter {
  std::string_view name;
  std::string_view unit;
  std::string_view meaning;
};

struct PartSignal {
  std::string_view name;
  /// From 1 to 64.
  uint32_t bits = 1;
};

/// One instance's way to what its class declares. It outlives the instance. Asking for a name that
/// was not declared throws.
class [[gnu::visibility("default")]] Part {
 public:
  /// Those of all instances are summed for each launch.
  class Counter {
   public:
    explicit Counter(uint64_t& count) : count_(&count) {}
    void add(uint64_t amount = 1) const { *count_ += amount; }

   private:
    uint64_t* count_;
  };

  /// It holds its value until it is set again, or the chip has no grid.
  class Signal {
   public:
    Signal(uint64_t& value, uint64_t& changed, uint64_t bit)
        : value_(&value), changed_(&changed), bit_(bit) {}
    void set(uint64_t value) const {
      *value_ = value;
      *changed_ |= bit_;
    }

   private:
    uint64_t* value_;
    uint64_t* changed_;
    uint64_t bit_;
  };

  [[nodiscard]] virtual uint32_t parameter(std::string_view name) const = 0;
  virtual Counter counter(std::string_view name) = 0;
  virtual Signal signal(std::string_view name) = 0;

 protected:
  virtual ~Part() = default;
};

/// What WARPSIM_EXPORT_PART hands to warpsim. `version` comes first in every version.
struct PartExport {
  uint32_t version = kPartVersion;
  /// Really a `Kind* (*)(const Kind::Setup&)`.
  void (*make)() = nullptr;
  std::span<const PartParameter> parameters{};
  std::span<const PartCounter> counters{};
  std::span<const PartSignal> signals{};

  template <class Kind, class Class>
  static PartExport of() {
    // NOLINTNEXTLINE(readability-redundant-typename): clang 14 needs it.
    using Setup = typename Kind::Setup;
    Kind* (*make)(const Setup&) = [](const Setup& setup) -> Kind* { return new Class(setup); };
    PartExport part{.make = reinterpret_cast<void (*)()>(make)};
    if constexpr (requires { Class::kParameters; }) part.parameters = Class::kParameters;
    if constexpr (requires { Class::kCounters; }) part.counters = Class::kCounters;
    if constexpr (requires { Class::kSignals; }) part.signals = Class::kSignals;
    return part;
  }
};

}  // namespace warpsim

/// Makes a shared library's path a value for the parameters that take a `Kind`, which is written
/// without its namespace. Write it outside any namespace, at most once for each kind.
#define WARPSIM_EXPORT_PART(Kind, Class)                                                       \
  extern "C" [[gnu::visibility("default")]] const warpsim::PartExport* warpsim_part_##Kind() { \
    static const auto exported = warpsim::PartExport::of<warpsim::Kind, Class>();              \
    return &exported;                                                                          \
  }
