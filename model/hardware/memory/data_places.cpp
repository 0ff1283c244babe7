#include "hardware/memory/data_places.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace warpsim {

void DataPlaces::reset(size_t count) {
  count_ = count;
  next_ = 0;
  for (Line* owner : owners_) owner->has_place = false;
  owners_.clear();
}

void DataPlaces::foresee(HostLines& lines) {
  const size_t count = std::min(std::exchange(recent_turns_, 0), owners_.size() - next_);
  lines.add(owners_.data() + next_, count * sizeof(Line*));
  for (const Line* owner : std::span(owners_).subspan(next_, count)) {
    lines.add_lines(owner, 1);
    tags_.foresee_use(*owner, lines);
  }
}

DataPlaces::Line* DataPlaces::take(Line& line) {
  if (owners_.size() < count_) {
    line.has_place = true;
    return owners_.emplace_back(&line);
  }
  for (size_t tries = 0; tries < 2 * count_; ++tries) {
    ++recent_turns_;
    if (next_ == 0) limit_protection();
    Line*& owner = owners_[std::exchange(next_, next_ + 1 == count_ ? 0 : next_ + 1)];
    if (owner->filling != 0 || tags_.is_protected(*owner)) continue;
    owner->has_place = false;
    line.has_place = true;
    return std::exchange(owner, &line);
  }
  return nullptr;
}

/// No more of the places stay protected than of a set's ways: those that were used last.
[[gnu::noinline]] void DataPlaces::limit_protection() {
  std::vector<Line*> kept;
  std::ranges::copy_if(owners_, std::back_inserter(kept),
                       [this](const Line* line) { return tags_.is_protected(*line); });
  const size_t share = tags_.protected_share(count_);
  if (kept.size() <= share) return;
  std::ranges::sort(kept,
                    [this](auto* one, auto* other) { return tags_.used_before(*other, *one); });
  for (const Line* line : std::span(kept).subspan(share)) tags_.unprotect(*line);
}

}  // namespace warpsim
