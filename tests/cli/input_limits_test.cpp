#include "harness/binary_files.h"
#include "harness/command_bench.h"
#include "harness/kernel_bench.h"

// Each limit of docs/reference/limits.md on programs, under a cap on memory.
namespace warpsim::test {
namespace {

class InputLimits : public CommandBench {
 protected:
  void expect_over(const std::string& arguments, const std::string& message) const {
    const CommandResult result = capped(arguments);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, testing::HasSubstr(message));
    EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
  }

  /// The text starts on line 4.
  void expect_ptx_over(const std::string& text, const std::string& message) const {
    write("a.ptx", kPtxHeader + text);
    expect_over("run a.ptx", message);
  }

  [[nodiscard]] CommandResult run_ptx(const std::string& text,
                                      const std::string& options = "") const {
    write("a.ptx", kPtxHeader + text);
    return capped("run a.ptx " + options);
  }

  /// `pattern` for each number below `count`, which is its {0}; its {1} is the next.
  static std::string numbered(const std::string& pattern, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
    return text;
  }
};

TEST_F(InputLimits, SizeOfAFile) {
  ASSERT_TRUE(succeeded(shell("truncate -s 8G a.ptx a.cu && ln -s /dev/zero endless.ptx")));
  for (const std::string file : {"a.ptx", "a.cu", "endless.ptx"})
    expect_over("run " + file, file + " is larger than the limit of 268435456 bytes");
}

TEST_F(InputLimits, Statements) {
  const std::string message = "a.ptx:4: the PTX is over the limit of 2000000 instructions, labels";
  expect_ptx_over(".entry k() {" + repeated("add.u32 a,b;", 2'000'000), message);
  expect_ptx_over(".entry k() {" + repeated("{}", 2'000'000), message);
  expect_ptx_over(".global .u8 a" + repeated(",a", 2'000'000), message);
}

TEST_F(InputLimits, ModulesShareTheirQuotas) {
  const std::string half = kPtxHeader + std::string(".global .u8 a[1][9000000] = {{1}};");
  const std::string message = ":4: the PTX is over the limit of 16777216 initialized elements";
  write("a.ptx", half);
  write("b.ptx", half);
  expect_over("run a.ptx b.ptx", "b.ptx" + message);
  write("program", elf_with({{".nv_fatbin", repeated(container_with({{half}}), 100)}}));
  expect_over("disasm program", "embedded PTX" + message);
}

TEST_F(InputLimits, AHostWithTooLittleMemory) {
#ifdef WARPSIM_ASAN_RUNTIME
  GTEST_SKIP() << kExpectedSkip << "ASan ends a process whose allocation fails";
#endif
  const auto message_for = [&](const char* instruction, int count) {
    write("a.ptx", fmt::format("{}.entry k() {{ .reg .b64 d; {} st.u64 [d], d; }}", kPtxHeader,
                               repeated(instruction, count)));
    const CommandResult result = shell("ulimit -v 200000 && \"$W\" disasm a.ptx");
    EXPECT_EQ(result.status, 2);
    return result.err;
  };
  EXPECT_THAT(message_for("add.s64 d, d, d;", 500'000),
              testing::HasSubstr("a.ptx: the host has too little memory to read this PTX"));
  EXPECT_THAT(
      message_for("div.s64 d, d, d;", 20'000),
      testing::HasSubstr("a.ptx:4: the kernel k is too large to lower in the host's memory"));
}

TEST_F(InputLimits, Operands) {
  const std::string message = "a.ptx:4: the PTX is over the limit of 8000000 operands";
  expect_ptx_over(".entry k() { mov " + repeated("a,", 8'000'001), message);
  expect_ptx_over(".entry k() { mov" + repeated(".a", 8'000'001), message);
}

TEST_F(InputLimits, Initializers) {
  const std::string message = "a.ptx:4: the PTX is over the limit of 16777216 initialized elements";
  expect_ptx_over(".global .u8 a[] = {" + repeated("1,", (1 << 24) + 1), message);
  expect_ptx_over(".global .u8 a[2][4000000000] = {{1}};", message);
  expect_ptx_over(repeated(".global .u8 a[1][9000000] = {{1}};", 1000), message);
  EXPECT_TRUE(succeeded(run_ptx(".global .u8 a[1][16777216] = {{1}}; .entry k() {}")));
}

TEST_F(InputLimits, Nesting) {
  const auto blocks = [](size_t depth) {
    return ".entry k() {" + std::string(depth, '{') + std::string(depth, '}') + "}";
  };
  EXPECT_TRUE(succeeded(run_ptx(blocks(256))));
  expect_ptx_over(blocks(257), "a.ptx:4: blocks nest more than 256 deep");
  for (const char* opening : {"(", "[", "{", "generic(", "0xff("})
    expect_ptx_over(".entry k() { mov " + repeated(opening, 1'000'000),
                    "a.ptx:4: operands nest more than 32 deep");
  expect_ptx_over(".global .u8 a" + repeated("[1]", 33),
                  "a.ptx:4: the array is over the limit of 32 dimensions");
  expect_ptx_over(".global .u8 a[1] = " + repeated("{", 1'000'000),
                  "a.ptx:4: the initializer has more braces");
}

TEST_F(InputLimits, NameOfASourceFile) {
  expect_ptx_over(".file 1 \"" + std::string(4097, 'a') + "\"",
                  "a.ptx:4: the file name is over the limit of 4096 bytes");
}

TEST_F(InputLimits, DeclaredRegistersCostNothing) {
  EXPECT_TRUE(
      succeeded(run_ptx(".entry k() { .reg .b32 %r<4294967295>; mov.u32 %r4294967294, 1; }")));
  expect_ptx_over(".entry k() { .reg .b32 %r<4294967296>; }", "a.ptx:4: expected a register count");
}

TEST_F(InputLimits, Arrays) {
  const auto using_array = [](const std::string& space) {
    return ".entry k() { .reg .b64 p; " + space + " .u64 a[4000000000]; mov.u64 p, a; }";
  };
  expect_ptx_over(".global .u8 a[4000000000][4000000000];",
                  "a.ptx:4: the array is over the limit of 1099511627776 elements");
  expect_ptx_over(using_array(".global"), "need 32000000000 bytes more than gpu.memory_mib leaves");
  expect_ptx_over(using_array(".const"), "a.ptx:4: a takes constant memory past 16777216 bytes");
  expect_ptx_over(using_array(".shared"), "a.ptx:4: a takes shared memory past 16777216 bytes");
  expect_ptx_over(using_array(".local"), "a.ptx:4: a takes local memory past 16777216 bytes");
  expect_ptx_over(".entry k(.param .u64 a[4000000000]) {}",
                  "a.ptx:4: a takes parameters past 16777216 bytes");
}

TEST_F(InputLimits, MachineInstructions) {
  const std::string message =
      "a.ptx:4: the kernel k is over the limit of 2000000 machine instructions";
  const std::string start = ".entry k() { .reg .b32 %r<2000>; .reg .b64 d;";
  // By jump tables, by the steps of divisions, and by saving registers round calls.
  expect_ptx_over(start + "L: .branchtargets L" + repeated(",L", 5000) + ";" +
                      repeated("brx.idx %r0, L;", 5000) + "}",
                  message);
  expect_ptx_over(start + repeated("div.s64 d, d, d;", 100'000) + "st.u64 [d], d; }", message);
  expect_ptx_over(".func f() {} " + start + numbered("ld.u32 %r{0}, [d];", 100) +
                      repeated("call f;", 20'000) + numbered("st.u32 [d], %r{0};", 100) + "}",
                  message);
}

TEST_F(InputLimits, LiveValues) {
  expect_ptx_over(".entry k() { .reg .b32 %r<50000>; .reg .b64 d;" +
                      numbered("ld.u32 %r{0}, [d];", 50'000) +
                      numbered("st.u32 [d], %r{0};", 50'000) + "}",
                  "a.ptx:4: the kernel k is over the limit of 100000000 live values");
}

TEST_F(InputLimits, CallDepth) {
  const auto chain = [](int depth) {
    return numbered(".func f{0}() {{ call f{1}; }}", depth - 1) +
           fmt::format(".func f{}() {{}} .entry k() {{ call f0; }}", depth - 1);
  };
  EXPECT_TRUE(succeeded(run_ptx(chain(1024))));
  expect_ptx_over(chain(1025),
                  "bytes of local memory: 16400, but the limit on GeForce GTX 280 is 16384");
  expect_ptx_over(chain(100'000), "bytes of local memory: 1600000, but the limit");
  const CommandResult endless =
      run_ptx(".func f() { call f; } .entry k() { call f; }", "--gpu gtx480");
  EXPECT_EQ(endless.status, 1);
  EXPECT_THAT(endless.err, testing::HasSubstr("stack overflow"));
}

TEST_F(InputLimits, FilesOfArguments) {
  write("a.ptx", kPtxHeader + std::string(".entry k(.param .u64 p) {}"));
  ASSERT_TRUE(succeeded(shell("truncate -s 8G big")));
  expect_over("run a.ptx --arg in:big",
              "--arg in:big: big is larger than the limit of 1073741824 bytes");
  expect_over("run a.ptx --arg value:/dev/zero",
              "/dev/zero is larger than the limit of 16777216 bytes");
  expect_over("run a.ptx --arg zeros:18446744073709551615", "bytes do not fit in device memory");
}

TEST_F(InputLimits, UnpackedDeviceCode) {
  const std::string message = "the program's device code unpacks to more than the limit of 256 MiB";
  for (const Packing packing : {Packing::kLz4, Packing::kZstd}) {
    write("one", elf_with({{".nv_fatbin",
                            container_with({{"text", packing, false, 75, uint64_t{1} << 40}})}}));
    expect_over("disasm one", message);
    const std::string megabyte = container_with({{std::string(1 << 20, ' '), packing}});
    write("many", elf_with({{".nv_fatbin", repeated(megabyte, 3000)}}));
    expect_over("disasm many", message);
  }
  write("files", elf_with({{".nv_fatbin", repeated(std::string("text") + '\0', 65537)}}));
  expect_over("disasm files", "device code is over the limit of 65536 files");
}

TEST_F(InputLimits, SectionsOfAnExecutable) {
  const std::string message = "has a section or names over the limit of 512 MiB";
  std::string file = elf_with({{".nv_fatbin", ""}});
  file.replace(file.size() - sizeof(Elf64_Shdr) + offsetof(Elf64_Shdr, sh_size), sizeof(uint64_t),
               bytes_of(uint64_t{4} << 30));
  write("section", file);
  ASSERT_TRUE(succeeded(shell("truncate -s 8G section")));
  expect_over("disasm section", message);
  write("names",
        elf_with({{".dynamic", repeated(bytes_of(Elf64_Dyn{DT_NEEDED, {0}}), 10'000), SHT_DYNAMIC}},
                 std::string(1 << 20, 'a') + '\0'));
  expect_over("run names", message);
}

}  // namespace
}  // namespace warpsim::test
