#pragma once

#include <string>
#include <vector>

#include "sweep/results/results.h"

namespace warpsim::sweep {

/// One file that needs no network. report/sweep/ draws it.
std::string results_page(const Study& study, const std::vector<Row>& rows);

}  // namespace warpsim::sweep
