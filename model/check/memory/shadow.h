#pragma once

#include <array>
#include <memory>
#include <vector>

#include "check/order/access_log.h"

namespace warpsim {

/// What the checker knows of each byte of one allocation, or of a block's shared memory. It takes
/// host memory page by page, as that is touched.
class Shadow final : AccessLog::Holder {
 public:
  static constexpr uint32_t kPageBytes = 512;
  static constexpr uint32_t kMostSlots = 4;

  /// What strong writes have released to the device, by word.
  struct Flags {
    std::array<Knowledge, kPageBytes / kWordBytes> words{};
    /// The last to write one, and whether any before it was concurrent.
    uint32_t command = 0;
    bool contested = false;
  };

  /// Names the plain reads, or the atomics without a result, of all threads between two barriers of
  /// a block or in all of a launch. 0 is none.
  using Crowd = uint64_t;

  /// Its bytes are cut into equal cells, as large as the accesses so far allow. Each cell has the
  /// same number of slots for accesses, as few as will do.
  class Page {
   public:
    /// These take a bit for each byte, of up to 16 that do not cross a multiple of 16.
    [[nodiscard]] uint32_t unwritten(uint32_t offset, uint32_t bytes) const {
      return ~uint32_t{written_[offset / 16]} >> offset % 16 & first_lanes(bytes);
    }
    [[nodiscard]] bool is_all_written() const { return unwritten_groups_ == 0; }
    void set_unwritten(uint32_t offset, uint32_t bytes, uint32_t unwritten) {
      uint16_t& bits = written_[offset / 16];
      bits = static_cast<uint16_t>((bits | first_lanes(bytes) << offset % 16) &
                                   ~(unwritten << offset % 16));
      unwritten_groups_ = (unwritten_groups_ & ~lane_bit(offset / 16)) |
                          (bits != UINT16_MAX ? lane_bit(offset / 16) : 0);
    }

    /// Makes the range whole cells.
    void fit(uint32_t offset, uint32_t bytes) {
      if (((offset | bytes) & (cell_bytes() - 1)) != 0) reshape(lowest(offset | bytes), slots_);
    }

    AccessId* cell(uint32_t offset) { return &cells_[size_t{offset >> cell_shift_} * slots_]; }
    void add_slot() { reshape(cell_shift_, slots_ + 1U); }
    [[nodiscard]] uint32_t cell_bytes() const { return 1U << cell_shift_; }
    [[nodiscard]] uint32_t slots() const { return slots_; }

    /// A word is settled for a crowd once two distant members have reached it without a clash. One
    /// more could then change nothing. Any other access unsettles the page.
    void admit(Crowd crowd) {
      if (crowd_ != crowd) settled_ = {};
      crowd_ = crowd;
    }
    void settle(uint32_t offset) {
      settled_[offset / kWordBytes / 64] |= uint64_t{1} << offset / kWordBytes % 64;
    }
    [[nodiscard]] bool serves(Crowd crowd, uint32_t bytes) const {
      return crowd_ == crowd && bytes <= cell_bytes();
    }
    [[nodiscard]] bool is_settled(uint32_t offset) const {
      return (settled_[offset / kWordBytes / 64] >> offset / kWordBytes % 64 & 1) != 0;
    }

    std::unique_ptr<Flags> flags;

   private:
    friend class Shadow;

    void reshape(uint32_t cell_shift, uint32_t slots);
    /// Small cells would take too much room, but a warp's lanes mostly fill a run of them. So a
    /// page at rest keeps pairs of words: a run's first access, and its length times two plus its
    /// step.
    void pack();
    void unpack();
    void fill(bool written) {
      written_.fill(written ? UINT16_MAX : 0);
      unwritten_groups_ = written ? 0 : ~0U;
    }

    std::vector<AccessId> cells_;
    Crowd crowd_ = 0;
    std::array<uint64_t, kPageBytes / kWordBytes / 64> settled_{};
    uint32_t generation_ = ~0U;
    /// A bit for each element of `written_` that lacks any.
    uint32_t unwritten_groups_ = 0;
    uint8_t cell_shift_ = 0;
    uint8_t slots_ = 0;
    bool is_packed_ = false;
    std::array<uint16_t, kPageBytes / 16> written_{};
  };

  Shadow(AccessLog& log, uint64_t bytes, bool written) : Holder(log) { reset(bytes, written); }

  /// Forgets all accesses too.
  void reset(uint64_t bytes, bool written);

  /// It stays where it is until the next reset.
  Page& page(uint64_t offset) {
    std::vector<Page>& stretch = stretches_[offset / kStretchBytes];
    if (stretch.empty()) [[unlikely]]
      make_stretch(offset / kStretchBytes);
    Page& page = stretch[offset % kStretchBytes / kPageBytes];
    if (page.generation_ != log().generation()) [[unlikely]]
      renew(page);
    if (page.is_packed_) [[unlikely]]
      page.unpack();
    return page;
  }

  /// Makes so many bytes written where those of another are, or all of them without that.
  void copy_written(uint64_t offset, Shadow* from, uint64_t from_offset, uint64_t bytes);

  /// Calls `visit(page, offset)` with each page that may name an access.
  template <class Visit>
  void for_each_used_page(Visit visit) {
    for (size_t stretch = 0; stretch < stretches_.size(); ++stretch) {
      for (size_t i = 0; i < stretches_[stretch].size(); ++i) {
        const uint64_t offset = stretch * kStretchBytes + i * kPageBytes;
        if (stretches_[stretch][i].generation_ == log().generation()) visit(page(offset), offset);
      }
    }
  }

 private:
  static constexpr uint64_t kStretchBytes = uint64_t{256} * kPageBytes;

  size_t mark(std::vector<uint8_t>& named) override;
  void make_stretch(size_t index);
  void renew(Page& page) const;

  uint64_t bytes_ = 0;
  bool starts_written_ = false;
  std::vector<std::vector<Page>> stretches_;
};

}  // namespace warpsim
