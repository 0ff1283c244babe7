#pragma once

#include <string>

#include "sweep/results/totals.h"

namespace warpsim::sweep {

/// Two statistics files side by side, as A and B: a verdict, and tables of what differs. With
/// `with_unchanged`, the table of totals also has those that are equal.
std::string compare(const Json& a, const Json& b, bool with_unchanged);

}  // namespace warpsim::sweep
