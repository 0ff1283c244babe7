#include "output/inspection/follower.h"

#include <fmt/format.h>

#include "driver/diagnostics.h"

namespace warpsim {

Follower::Follower(const Launch& launch, uint64_t number, const Dim3& block, const Dim3& thread,
                   SourceLines& sources, RecordSink& sink)
    : block_(launch.grid.index_of(block)),
      thread_(low_word(launch.block.index_of(thread))),
      printer_(*launch.program, sources),
      sink_(sink),
      heading_(fmt::format("# launch {}: {}, block {}, thread {}\n", number,
                           short_kernel_name(launch.program->name), coordinates(block),
                           coordinates(thread))) {}

bool Follower::before(const WarpStep& step) {
  const WarpId& warp = step.warp.id();
  if (warp.block == block_ && warp.index_in_block == thread_ / kWarpSize &&
      (stepping_lanes(step) & lane_bit(thread_ % kWarpSize)) != 0)
    running_.emplace(step, thread_ % kWarpSize);
  return false;
}

void Follower::after(const WarpStep& step) {
  constexpr size_t kRecordBytes = size_t{1} << 20;
  if (!running_) return;
  running_->take_results(step, thread_ % kWarpSize);
  text_ += printer_.text_of(*std::exchange(running_, std::nullopt));
  if (text_.size() >= kRecordBytes) send();
}

void Follower::end_grid(Outcome& /*outcome*/) {
  if (running_) text_ += printer_.text_of(*running_);
  send();
}

void Follower::send() {
  if (!text_.empty()) sink_.take(RecordKind::kText, heading_ + std::exchange(text_, {}));
}

}  // namespace warpsim
