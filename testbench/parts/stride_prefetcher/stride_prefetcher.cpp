#include <warpsim/prefetcher.h>

#include <array>
#include <vector>

using warpsim::CacheAccess;

/// Remembers where each load of each warp went last. Once it has taken the same step twice, the
/// lines of its next steps are fetched.
class StridePrefetcher final : public warpsim::Prefetcher {
 public:
  static constexpr auto kParameters = std::to_array<warpsim::PartParameter>({
      {"degree", 4, 1, kMostLines, "Steps that it fetches ahead"},
      {"entries", 64, 1, 4096, "Loads that it follows at once"},
  });
  static constexpr auto kCounters = std::to_array<warpsim::PartCounter>({
      {"predictions", "requests", "Took the same step as the one before"},
  });
  static constexpr auto kSignals = std::to_array<warpsim::PartSignal>({{"stride_lines", 32}});

  explicit StridePrefetcher(const Setup& setup)
      : degree_(setup.part.parameter("degree")),
        table_(setup.part.parameter("entries")),
        predictions_(setup.part.counter("predictions")),
        stride_lines_(setup.part.signal("stride_lines")) {}

  void on_access(const CacheAccess& access, Outcome /*outcome*/,
                 std::vector<uint64_t>& lines) override {
    if (access.kind != CacheAccess::Kind::kRead) return;
    Load& load = table_[(access.source + uint64_t{access.pc} * 61) % table_.size()];
    if (load.source != access.source || load.pc != access.pc)
      load = {access.source, access.pc, access.line};
    // A step backwards wraps round, and so does the sum below.
    const uint64_t stride = access.line - load.line;
    if (stride == 0) return;
    if (stride == load.stride) {
      predictions_.add();
      stride_lines_.set(stride);
      for (uint32_t step = 1; step <= degree_; ++step) lines.push_back(access.line + step * stride);
    }
    load.line = access.line;
    load.stride = stride;
  }

 private:
  struct Load {
    uint32_t source = CacheAccess::kUnknown;
    uint32_t pc = CacheAccess::kUnknown;
    uint64_t line = 0;
    uint64_t stride = 0;
  };

  uint32_t degree_;
  std::vector<Load> table_;
  warpsim::Part::Counter predictions_;
  warpsim::Part::Signal stride_lines_;
};

WARPSIM_EXPORT_PART(Prefetcher, StridePrefetcher)
