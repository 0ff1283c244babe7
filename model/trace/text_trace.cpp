#include "trace/text_trace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "trace/ordered_lines.h"

namespace warpsim {
namespace {

class TextTrace final : public ObserverOf<TextTrace> {
 public:
  explicit TextTrace(TraceContext& context) : context_(context) {}

  void on(const event::LaunchStarted& start) {
    const Dim3& grid = start.launch->grid;
    const Dim3& block = start.launch->block;
    const TracedLaunch& traced = context_.launches.at(start.launch);
    on(event::Settled{start.cycle});
    overlapping_ = !context_.alone();
    context_.send(RecordKind::kText, fmt::format("# launch {}: {}, grid {}x{}x{}, block {}x{}x{}\n",
                                                 traced.number, traced.kernel->name, grid.x, grid.y,
                                                 grid.z, block.x, block.y, block.z));
  }

  void on(const event::Issued& issue) {
    if (!shows(issue.work, issue.cycle)) return;
    const ListedInstruction& listed = context_.listed(issue.work);
    fmt::format_to(begin_line(issue.work, issue.cycle, issue.active), "{} | {}\n", listed.text,
                   listed.source);
  }

  void on(const event::Addressed& access) {
    if (!context_.settings.addresses || !shows(access.work, access.cycle)) return;
    constexpr auto kSpaces =
        std::to_array({"generic", "global", "shared", "local", "const", "param"});
    fmt::format_to(begin_line(access.work, access.cycle, access.lanes), "{} bytes at {} | {:#x}\n",
                   access.work.instruction->access.bytes(),
                   kSpaces[static_cast<size_t>(access.space)], fmt::join(access.addresses, " "));
  }

  void on(const event::Settled& settled) {
    context_.send(RecordKind::kText, lines_.take_before(settled.cycle));
  }
  void on(const event::LaunchEnded& end) {
    on(event::Settled{context_.alone() ? kNever : end.cycle});
  }

 private:
  [[nodiscard]] bool shows(const event::Work& work, Cycle cycle) const {
    const NumberList& sms = context_.settings.sms;
    return context_.wants(cycle) && (!sms.given() || sms.holds(work.warp.sm));
  }

  std::back_insert_iterator<std::string> begin_line(const event::Work& work, Cycle cycle,
                                                    LaneMask lanes) {
    const WarpId& warp = work.warp;
    const std::string launch =
        overlapping_ ? fmt::format(" launch={}", context_.launches.at(warp.launch).number) : "";
    return fmt::format_to(std::back_inserter(lines_.add(cycle, warp.sm)),
                          "cycle={} sm={} warp={} block={} id={} pc={} mask={:08x}{} | ", cycle,
                          warp.sm, warp.slot, warp.block, work.id, work.pc, lanes, launch);
  }

  TraceContext& context_;
  OrderedLines lines_;
  /// The last heading does not say whose a line is.
  bool overlapping_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_text_trace(TraceContext& context) {
  return std::make_unique<TextTrace>(context);
}

}  // namespace warpsim
