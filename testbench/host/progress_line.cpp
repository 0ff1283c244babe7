#include "host/progress_line.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace warpsim {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine(bool wanted, std::string kernel, uint64_t blocks)
    : enabled_(wanted && isatty(STDERR_FILENO) != 0), kernel_(std::move(kernel)), blocks_(blocks) {}

void ProgressLine::erase() {
  if (std::exchange(shown_, false)) std::fputs(kEraseLine, stderr);
}

void ProgressLine::update(uint64_t blocks_ended) {
  if (!enabled_ || Timer::now() < next_) return;
  next_ = Timer::now() + std::chrono::milliseconds(200);
  const double seconds = std::chrono::duration<double>(Timer::now() - start_).count();
  const double done = static_cast<double>(blocks_ended) / static_cast<double>(blocks_);
  std::string line = fmt::format("{}warpsim: {:.24} {:.0f}% ({} of {} blocks), {:.0f} s",
                                 kEraseLine, kernel_, 100 * done, blocks_ended, blocks_, seconds);
  if (blocks_ended != 0) line += fmt::format(", {:.0f} s left", seconds / done - seconds);
  std::fputs(line.c_str(), stderr);
  shown_ = true;
}

}  // namespace warpsim
