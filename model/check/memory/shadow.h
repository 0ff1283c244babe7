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

  /// Its bytes are cut into equal cells, as large as the accesses so far allow. Each cell has the
  /// same number of slots for accesses, as few as will do.
  class Page {
   public:
    /// These take a bit for each byte, of up to 16 that do not cross a multiple of 16.
    [[nodiscard]] uint32_t unwritten(uint32_t offset, uint32_t bytes) const {
      return ~uint32_t{written_[offset / 16]} >> offset % 16 & first_lanes(bytes);
    }
    void set_unwritten(uint32_t offset, uint32_t bytes, uint32_t unwritten) {
      uint16_t& bits = written_[offset / 16];
      bits = static_cast<uint16_t>((bits | first_lanes(bytes) << offset % 16) &
                                   ~(unwritten << offset % 16));
    }

    /// Makes the range whole cells.
    void fit(uint32_t offset, uint32_t bytes) {
      if (((offset | bytes) & (cell_bytes() - 1)) != 0) reshape(lowest(offset | bytes), slots_);
    }
    /// kMostSlots can be read from there, of which only slots() are its own.
    AccessId* cell(uint32_t offset) { return &cells_[size_t{offset >> cell_shift_} * slots_]; }
    void add_slot() { reshape(cell_shift_, slots_ + 1U); }
    [[nodiscard]] uint32_t cell_bytes() const { return 1U << cell_shift_; }
    [[nodiscard]] uint32_t slots() const { return slots_; }

    std::unique_ptr<Flags> flags;

   private:
    friend class Shadow;

    void reshape(uint32_t cell_shift, uint32_t slots);

    std::vector<AccessId> cells_;
    uint32_t generation_ = ~0U;
    uint8_t cell_shift_ = 0;
    uint8_t slots_ = 0;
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
    return page;
  }

  /// Makes so many bytes written where those of another are, or all of them without that.
  void copy_written(uint64_t offset, Shadow* from, uint64_t from_offset, uint64_t bytes);

  /// Calls `visit(page, offset)` with each page that may name an access.
  template <class Visit>
  void for_each_used_page(Visit visit) {
    for (size_t stretch = 0; stretch < stretches_.size(); ++stretch) {
      for (size_t i = 0; i < stretches_[stretch].size(); ++i) {
        Page& page = stretches_[stretch][i];
        if (page.generation_ == log().generation())
          visit(page, stretch * kStretchBytes + i * kPageBytes);
      }
    }
  }

 private:
  static constexpr uint64_t kStretchBytes = uint64_t{256} * kPageBytes;

  size_t mark(std::vector<bool>& named) const override;
  void make_stretch(size_t index);
  void renew(Page& page) const;

  uint64_t bytes_ = 0;
  bool starts_written_ = false;
  std::vector<std::vector<Page>> stretches_;
};

}  // namespace warpsim
