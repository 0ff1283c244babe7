#include "output/inspection/early_returns.h"

#include <algorithm>
#include <cctype>

namespace warpsim {

bool may_store_and_return(const Program& program, SourceLines& sources) {
  const SourcePlace first(program.origins[program.code[0].origin]);
  const std::vector<std::string>& lines = sources.of(first.file);
  size_t last = 0;
  for (const std::string& origin : program.origins) {
    if (const SourcePlace place(origin); place.file == first.file)
      last = std::max<size_t>(last, place.line);
  }
  if (first.line == 0 || last > lines.size()) return true;
  std::string text;
  for (size_t line = first.line; line <= last; ++line) {
    const std::string& whole = lines[line - 1];
    for (const char c : whole.substr(0, whole.find("//")))
      text += std::isspace(static_cast<unsigned char>(c)) != 0 ? "" : std::string(1, c);
  }
  // Python has no semicolons, and its kernels return nothing.
  return text.find(first.file.ends_with(".py") ? "return" : ";return;") != std::string::npos;
}

}  // namespace warpsim
