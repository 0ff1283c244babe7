#include "harness/recorded_forms.h"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

#include "compiler/lower.h"

namespace warpsim::test {
namespace {

std::vector<Type> types_in(const std::string& list) {
  std::vector<Type> types;
  std::istringstream names(list.substr(list.find('=') + 1));
  for (std::string name; std::getline(names, name, ',');) types.push_back(type_named(name).value());
  return types;
}

/// Thread i works on row i, which is eight 64-bit slots.
std::string kernel_for(const RecordedForm& form) {
  std::string loads = "mad.wide.u32 %rd1, %r0, 64, %rd0;\n";
  std::string stores;
  for (size_t i = 0; i < form.inputs.size() + form.outputs.size(); ++i) {
    const bool input = i < form.inputs.size();
    const size_t index = input ? i : i - form.inputs.size();
    const Type type = input ? form.inputs[index] : form.outputs[index];
    const std::string name = fmt::format("{}{}", input ? 'a' : 'd', index);
    const std::string slot = fmt::format("[%rd1+{}]", 8 * i);
    if (type == Type::kPred) {
      loads += fmt::format(".reg .pred {0}; ld.global.u32 %r1, {1}; setp.ne.u32 {0}, %r1, 0;\n",
                           name, slot);
      stores += fmt::format("selp.u32 %r1, 1, 0, {}; st.global.u32 {}, %r1;\n", name, slot);
    } else {
      loads += fmt::format(".reg .b{0} {1}; ld.global.b{0} {1}, {2};\n", bits_of(type), name, slot);
      stores += fmt::format("st.global.b{} {}, {};\n", bits_of(type), slot, name);
    }
  }
  return kernel_of(loads + form.ptx + stores);
}

}  // namespace

std::vector<RecordedForm> read_forms(const std::string& family) {
  const char* folder = std::getenv("WARPSIM_VECTORS");
  std::ifstream file(std::filesystem::path(
                         folder != nullptr ? folder : WARPSIM_SOURCE_FOLDER "/tests/isa/vectors") /
                     (family + ".txt"));
  std::vector<RecordedForm> forms;
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    if (line.starts_with("form")) {
      const std::vector<std::string> words{std::istream_iterator<std::string>(fields), {}};
      forms.push_back({words[1] == "exact",
                       types_in(words[3]),
                       types_in(words[4]),
                       line.substr(line.find(" : ") + 3),
                       {}});
    } else if (!line.starts_with('#')) {
      forms.back().rows.emplace_back(std::istream_iterator<uint64_t>(fields >> std::hex),
                                     std::istream_iterator<uint64_t>());
    }
  }
  return forms;
}

FormBench::FormBench()
    : bench_("gtx480",
             {"launch.max_threads_per_block=2048", "launch.max_block_xy=2048",
              "launch.oversize_blocks=true"},
             1 << 15) {}

Program FormBench::lower(const RecordedForm& form, HostPath path) {
  LoadedImage& image = bench_.device.load({ptx::parse(kernel_for(form), "test.ptx")});
  return warpsim::lower(image.image, *image.image.find("test"), image.variables,
                        bench_.device.config(), 0, path);
}

std::vector<std::vector<uint64_t>> FormBench::run(const RecordedForm& form,
                                                  const Program& program) {
  std::vector<std::vector<uint64_t>> rows = form.rows;
  auto* slots = reinterpret_cast<uint64_t*>(bench_.words());
  std::fill_n(slots, 8 * rows.size(), 0);
  for (size_t row = 0; row < rows.size(); ++row)
    std::copy_n(rows[row].begin(), form.inputs.size(), slots + 8 * row);
  EXPECT_FALSE(
      bench_.run(program, 1, static_cast<uint32_t>(rows.size()), Mode::kFunctional).outcome.fault);
  for (size_t row = 0; row < rows.size(); ++row)
    std::copy_n(slots + 8 * row, rows[row].size(), rows[row].begin());
  return rows;
}

}  // namespace warpsim::test
