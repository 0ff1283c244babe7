#include "report/template.h"

#include <nlohmann/json.hpp>

namespace warpsim::report_data {

std::string PageTemplate::fill(const nlohmann::ordered_json& data) const {
  std::string page(before_data);
  // Without a '<', no text can end the script element that holds the data, or open a comment in it.
  for (const char c : data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
    page += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return page.append(after_data);
}

}  // namespace warpsim::report_data
