#pragma once

#include <nlohmann/json.hpp>

#include "harness/command_bench.h"

namespace warpsim::test {

/// A line of shell. A sanitized warpsim preloads ASan, which would report what Python and tools
/// leak.
inline constexpr const char* kIgnoreLeaks = "export LSAN_OPTIONS=detect_leaks=0\n";

/// Puts ./user in the folder, which runs its argument as tests/host/gpu_user.py does.
inline void install_gpu_user(const std::filesystem::path& folder) {
  std::filesystem::copy_file(WARPSIM_SOURCE_FOLDER "/tests/host/gpu_user.py", folder / "user.py");
  // A version manager's python3 takes long to start.
  std::ofstream(folder / "user")
      << "#!/bin/sh\n"
      << kIgnoreLeaks << "PATH=/usr/bin:$PATH exec python3 -IS \"${0%/*}/user.py\" \"$@\"\n";
  std::filesystem::permissions(folder / "user", std::filesystem::perms::owner_all);
}

/// Runs shell scripts under `warpsim exec`.
class ProcessBench : public CommandBench {
 protected:
  using Numbers = std::vector<uint64_t>;

  ProcessBench() { install_gpu_user(folder_); }

  [[nodiscard]] CommandResult exec(const std::string& options, const std::string& script) const {
    write("script", kIgnoreLeaks + script);
    return warpsim("exec --stats stats.json " + options + " -- sh script");
  }

  [[nodiscard]] nlohmann::json statistics() const {
    return nlohmann::json::parse(read("stats.json"));
  }

  /// What a JSON pointer finds in each launch that has it.
  template <class Value = uint64_t>
  [[nodiscard]] std::vector<Value> each(const std::string& pointer) const {
    const nlohmann::json::json_pointer place(pointer);
    const nlohmann::json launches = statistics()["launches"];
    std::vector<Value> values;
    for (const nlohmann::json& launch : launches) {
      if (launch.contains(place)) values.push_back(launch[place].get<Value>());
    }
    return values;
  }
  [[nodiscard]] Numbers grids() const { return each("/grid/0"); }
};

}  // namespace warpsim::test
