#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "harness/command_bench.h"

namespace warpsim::test {

/// A row of results.csv, by column.
using CsvRow = std::map<std::string, std::string>;

/// Reads RFC 4180.
inline std::vector<CsvRow> parse_csv(const std::string& text) {
  std::vector<std::vector<std::string>> lines{{""}};
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' && (!quoted || text[i + 1] != '"')) {
      quoted = !quoted;
    } else if (c == ',' && !quoted) {
      lines.back().emplace_back();
    } else if (c == '\n' && !quoted) {
      lines.push_back({""});
    } else {
      lines.back().back() += c;
      if (c == '"') ++i;
    }
  }
  std::vector<CsvRow> rows;
  for (size_t line = 1; line + 1 < lines.size(); ++line) {
    EXPECT_EQ(lines[line].size(), lines[0].size()) << "line " << line;
    CsvRow& row = rows.emplace_back();
    for (size_t i = 0; i < lines[line].size(); ++i) row[lines[0].at(i)] = lines[line][i];
  }
  return rows;
}

class SweepBench : public CommandBench {
 protected:
  static constexpr const char* kTour = " tour.ptx --grid 4 --block 64 --arg zeros:256 ";
  static constexpr const char* kAwkward = "=a b,\"c\" 'd' $(touch pwned) `e` %j <img src=x>";

  SweepBench() {
    write("tour.ptx", read_file(WARPSIM_SOURCE_FOLDER "/traces/tour.ptx"));
    write("awkward", kAwkward);
  }

  /// A program that prints its arguments and launches a kernel twice. Given the argument "moody",
  /// it fails on 2 SMs, hangs on 3, and ignores a launch that is refused on 4.
  void write_program(const std::string& folder = ".",
                     const std::string& name = "subject.cu") const {
    std::filesystem::create_directories(folder_ / folder);
    write(folder + "/blocks.h", "#define BLOCKS 8\n");
    write(folder + "/" + name, R"(
      #include <stdio.h>
      #include <string.h>
      #include <unistd.h>
      #include "blocks.h"
      template <int A, int B> __global__ void fill(int* data) { data[threadIdx.x] = A + B; }
      int main(int argc, char** argv) {
        for (int i = 1; i < argc; ++i) printf("[%s]\n", argv[i]);
        cudaDeviceProp gpu;
        cudaGetDeviceProperties(&gpu, 0);
        const int mood = argc > 1 && !strcmp(argv[1], "moody") ? gpu.multiProcessorCount : 0;
        int* data;
        cudaMalloc(&data, 4096);
        fill<1, 2><<<BLOCKS, 64>>>(data);
        fill<1, 2><<<BLOCKS, mood == 4 ? 4096 : 128>>>(data);
        if (mood == 3) pause();
        return mood == 2 ? 7 : 0;
      })");
  }

  [[nodiscard]] std::vector<CsvRow> rows(const std::string& out = "out") const {
    return parse_csv(read(out + "/results.csv"));
  }

  /// How many points the sweep says that it has to run.
  [[nodiscard]] int points_run_by(const std::string& command) const {
    const CommandResult result = shell(command);
    const size_t end = result.err.find(" to run, ");
    EXPECT_NE(end, std::string::npos) << result.err;
    if (end == std::string::npos) return -1;
    return std::stoi(result.err.substr(result.err.rfind(' ', end - 1)));
  }
};

}  // namespace warpsim::test
