#include <gmock/gmock.h>

#include <cstdlib>
#include <string_view>
#include <systemc>

#include "harness/skips.h"

namespace {

/// Otherwise CI would stay green on a machine that had lost a tool.
class FailUnexpectedSkips final : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    if (!result.Skipped()) return;
    const std::string_view reason = result.GetTestPartResult(0).message();
    if (reason.find(warpsim::test::kExpectedSkip) == std::string_view::npos)
      ADD_FAILURE() << "With CI=true, this test must not be skipped.";
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  // Any SystemC warning, such as one about a socket, fails its test.
  sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_THROW);
  if (const char* ci = std::getenv("CI"); ci != nullptr && std::string_view(ci) == "true")
    testing::UnitTest::GetInstance()->listeners().Append(new FailUnexpectedSkips);
  return RUN_ALL_TESTS();
}

#ifdef WARPSIM_ASAN_RUNTIME
// SystemC 2.3.4 tells ASan of its threads' stacks, but leaves it with an empty or freed one when it
// returns to the main stack. The leak check then crashes, so its calls end here.
extern "C" {
[[gnu::visibility("default")]] void __sanitizer_start_switch_fiber(void**, const void*, size_t) {}
[[gnu::visibility("default")]] void __sanitizer_finish_switch_fiber(void*, const void**, size_t*) {}
}
#endif
