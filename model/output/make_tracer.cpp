#include "output/make_tracer.h"

#include "report/collection/collector.h"
#include "rtl/cosim/co_simulation.h"

namespace warpsim {

std::unique_ptr<Tracer> make_tracer(const GpuConfig& config, const TraceSettings& settings,
                                    RecordSink& sink, const rtl::CoSimulation* lanes) {
  if (!settings.any()) return nullptr;
  TracedRtl rtl;
  if (lanes != nullptr) rtl = {lanes->lane_signals(), lanes->settings().sms_in_rtl()};
  auto tracer = std::make_unique<Tracer>(config, settings, sink, std::move(rtl));
  if (settings.report) tracer->add_view(make_report_collector);
  return tracer;
}

}  // namespace warpsim
