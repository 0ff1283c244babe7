#include "report/collection/collector.h"

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include "report/collection/counts.h"
#include "report/collection/pictures.h"

namespace warpsim {
namespace report_data {
namespace {

/// For each thread. A multiply-add is two.
uint32_t operations_of(Opcode opcode) {
  switch (opcode) {
    case Opcode::kMultiplyAdd:
    case Opcode::kMultiplyAddHigh:
    case Opcode::kMultiplyAddWide:
    case Opcode::kMultiplyAdd24:
    case Opcode::kMultiplyAddHigh24:
      return 2;
    default:
      return opcode > Opcode::kMove && opcode < Opcode::kStep ? 1 : 0;
  }
}

/// Comparisons, conversions and changes of sign are not floating-point operations by custom.
Arithmetic arithmetic_of(const Operation& operation) {
  const Opcode opcode = operation.opcode;
  const bool computes =
      opcode <= Opcode::kDivide || (opcode >= Opcode::kReciprocal && opcode <= Opcode::kTanh);
  if (computes && operation.type == Type::kF32) return Arithmetic::kFp32;
  return computes && operation.type == Type::kF64 ? Arithmetic::kFp64 : Arithmetic::kOther;
}

class Collector final : public ObserverOf<Collector> {
 public:
  explicit Collector(TraceContext& context) : context_(context) {
    while (sm_ + 1 < context.config.gpu.sms && !context.settings.in_detail(sm_)) ++sm_;
  }

  void on(const event::LaunchStarted& start) {
    started_ = start.cycle;
    counts_.assign(start.launch->program->length, {});
    pictures_.emplace(context_, sm_, start);
  }

  void on(const event::WarpChanged& change) { draw(change.warp, change); }
  void on(const event::WarpWaits& wait) { draw(wait.warp, wait); }
  void on(const event::OnLanes& use) { draw(use.work.warp, use); }

  void on(const event::Issued& issue) {
    InstructionCounts& counts = counts_[issue.work.pc];
    ++counts[kExecutions];
    counts[kThreads] += count_of(issue.enabled);
    const bool whole_path =
        issue.enabled == 0 || is_control(issue.work.instruction->operation.opcode);
    counts[kThreadsOnPath] += count_of(whole_path ? issue.active : issue.enabled);
    draw(issue.work.warp, issue);
  }

  void on(const event::IdleSlots& idle) {
    if (idle.cause == Stall::kNoWarps) return;
    // The interval is a power of two.
    counts_[idle.pc][kFirstStall + static_cast<size_t>(idle.cause)] +=
        (idle.to - idle.from) >> lowest(context_.config.sm.issue_interval_cycles);
  }

  void on(const event::SharedAccessed& access) {
    counts_[access.work.pc][kConflictPasses] += access.conflict_passes;
  }

  void on(const event::Coalesced& access) {
    InstructionCounts& counts = counts_[access.work.pc];
    counts[kTransactions] += access.transactions;
    counts[kRequestedBytes] += access.requested_bytes;
    counts[kMovedBytes] += access.moved_bytes;
  }

  void on(const event::LaunchEnded& end) {
    const std::string& symbol = context_.launch->program->name;
    const bool is_new = !pictured_.contains(symbol);
    if (is_new && pictured_.size() == kMaxKernels) return;
    Json record{{"symbol", symbol},
                {"chosen", context_.settings.launches.ranges},
                {"length", counts_.size()},
                {"counts", executed()}};
    if (is_new) record["listing"] = listing();
    if (const Merit merit = merit_of(end.cycle); is_new || merit > pictured_[symbol]) {
      pictured_[symbol] = merit;
      record["pictures"] = pictures_->finish(end.cycle);
    }
    context_.send(RecordKind::kReport, record.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

 private:
  using Json = nlohmann::ordered_json;
  /// A launch's cycles among those that the user asked for, and in all.
  using Merit = std::pair<Cycle, Cycle>;

  template <class Event>
  void draw(const WarpId& warp, const Event& event) {
    if (warp.sm == sm_) pictures_->add(event);
  }

  [[nodiscard]] Merit merit_of(Cycle ended) const {
    const Cycle from = std::max(started_, context_.from);
    const Cycle to = std::min(ended - 1, context_.to) + 1;
    return {to - std::min(from, to), ended - started_};
  }

  [[nodiscard]] Json executed() const {
    Json rows = Json::array();
    for (size_t pc = 0; pc < counts_.size(); ++pc) {
      if (counts_[pc][kExecutions] != 0) rows.push_back({pc, counts_[pc]});
    }
    return rows;
  }

  [[nodiscard]] Json listing() const {
    const Program& program = *context_.launch->program;
    Json rows = Json::array();
    for (size_t pc = 0; pc < program.length; ++pc) {
      const Instruction& instruction = program.code[pc];
      rows.push_back({context_.listing[pc].text, program.origins[instruction.origin],
                      arithmetic_of(instruction.operation),
                      operations_of(instruction.operation.opcode)});
    }
    return rows;
  }

  TraceContext& context_;
  uint32_t sm_ = 0;
  Cycle started_ = 0;
  /// By pc, over all SMs.
  std::vector<InstructionCounts> counts_;
  std::optional<Pictures> pictures_;
  /// By symbol.
  std::map<std::string, Merit> pictured_;
};

}  // namespace
}  // namespace report_data

std::unique_ptr<Observer> make_report_collector(TraceContext& context) {
  return std::make_unique<report_data::Collector>(context);
}

}  // namespace warpsim
