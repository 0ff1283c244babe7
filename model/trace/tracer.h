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

  using ViewMaker = std::unique_ptr<Observer> (*)(TraceContext&);

  /// For a view that lives above this layer.
  void add_view(ViewMaker make) {
    makers_.push_back(make);
    views_.push_back(make(context_));
  }
  /// Call before each timed launch. Returns its observer: null if the launch is not wanted. Without
  /// `launch`, it means the next to start.
  Observer* watch(uint64_t number, std::string kernel, uint64_t stream = 0,
                  const Launch* launch = nullptr);
  void observe(const event::Any& event) override;
  [[nodiscard]] bool follows(uint32_t sm) const override { return context_.settings.in_detail(sm); }
  [[nodiscard]] bool wants_addresses() const override { return context_.settings.addresses; }
  /// Whether a file could not be written.
  [[nodiscard]] bool failed() const { return context_.failed; }

 private:
  struct Awaited {
    uint64_t number = 0;
    uint64_t stream = 0;
    std::string kernel;
  };

  const ListedKernel& list(const Program& program, const std::string& name);
  void begin_launch(const event::LaunchStarted& start);
  void begin_candidate(uint64_t number);

  TraceContext context_;
  std::vector<ViewMaker> makers_;
  std::vector<std::unique_ptr<Observer>> views_;
  /// Those that are wanted, and have not started.
  std::map<const Launch*, Awaited> awaited_;
  std::map<std::pair<const Instruction*, std::string>, ListedKernel> kernels_;
  Candidate candidate_;
};

}  // namespace warpsim
