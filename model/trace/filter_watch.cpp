#include "trace/filter_watch.h"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

namespace warpsim {
namespace {

class FilterWatch final : public ObserverOf<FilterWatch> {
 public:
  explicit FilterWatch(TraceContext& context) : context_(context) {}

  void on(const event::LaunchStarted& start) {
    if (!context_.alone()) return;
    started_ = start.cycle;
    resident_.clear();
    busy_sms_.clear();
    issued_ = false;
  }

  void on(const event::BlockChanged& change) {
    if (context_.wants(change.cycle)) busy_sms_.insert(change.sm);
    if (change.cycle < context_.from) resident_[change.sm] += change.started ? 1 : -1;
  }

  void on(const event::Issued& issue) {
    const NumberList& sms = context_.settings.sms;
    issued_ =
        issued_ || (context_.wants(issue.cycle) && (!sms.given() || sms.holds(issue.work.warp.sm)));
  }

  void on(const event::LaunchEnded& end) {
    if (!context_.alone()) return;
    const bool ran = started_ <= context_.to && end.cycle >= context_.from;
    for (const auto& [sm, blocks] : resident_) {
      if (ran && blocks > 0) busy_sms_.insert(sm);
    }
    const nlohmann::json record{{"kernel", ran}, {"sms", busy_sms_}, {"issued", issued_}};
    context_.send(RecordKind::kMatches, record.dump());
  }

 private:
  TraceContext& context_;
  Cycle started_ = 0;
  /// By SM, the blocks that it held as the chosen cycles began.
  std::map<uint32_t, int> resident_;
  std::set<uint32_t> busy_sms_;
  bool issued_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_filter_watch(TraceContext& context) {
  return std::make_unique<FilterWatch>(context);
}

}  // namespace warpsim
