#pragma once

#include <map>
#include <memory>
#include "probe/probe.h"
#include "trace/context.h"

namespace warpsim {

/// Watches a device on behalf of the views that the settings ask for.
class Tracer final : public Observer {
 public:
  Tracer(const GpuConfig& config, const TraceSettings& settings, RecordSink& sink,
         TracedRtl rtl = {});

  /// For a view that lives above this layer.
  void add_view(std::unique_ptr<Observer> (*make)(TraceContext&)) {
    views_.push_back(make(context_));
  }
  /// Call before each timed launch. Returns its observer: null if the launch is not wanted.
  Observer* watch(uint64_t launch_number, std::string kernel);
  void observe(const event::Any& event) override;
  [[nodiscard]] bool follows(uint32_t sm) const override { return context_.settings.in_detail(sm); }
  /// Whether a file could not be written.
  [[nodiscard]] bool failed() const { return context_.failed; }

 private:
  void begin_launch(const event::LaunchStarted& start);

  TraceContext context_;
  std::vector<std::unique_ptr<Observer>> views_;
  /// The kernel that the listing is of.
  std::pair<const Instruction*, std::string> listed_;
};

}  // namespace warpsim
