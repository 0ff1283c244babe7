#include <fmt/format.h>

#include "driver/kernels.h"
#include "harness/kernel_bench.h"

// What cannot be read or run stops only those kernels that need it.
namespace warpsim::test {
namespace {

class PtxFlaws : public testing::Test {
 protected:
  /// Loads `definitions`, which start on line 4, as a compiler's, beside a kernel round `body`.
  LoadedImage& load_embedded(const std::string& definitions, const std::string& body) {
    ptx::Quotas quotas;
    return bench_.device.load({ptx::parse(kernel_of(body, definitions), "a.ptx", quotas)});
  }

  const Program& lower_named(LoadedImage& image, const char* kernel) {
    return bench_.device.program(image, choose_kernel(image.image, kernel, "the test"));
  }

  template <class Error>
  void expect_only_its_user_stops(const std::string& definitions, const std::string& use,
                                  const std::string& message) {
    SCOPED_TRACE(definitions);
    LoadedImage& image =
        load_embedded(fmt::format("{}\n.entry user() {{ .reg .b64 d; {} }}", definitions, use),
                      "st.u32 [%rd0], 7;");
    bench_.words()[0] = 0;
    bench_.run(lower_named(image, "test"), 1, 1, Mode::kFunctional);
    EXPECT_EQ(bench_.words()[0], 7);
    EXPECT_THAT([&] { lower_named(image, "user"); }, throws_with<Error>(message));
  }

  KernelBench bench_{"gtx480"};
};

TEST_F(PtxFlaws, InAFunction) {
  for (const char* function :
       {".func f() { { add.u32 a b; } }", ".func f() { mov (1, [; }", ".func f() { .novel 1; }",
        ".func (.param .u33 r) f() { ret; }", ".func f() { .reg .b256 wide; }"}) {
    expect_only_its_user_stops<InputError>(function, "call f;", "a.ptx:4: expected");
  }
  expect_only_its_user_stops<UnsupportedError>(".func f(.param .texref t) { ret; }", "call f;",
                                               "a.ptx:4: a variable of type .texref");
}

TEST_F(PtxFlaws, InAVariable) {
  expect_only_its_user_stops<InputError>(".global .u33 a[2] = {1, 2}, b;", "mov.u64 d, b;",
                                         "a.ptx:4: expected a type");
  expect_only_its_user_stops<UnsupportedError>(".global .texref t = {width = 1};", "mov.u64 d, t;",
                                               "a.ptx:4: a variable of type .texref");
}

TEST_F(PtxFlaws, SpreadToTheVariablesThatPointToThem) {
  const std::string chain =
      ".extern .func f(); .global .u64 table[1] = {f}; .global .u64 object = generic(table);";
  const std::string message = "a.ptx:4: the initializer of table needs 'f'";
  expect_only_its_user_stops<UnsupportedError>(chain, "ld.u64 d, [object];", message);
  const LoadedImage& image = load_embedded(chain, "");
  EXPECT_THAT([&] { return image.variables.addresses.at(image.image.find("object")->variable); },
              throws_with<UnsupportedError>(message));
}

TEST_F(PtxFlaws, WithoutAClearEndStopTheModuleAtTheirOwnLine) {
  for (const char* function : {".func f() { mov {a; }", ".func f() { mov a}; \n ret; }"}) {
    EXPECT_THAT([&] { load_embedded(function, ""); }, throws_with<InputError>("a.ptx:4: expected"))
        << function;
  }
  EXPECT_THAT([&] { load_embedded(".global .u32 a[2] .global .u32 b;", ""); },
              throws_with<InputError>("a.ptx:4: expected ';'"));
}

}  // namespace
}  // namespace warpsim::test
