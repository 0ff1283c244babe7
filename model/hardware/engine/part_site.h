#pragma once

#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "config/part_slots.h"
#include "hardware/engine/clock_domain.h"
#include "support/error.h"

namespace warpsim {

/// Where one instance of a user's part sits. It keeps the instance's counters and signals, and
/// turns what the instance does wrong into the fault of every launch from then on. The domain is
/// pinned, so the part need not be thread-safe.
class PartSite final : public Part {
 public:
  /// Which instance it is. `sm` counts only for a slot whose place is kSm.
  struct Where {
    uint32_t sm = 0;
    uint32_t copy = 0;
  };

  /// Build it with the chip, since it adds counters.
  PartSite(ClockDomain& domain, const LoadedPart& part, Where where);
  PartSite(const PartSite&) = delete;
  PartSite& operator=(const PartSite&) = delete;
  ~PartSite() override = default;

  /// `fields` are those of Kind::Setup after `part`. It lets the constructor's exception through.
  template <class Kind, class... Fields>
  std::unique_ptr<Kind> construct(Fields&&... fields) {
    // NOLINTNEXTLINE(readability-redundant-typename): clang 14 needs it.
    using Setup = typename Kind::Setup;
    const auto make = reinterpret_cast<Kind* (*)(const Setup&)>(part_.exported.make);
    return std::unique_ptr<Kind>(make(Setup{*this, std::forward<Fields>(fields)...}));
  }

  /// The same while the chip is built. Throws InputError if the constructor throws.
  template <class Kind, class... Fields>
  std::unique_ptr<Kind> make(Fields&&... fields) {
    try {
      return construct<Kind>(std::forward<Fields>(fields)...);
    } catch (...) {
      throw InputError(name() + " " + describe_exception("its constructor"));
    }
  }

  /// Runs `call`, which enters the part's `function`, unless the part is dismissed. Returns whether
  /// the part is still in good standing. Call it only while the domain runs.
  template <class Call>
  bool attempt(const char* function, Call call) {
    if (dismissed_) return false;
    try {
      call();
    } catch (...) {
      dismiss(describe_exception(function));
    }
    if (changed_signals_ != 0) show_signals();
    return !dismissed_;
  }

  /// Sends what the part has set to the wave, as `attempt` does.
  void show_signals();

  /// `misdeed` follows the part's name, as in "picked way 9 of 4". The launch ends within some
  /// thousand cycles, and until then the module must get on without the part.
  void dismiss(const std::string& misdeed);
  [[nodiscard]] bool dismissed() const { return dismissed_; }

  /// Of the exception that is being handled.
  static std::string describe_exception(const char* function);

  [[nodiscard]] uint32_t parameter(std::string_view name) const override;
  Counter counter(std::string_view name) override;
  Signal signal(std::string_view name) override;

 private:
  [[nodiscard]] std::string name() const;

  ClockDomain& domain_;
  LoadedPart part_;
  Where where_;
  std::vector<uint64_t> counts_;
  std::vector<uint64_t> signals_;
  uint64_t changed_signals_ = 0;
  bool dismissed_ = false;
};

}  // namespace warpsim
