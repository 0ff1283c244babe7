#include "trace/text_trace.h"

#include <fmt/format.h>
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
    const WarpId& warp = issue.work.warp;
    const uint32_t sm = warp.sm;
    const NumberList& sms = context_.settings.sms;
    if (!context_.wants(issue.cycle) || (sms.given() && !sms.holds(sm))) return;
    const ListedInstruction& listed = context_.listed(issue.work);
    const std::string launch =
        overlapping_ ? fmt::format(" launch={}", context_.launches.at(warp.launch).number) : "";
    fmt::format_to(std::back_inserter(lines_.add(issue.cycle, sm)),
                   "cycle={} sm={} warp={} block={} id={} pc={} mask={:08x}{} | {} | {}\n",
                   issue.cycle, sm, warp.slot, warp.block, issue.work.id, issue.work.pc,
                   issue.active, launch, listed.text, listed.source);
  }

  void on(const event::Settled& settled) {
    context_.send(RecordKind::kText, lines_.take_before(settled.cycle));
  }
  void on(const event::LaunchEnded& end) {
    on(event::Settled{context_.alone() ? kNever : end.cycle});
  }

 private:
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
