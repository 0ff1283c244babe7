#include "probe/counters.h"

#include <algorithm>
#include <utility>

namespace warpsim {

void Counters::add(std::string_view name, uint64_t& value, std::string_view unit,
                   std::string_view meaning) {
  auto found = book_->indices.find(name);
  if (found == book_->indices.end()) {
    const size_t index = book_->totals.size();
    const auto counter = book_->counters.emplace(name, Counter{unit, meaning, index}).first;
    found = book_->indices.emplace(counter->first, index).first;
    book_->totals.push_back(0);
  }
  instances_.push_back({&value, found->second});
}

void Counters::collect() const {
  for (const Instance& instance : instances_)
    book_->totals[instance.index] += std::exchange(*instance.value, 0);
}

void Counters::reset() const {
  collect();
  std::ranges::fill(book_->totals, 0);
}

CounterValues Counters::totals() const {
  collect();
  CounterValues totals;
  for (const auto& [name, counter] : book_->counters)
    totals.emplace_hint(totals.end(), name, book_->totals[counter.index]);
  return totals;
}

}  // namespace warpsim
