#include "hardware/memory/cache_contents.h"

#include <utility>

#include "execution/sectors.h"
#include "hardware/memory/far_copies.h"

namespace warpsim {

void CacheContents::count_misses(const LineUse& use, uint32_t far_part, Misses& misses) const {
  const size_t set = works_.set_of(use.line);
  const auto lacks = [needed = sectors_with_any(use.read)](const Line* line) {
    return without(needed, line != nullptr ? line->valid : 0) != 0;
  };
  const Line* line = works_.tags.find(set, use.line);
  const Line* victim = line == nullptr ? works_.tags.victim(set) : nullptr;
  misses.dram_lines += (lacks(line) ? 1 : 0) + (victim != nullptr && victim->dirty != 0 ? 1 : 0);
  if (works_.config.far_cycles != 0 && (use.reading_parts & far_part) != 0)
    misses.far_lines += lacks(works_.tags.find(set, FarCopies::tag_of(use.line))) ? 1 : 0;
}

void CacheContents::warm(const LineUse& use, size_t set, uint32_t far_part) {
  Line* line = works_.tags.find(set, use.line);
  if (steering_ != nullptr && !steering_->admit_untimed(use.line, use.written != 0, set, line))
    return;
  if (line != nullptr) {
    works_.tags.touch_again(set, *line);
  } else {
    line = works_.fills.replace_unseen(set, use.line);
    if (line == nullptr) return;
  }
  const SectorMask fetched = without(sectors_with_any(use.read), line->valid);
  line->valid |= widened(fetched, works_.config.fetch_bytes);
  line->valid |= whole_sectors(line->words_written |= use.written);
  line->dirty |= sectors_with_any(use.written);
  if (without(line->dirty, line->valid) != 0) {
    if (Line* merged = works_.fills.partial_line_to_merge(set))
      merged->valid |= std::exchange(merged->dirty, 0);
  }
  if (works_.config.far_cycles != 0) warm_far_copy(use, set, (use.parts & far_part) != 0);
}

void CacheContents::warm_far_copy(const LineUse& use, size_t set, bool is_used) {
  if (!is_used && use.written == 0) return;
  Line* copy = works_.tags.find(set, FarCopies::tag_of(use.line));
  if (!is_used) {
    if (copy != nullptr) works_.tags.forget(*copy);
    return;
  }
  if (copy == nullptr) copy = works_.fills.replace_unseen(set, FarCopies::tag_of(use.line));
  if (copy == nullptr) return;
  copy->valid |= widened(sectors_with_any(use.read), works_.config.fetch_bytes);
  copy->valid |= whole_sectors(use.written);
  works_.tags.touch(*copy);
}

std::vector<ChipContents::Line> CacheContents::lines() const {
  std::vector<ChipContents::Line> kept;
  for (const Line* line : works_.tags.lines_by_age()) {
    kept.push_back({line->address, line->words_written, line->valid, line->dirty, line->local,
                    works_.tags.is_protected(*line), line->prefetched});
  }
  return kept;
}

void CacheContents::put(const ChipContents::Line& kept) {
  const uint64_t address = kept.tag - kept.tag % kLineBytes;
  if (kept.tag != address && works_.config.far_cycles == 0) return;
  const size_t set = works_.set_of(address);
  if (steering_ != nullptr && !steering_->admit_untimed(address, kept.dirty != 0, set, nullptr))
    return;
  Line* line = works_.fills.replace_unseen(set, kept.tag);
  if (line == nullptr) return;
  line->words_written = kept.words_written;
  line->valid = kept.valid;
  line->dirty = kept.dirty;
  line->local = kept.local;
  line->prefetched = kept.prefetched;
  if (kept.is_protected) works_.tags.touch_again(set, *line);
}

}  // namespace warpsim
