#include "compiler/translate/special_registers.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "compiler/translate/names.h"

namespace warpsim {
namespace {

constexpr auto kPerThread = std::to_array<std::pair<std::string_view, Special>>({
    {"%tid.x", Special::kThreadX},
    {"%tid.y", Special::kThreadY},
    {"%tid.z", Special::kThreadZ},
    {"%ctaid.x", Special::kBlockX},
    {"%ctaid.y", Special::kBlockY},
    {"%ctaid.z", Special::kBlockZ},
    {"%clusterid.x", Special::kClusterX},
    {"%clusterid.y", Special::kClusterY},
    {"%clusterid.z", Special::kClusterZ},
    {"%cluster_ctaid.x", Special::kInClusterX},
    {"%cluster_ctaid.y", Special::kInClusterY},
    {"%cluster_ctaid.z", Special::kInClusterZ},
    {"%cluster_ctarank", Special::kClusterRank},
    {"%laneid", Special::kLane},
    {"%warpid", Special::kWarpSlot},
    {"%smid", Special::kSm},
    {"%lanemask_eq", Special::kLanesEqual},
    {"%lanemask_lt", Special::kLanesBelow},
    {"%lanemask_le", Special::kLanesUpTo},
    {"%lanemask_gt", Special::kLanesAbove},
    {"%lanemask_ge", Special::kLanesFrom},
    {"%clock", Special::kClockLow},
    {"%clock_hi", Special::kClockHigh},
    {"%globaltimer_lo", Special::kNanosecondsLow},
    {"%globaltimer_hi", Special::kNanosecondsHigh},
});

constexpr auto kPerLaunch = std::to_array<std::pair<std::string_view, Uniform>>({
    {"%ntid.x", {Uniform::Kind::kBlockSize, 0}},
    {"%ntid.y", {Uniform::Kind::kBlockSize, 1}},
    {"%ntid.z", {Uniform::Kind::kBlockSize, 2}},
    {"%nctaid.x", {Uniform::Kind::kGridSize, 0}},
    {"%nctaid.y", {Uniform::Kind::kGridSize, 1}},
    {"%nctaid.z", {Uniform::Kind::kGridSize, 2}},
    {"%cluster_nctaid.x", {Uniform::Kind::kClusterSize, 0}},
    {"%cluster_nctaid.y", {Uniform::Kind::kClusterSize, 1}},
    {"%cluster_nctaid.z", {Uniform::Kind::kClusterSize, 2}},
    {"%cluster_nctarank", {Uniform::Kind::kClusterSize, 3}},
    {"%nclusterid.x", {Uniform::Kind::kClusterCount, 0}},
    {"%nclusterid.y", {Uniform::Kind::kClusterCount, 1}},
    {"%nclusterid.z", {Uniform::Kind::kClusterCount, 2}},
    {"%is_explicit_cluster", {Uniform::Kind::kExplicitCluster}},
    {"%dynamic_smem_size", {Uniform::Kind::kDynamicSharedBytes}},
    {"%total_smem_size", {Uniform::Kind::kTotalSharedBytes}},
    {"%envreg1", {Uniform::Kind::kGridWorkspace, 1}},
    {"%envreg2", {Uniform::Kind::kGridWorkspace, 0}},
});

}  // namespace

std::optional<Value> read_special_register(Builder& builder, KernelContext& kernel,
                                           std::string_view name) {
  const GpuConfig& config = kernel.config;
  if (name == "%cluster_ctarank") kernel.result.program.uses_clusters = true;
  std::string respelt;
  if (const size_t dot = name.find('.'); dot != std::string_view::npos) {
    const std::optional<uint32_t> axis = component_named(name.substr(dot + 1));
    if (!axis || !is_special_vector(name.substr(0, dot))) return std::nullopt;
    if (axis == 3U) return builder.literal64(0);
    name = respelt = std::string(name.substr(0, dot + 1)) + static_cast<char>('x' + *axis);
  }
  for (const auto& [known, special] : kPerThread) {
    if (name == known) return builder.word(builder.read_special(special));
  }
  for (const auto& [known, uniform] : kPerLaunch) {
    if (name == known) return builder.word(builder.uniform(uniform.kind, uniform.value));
  }
  if (name == "%gridid")
    return Value{builder.uniform(Uniform::Kind::kGridId, 0),
                 builder.uniform(Uniform::Kind::kGridId, 1)};
  if (name == "%nsmid") return builder.literal64(config.gpu.sms);
  if (name == "%nwarpid") return builder.literal64(config.sm.max_warps);
  if (name != "%clock64" && name != "%globaltimer") return std::nullopt;
  // The high word comes from the moment of the low one, so that a carry between them is not seen.
  const bool cycles = name == "%clock64";
  const Operand low = builder.read_special(cycles ? Special::kClockLow : Special::kNanosecondsLow);
  return Value{low, builder.read_special(Special::kTimerHigh)};
}

bool is_special_vector(std::string_view name) {
  return name == "%tid" || name == "%ntid" || name == "%ctaid" || name == "%nctaid" ||
         name == "%clusterid" || name == "%nclusterid" || name == "%cluster_ctaid" ||
         name == "%cluster_nctaid";
}

bool is_unsupported_special_register(std::string_view name) {
  constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"%envreg", "%pm", "%reserved_smem", "%aggr_smem", "%current_graph"});
  if (std::ranges::any_of(kPerLaunch, [name](const auto& known) { return known.first == name; }))
    return false;
  return std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [name](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace warpsim
