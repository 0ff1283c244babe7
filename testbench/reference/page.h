#pragma once

#include <string>

// The sections of docs/reference/parameters.md, in Markdown.
namespace warpsim::reference {

std::string parameter_sections();
std::string counter_sections();

}  // namespace warpsim::reference
