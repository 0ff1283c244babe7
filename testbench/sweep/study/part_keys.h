#pragma once

#include <string>
#include <vector>

#include "sweep/study/study.h"

// A sweep may set or vary a parameter that only some of its points' parts declare.
namespace warpsim::sweep {

/// Throws InputError for such a key that no part of the study declares, and gives each axis of one
/// its meaning.
void resolve_part_keys(Study& study);

/// Less those for parameters that the point's parts lack.
std::vector<std::string> settings_that_apply(const Study& study, const Point& point);

}  // namespace warpsim::sweep
