#include "trace/tracer.h"

#include "isa/disassembly.h"
#include "trace/filter_watch.h"
#include "trace/text_trace.h"
#include "trace/timeline.h"
#include "trace/wave/wave_view.h"

namespace warpsim {

Tracer::Tracer(const GpuConfig& config, const TraceSettings& settings, RecordSink& sink,
               TracedRtl rtl)
    : context_{config, settings, &sink, std::move(rtl)} {
  if (settings.wave) views_.push_back(make_wave_view(context_));
  if (settings.text) views_.push_back(make_text_trace(context_));
  if (settings.timeline) views_.push_back(make_timeline(context_));
  if (settings.filtered) views_.push_back(make_filter_watch(context_));
}

Observer* Tracer::watch(uint64_t launch_number, std::string kernel) {
  const NumberList& wanted = context_.settings.launches;
  if (wanted.given() && !wanted.holds(launch_number)) return nullptr;
  context_.launch_number = launch_number;
  context_.kernel = std::move(kernel);
  return this;
}

void Tracer::observe(const event::Any& event) {
  if (const auto* start = std::get_if<event::LaunchStarted>(&event)) begin_launch(*start);
  for (const auto& view : views_) view->observe(event);
}

void Tracer::begin_launch(const event::LaunchStarted& start) {
  const TraceSettings& settings = context_.settings;
  const Cycle origin = settings.launches.given() ? start.asked : 0;
  context_.from = origin + std::min(settings.from, kNever - origin);
  context_.to = origin + std::min(settings.to, kNever - origin);
  context_.launch = start.launch;

  const Program& program = *start.launch->program;
  const std::pair identity(program.code.data(), program.name);
  if (std::exchange(listed_, identity) == identity) return;
  context_.listing.clear();
  for (uint32_t pc = 0; pc < program.length; ++pc) {
    const std::string& origin_text = program.origins[program.code[pc].origin];
    context_.listing.push_back(
        {disassemble(program, pc), origin_text.substr(origin_text.rfind('/') + 1)});
  }
}

}  // namespace warpsim
