#include "hardware/chip/copy_engine.h"

#include <algorithm>
#include <utility>

namespace warpsim {
namespace {

/// A copy has as many lines in flight as its own rate moves in this time, which is more than an
/// idle channel takes to answer.
constexpr uint64_t kWindowCycles = 2048;

uint64_t scaled(uint64_t value, uint64_t numerator, uint64_t denominator) {
  return static_cast<uint64_t>(__uint128_t{value} * numerator / denominator);
}

}  // namespace

CopyEngine::CopyEngine(const sc_core::sc_module_name& name, ClockDomain& domain,
                       ClockDomain& barrier, const GpuConfig& config)
    : sc_module(name),
      Clocked(domain),
      map_(config.dram),
      link_cycles_(config.interconnect.latency_cycles),
      lines_(domain),
      answerer_(barrier, [this](Cycle cycle) { return answer_host(cycle); }),
      to_answerer_(domain) {
  host.bind(static_cast<Target<MemoryCopy>&>(*this));
}

Cycle CopyEngine::Flow::offset_of(uint64_t line) const {
  return scaled(line, copy->transfer_cycles, lines);
}

// Its domain may be a round trip ahead of the host, and that part of the latency comes first.
tlm::tlm_sync_enum CopyEngine::nb_transport_fw(MemoryCopy& copy, tlm::tlm_phase& /*phase*/,
                                               sc_core::sc_time& /*delay*/) {
  ++copies_;
  orders_.post({copy.cycle + 2 * link_cycles_, &copy, any_grid_});
  return tlm::TLM_ACCEPTED;
}

void CopyEngine::note_grids(bool any, Cycle cycle) {
  any_grid_ = any;
  if (copies_ != 0) orders_.post({cycle + 2 * link_cycles_, nullptr, any});
}

Cycle CopyEngine::tick(Cycle cycle) {
  while (orders_.next_cycle() <= cycle) obey(orders_.pop());
  while (answers.next_cycle() <= cycle) take_answer(answers.pop());
  Cycle next = std::min(orders_.next_cycle(), answers.next_cycle());
  for (Flow& flow : flows_) {
    if (flow.copy != nullptr) next = std::min(next, advance(flow, cycle));
  }
  return next;
}

void CopyEngine::obey(const Order& order) {
  for (Flow& flow : flows_) {
    if (flow.copy == nullptr || sends_lines_ || order.cycle < flow.origin) continue;
    const uint64_t passed = scaled(order.cycle - flow.origin, flow.lines,
                                   std::max<Cycle>(flow.copy->transfer_cycles, 1));
    flow.sent = std::clamp(passed, flow.sent, flow.lines);
  }
  sends_lines_ = order.any_grid;
  if (order.copy == nullptr) return;
  auto flow = std::ranges::find(flows_, nullptr, &Flow::copy);
  if (flow == flows_.end()) flow = flows_.emplace(flow);
  const MemoryCopy& copy = *order.copy;
  const auto lines = divide_up<uint64_t>(copy.bytes, kLineBytes);
  const uint64_t ends = copy.from && copy.to ? 2 : 1;
  const uint64_t window =
      scaled(lines, kWindowCycles, std::max(copy.transfer_cycles, kWindowCycles));
  *flow = {order.copy, order.cycle, lines, 0, 0, ends * (window + 1)};
}

void CopyEngine::take_answer(const MemoryRequest& answer) {
  Flow& flow = flows_[answer.source];
  if (flow.stalled() && sends_lines_)
    flow.origin = std::max(flow.origin, answer.cycle - flow.offset_of(flow.sent));
  --flow.unanswered;
}

/// Returns when it has more to do, unless that takes an answer.
Cycle CopyEngine::advance(Flow& flow, Cycle cycle) {
  while (sends_lines_ && flow.sent < flow.lines) {
    if (flow.stalled()) return kNever;
    if (const Cycle due = flow.origin + flow.offset_of(flow.sent); due > cycle) return due;
    send_line(flow, cycle);
  }
  if (flow.unanswered != 0) return kNever;
  if (const Cycle end = flow.origin + flow.copy->transfer_cycles; end > cycle) return end;
  const Cycle round_trip = 2 * link_cycles_;
  const Cycle rest = std::max(flow.copy->latency_cycles, 2 * round_trip) - round_trip;
  to_answerer_.send(endings_, {cycle + rest, std::exchange(flow.copy, nullptr)}, 0);
  return kNever;
}

void CopyEngine::send_line(Flow& flow, Cycle cycle) {
  const auto send = [&](uint64_t first, MemoryRequest::Command command) {
    const uint64_t line = (first / kLineBytes + flow.sent) * kLineBytes;
    lines_.send(ports[map_.partition_of(line)],
                {.cycle = cycle + link_cycles_,
                 .line = line,
                 .source = static_cast<uint16_t>(&flow - flows_.data()),
                 .sectors = sectors_of(line, kLineBytes),
                 .command = command,
                 .timing_only = true},
                0);
    ++flow.unanswered;
  };
  if (flow.copy->from) send(*flow.copy->from, MemoryRequest::Command::kRead);
  if (flow.copy->to) send(*flow.copy->to, MemoryRequest::Command::kWrite);
  ++flow.sent;
}

Cycle CopyEngine::answer_host(Cycle cycle) {
  while (endings_.next_cycle() <= cycle) {
    MemoryCopy& copy = *endings_.pop().copy;
    --copies_;
    copy.end_cycle = cycle;
    on_end(copy);
    call_back(host, copy, tlm::BEGIN_RESP);
  }
  return endings_.next_cycle();
}

}  // namespace warpsim
