#pragma once

#include <span>
#include "compiler/ir/body.h"
#include "compiler/ir/graph.h"

namespace warpsim {

/// Whether the node waits for memory outside the SM.
bool is_long_load(const Node& node);

/// For each of some consecutive nodes, the later ones that must stay after it.
Graph dependencies_of(std::span<const Node> nodes);

}  // namespace warpsim
