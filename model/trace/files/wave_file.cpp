#include "trace/files/wave_file.h"

#include <fmt/format.h>
#include <algorithm>
#include <sstream>
#include <vector>

namespace warpsim {

void walk_scopes(std::span<const SignalDeclaration> signals,
                 const std::function<void(const std::string&)>& enter,
                 const std::function<void()>& leave,
                 const std::function<void(const SignalDeclaration&)>& declare) {
  std::vector<std::string> open;
  for (const SignalDeclaration& signal : signals) {
    std::vector<std::string> path;
    std::istringstream parts(signal.scope);
    for (std::string part; std::getline(parts, part, '.');) path.push_back(part);
    const auto shared = static_cast<size_t>(
        std::mismatch(open.begin(), open.end(), path.begin(), path.end()).first - open.begin());
    for (; open.size() > shared; open.pop_back()) leave();
    while (open.size() < path.size()) enter(open.emplace_back(path[open.size()]));
    declare(signal);
  }
  for (; !open.empty(); open.pop_back()) leave();
}

std::string name_with_range(const SignalDeclaration& signal) {
  return signal.bits > 1 ? fmt::format("{} [{}:0]", signal.name, signal.bits - 1) : signal.name;
}

}  // namespace warpsim
