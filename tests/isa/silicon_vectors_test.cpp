#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "harness/recorded_forms.h"
#include "isa/soft_float.h"

// Runs PTX forms through the parser, lowering and both host paths, against an H100's results.
namespace warpsim::test {
namespace {

/// PTX bounds each approximate form's distance from the true value. Ours is the rounded true value,
/// so silicon's must lie within that bound of ours, and half an ulp more.
bool within_bound(const RecordedForm& form, uint64_t input, uint64_t ours, uint64_t silicon) {
  const Type type = form.outputs[0];
  const FloatFormat format = format_of(type);
  const auto is = [&](const char* opcode) { return form.ptx.starts_with(opcode); };
  const double x = to_double(decode(format, input));
  const double a = to_double(decode(format, ours));
  const double b = to_double(decode(format, silicon));
  if (std::isnan(a) || std::isnan(b) || a == b) return std::isnan(a) == std::isnan(b);
  // PTX promises nothing for angles beyond 100 pi.
  if (is("sin") || is("cos"))
    return std::fabs(x) > 314 || std::fabs(a - b) <= (std::fabs(x) <= 6.28 ? 0x1p-20 : 0x1p-14);
  if (is("lg2")) return std::fabs(a - b) <= 0x1p-22 * std::max(1.0, std::fabs(b) * 1.5);
  if (is("tanh") && type == Type::kF32) return std::fabs(a - b) <= 0x1p-11 * std::fabs(b);
  const bool flushes = form.ptx.find("ftz") != std::string::npos;
  // Without denormals, zero is the neighbour of the smallest normal number.
  const auto rank = [&](uint64_t bits) {
    return flushes && format.magnitude(bits) == 0 ? bits + format.smallest_normal() - 1 : bits;
  };
  const uint64_t ulps = std::max(rank(ours), rank(silicon)) - std::min(rank(ours), rank(silicon));
  return ulps >> (flushes && type == Type::kF64 ? 32 : 0) <= 2;
}

bool agrees(const RecordedForm& form, uint64_t input, uint64_t ours, uint64_t silicon) {
  if (form.exact) return ours == silicon;
  if (!is_pair(form.outputs[0])) return within_bound(form, input, ours, silicon);
  return within_bound(form, input & 0xffff, ours & 0xffff, silicon & 0xffff) &&
         within_bound(form, input >> 16, ours >> 16, silicon >> 16);
}

void check_form(const RecordedForm& form, HostPath path, FormBench& bench) {
  const auto rows = bench.run(form, bench.lower(form, path));
  for (size_t row = 0; row < form.rows.size(); ++row) {
    for (size_t i = form.inputs.size(); i < form.rows[row].size(); ++i) {
      ASSERT_TRUE(agrees(form, form.rows[row][0], rows[row][i], form.rows[row][i])) << fmt::format(
          "{} gave {:x} in the row {:x}", form.ptx, rows[row][i], fmt::join(form.rows[row], " "));
    }
  }
}

class SiliconVectors : public testing::TestWithParam<const char*> {};

TEST_P(SiliconVectors, MatchOnBothHostPaths) {
  const std::vector<RecordedForm> forms = read_forms(GetParam());
  ASSERT_FALSE(forms.empty());
  FormBench bench;
  for (const RecordedForm& form : forms) {
    check_form(form, HostPath::kPortable, bench);
    check_form(form, best_host_path(), bench);
  }
}

INSTANTIATE_TEST_SUITE_P(Families, SiliconVectors,
                         testing::Values("approx", "bits", "carry", "compare", "cvt_float",
                                         "cvt_float_to_int", "cvt_int", "cvt_int_to_float",
                                         "f32_add", "f32_divsqrt", "f32_fma", "f32_mul",
                                         "f64_arith", "f64_divsqrt", "float_misc", "half",
                                         "int_arith", "int_div", "int_mul", "logic", "packed",
                                         "shift", "video"),
                         [](const auto& family) { return family.param; });

}  // namespace
}  // namespace warpsim::test
