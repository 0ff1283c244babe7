#include "hardware/engine/part_site.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "isa/lanes.h"

namespace warpsim {
namespace {

template <class Declared>
size_t index_of_declared(std::span<const Declared> all, std::string_view name, const char* array) {
  const auto found = std::ranges::find(all, name, &Declared::name);
  if (found == all.end())
    throw std::invalid_argument(fmt::format("it has no {:?} in a public {}", name, array));
  return static_cast<size_t>(found - all.begin());
}

}  // namespace

PartSite::PartSite(ClockDomain& domain, const LoadedPart& part, Where where)
    : domain_(domain),
      part_(part),
      where_(where),
      counts_(part.exported.counters.size()),
      signals_(part.exported.signals.size()) {
  domain.pin();
  for (size_t i = 0; i < counts_.size(); ++i) {
    const auto& [counter_name, unit, meaning] = part.exported.counters[i];
    domain.probe.counters.add(part.slot->key_of(counter_name), counts_[i], unit, meaning);
  }
}

uint32_t PartSite::parameter(std::string_view name) const {
  return part_.values[index_of_declared(part_.exported.parameters, name, "kParameters")];
}

Part::Counter PartSite::counter(std::string_view name) {
  return Counter(counts_[index_of_declared(part_.exported.counters, name, "kCounters")]);
}

Part::Signal PartSite::signal(std::string_view name) {
  const size_t index = index_of_declared(part_.exported.signals, name, "kSignals");
  return {signals_[index], changed_signals_, uint64_t{1} << index};
}

std::string PartSite::name() const { return fmt::format("{} ({})", part_.slot->key, part_.file); }

std::string PartSite::describe_exception(const char* function) {
  try {
    throw;
  } catch (const std::exception& error) {
    return fmt::format("threw in {}: {}", function, error.what());
  } catch (...) {
    return fmt::format("threw in {}", function);
  }
}

void PartSite::dismiss(const std::string& misdeed) {
  dismissed_ = true;
  if (domain_.breach) return;
  const bool in_sm = part_.slot->place == PartSlot::Place::kSm;
  domain_.breach = {domain_.now(),
                    fmt::format("in cycle {}{}, {} {}", domain_.now(),
                                in_sm ? fmt::format(" on SM {}", where_.sm) : "", name(), misdeed)};
}

/// What nobody sees now is shown when somebody next watches.
void PartSite::show_signals() {
  if (domain_.probe.observer == nullptr) return;
  for (const uint32_t index : Bits(std::exchange(changed_signals_, 0))) {
    domain_.probe.tell([&] {
      const uint64_t mask = ~uint64_t{0} >> (64 - part_.exported.signals[index].bits);
      return event::PartSignalSet{
          part_.slot, where_.sm, where_.copy, index, signals_[index] & mask, domain_.now()};
    });
  }
}

}  // namespace warpsim
