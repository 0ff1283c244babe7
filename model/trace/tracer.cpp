#include "trace/tracer.h"

#include "isa/disassembly.h"
#include "trace/filter_watch.h"
#include "trace/text_trace.h"
#include "trace/timeline.h"
#include "trace/wave/wave_view.h"

namespace warpsim {
namespace {

/// Null for an event of the chip as a whole.
const Launch* launch_of(const event::Any& any) {
  return std::visit(
      [](const auto& event) {
        const Launch* launch = nullptr;
        if constexpr (requires { event.launch; }) launch = event.launch;
        if constexpr (requires { event.warp; }) launch = event.warp.launch;
        if constexpr (requires { event.work; }) launch = event.work.warp.launch;
        return launch;
      },
      any);
}

}  // namespace

Tracer::Tracer(const GpuConfig& config, const TraceSettings& settings, RecordSink& sink,
               TracedRtl rtl)
    : context_{config, settings, &sink, std::move(rtl)} {
  if (settings.wave) add_view(make_wave_view);
  if (settings.text) add_view(make_text_trace);
  if (settings.timeline) add_view(make_timeline);
  if (settings.filtered) add_view(make_filter_watch);
}

Observer* Tracer::watch(uint64_t number, std::string kernel, uint64_t stream,
                        const Launch* launch) {
  const NumberList& wanted = context_.settings.launches;
  const auto takes = [&](const auto& range) {
    return number <= range.second &&
           (number >= range.first || context_.settings.provisional_numbers);
  };
  if (wanted.given() && std::ranges::none_of(wanted.ranges, takes)) return nullptr;
  awaited_[launch] = {number, stream, std::move(kernel)};
  return this;
}

const ListedKernel& Tracer::list(const Program& program, const std::string& name) {
  const auto [found, is_new] =
      kernels_.try_emplace({program.code.data(), program.name}, ListedKernel{name});
  for (uint32_t pc = 0; is_new && pc < program.length; ++pc) {
    const std::string& origin = program.origins[program.code[pc].origin];
    found->second.listing.push_back(
        {disassemble(program, pc), origin.substr(origin.rfind('/') + 1)});
  }
  return found->second;
}

void Tracer::observe(const event::Any& event) {
  if (const auto* start = std::get_if<event::LaunchStarted>(&event)) begin_launch(*start);
  // A launch that is not wanted may run beside one that is, or be wanted by another tracer.
  if (context_.launches.empty() && !std::holds_alternative<event::Transfer>(event)) return;
  if (const Launch* launch = launch_of(event);
      launch != nullptr && !context_.launches.contains(launch))
    return;
  for (const auto& view : views_) view->observe(event);
  if (const auto* end = std::get_if<event::LaunchEnded>(&event))
    context_.launches.erase(end->launch);
}

void Tracer::begin_launch(const event::LaunchStarted& start) {
  const auto entry = awaited_.extract(awaited_.contains(start.launch) ? start.launch : nullptr);
  if (entry.empty()) return;
  const Awaited& awaited = entry.mapped();
  context_.launches[start.launch] = {awaited.number, awaited.stream,
                                     &list(*start.launch->program, awaited.kernel), start};
  const TraceSettings& settings = context_.settings;
  if (settings.provisional_numbers) begin_candidate(awaited.number);
  if (!context_.alone()) return;
  const Cycle origin = settings.launches.given() ? start.asked : 0;
  context_.from = origin + std::min(settings.from, kNever - origin);
  context_.to = origin + std::min(settings.to, kNever - origin);
}

void Tracer::begin_candidate(uint64_t number) {
  candidate_ = {number, context_.alone() ? number : candidate_.stretch};
  context_.send(RecordKind::kCandidate, candidate_.record());
  if (!context_.alone()) return;
  for (size_t i = 0; i < views_.size(); ++i) views_[i] = makers_[i](context_);
}

}  // namespace warpsim
