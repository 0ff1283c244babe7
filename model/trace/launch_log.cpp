#include "trace/launch_log.h"

#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

namespace warpsim {
namespace {

/// A program killed while it wrote leaves half a line, which is passed over.
template <class Visit>
void for_each_whole_line(const std::filesystem::path& file, Visit visit) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line) && !stream.eof();) visit(line);
}

}  // namespace

std::string one_line(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

LaunchLog::LaunchLog(std::filesystem::path file) : file_(std::move(file)) {
  for_each_whole_line(file_, [this](const std::string& line) {
    if (line.starts_with('{')) ++launches_;
    if (line.starts_with('"')) host_timing_ |= nlohmann::json::parse(line) == kHostTiming;
    if (line.starts_with('[')) ++untimed_calls_[nlohmann::json::parse(line).at(0)];
    int status = 0;
    if (std::from_chars(line.data(), line.data() + line.size(), status).ec != std::errc{}) return;
    cut_short_ = true;
    if (status != 0 && (exit_status_ == 0 || status < exit_status_)) exit_status_ = status;
  });
}

void LaunchLog::for_each(const std::function<void(const nlohmann::ordered_json&)>& visit) const {
  for_each_whole_line(file_, [&visit](const std::string& line) {
    const auto entry = nlohmann::ordered_json::parse(line, nullptr, false);
    if (entry.is_object()) visit(entry);
  });
}

}  // namespace warpsim
