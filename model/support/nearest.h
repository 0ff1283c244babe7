#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpsim {

/// The candidate that `word` most likely misspells. `candidates` must not be empty.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace warpsim
