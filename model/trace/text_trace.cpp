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
    context_.send(RecordKind::kText, fmt::format("# launch {}: {}, grid {}x{}x{}, block {}x{}x{}\n",
                                                 context_.launch_number, context_.kernel, grid.x,
                                                 grid.y, grid.z, block.x, block.y, block.z));
  }

  void on(const event::Issued& issue) {
    const WarpId& warp = issue.work.warp;
    const uint32_t sm = warp.sm;
    const NumberList& sms = context_.settings.sms;
    if (!context_.wants(issue.cycle) || (sms.given() && !sms.holds(sm))) return;
    const ListedInstruction& listed = context_.listing[issue.work.pc];
    fmt::format_to(std::back_inserter(lines_.add(issue.cycle, sm)),
                   "cycle={} sm={} warp={} block={} id={} pc={} mask={:08x} | {} | {}\n",
                   issue.cycle, sm, warp.slot, warp.block, issue.work.id, issue.work.pc,
                   issue.active, listed.text, listed.source);
  }

  void on(const event::Settled& settled) {
    context_.send(RecordKind::kText, lines_.take_before(settled.cycle));
  }
  void on(const event::LaunchEnded& /*end*/) { on(event::Settled{kNever}); }

 private:
  TraceContext& context_;
  OrderedLines lines_;
};

}  // namespace

std::unique_ptr<Observer> make_text_trace(TraceContext& context) {
  return std::make_unique<TextTrace>(context);
}

}  // namespace warpsim
