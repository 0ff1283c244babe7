#include "harness/command_bench.h"

// The driver API, and the forms in which programs bring it their code.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

using DriverCalls = CompilerBench;
WARPSIM_TEST_BOTH_COMPILERS(DriverCalls);

TEST_P(DriverCalls, PrintWhatSiliconPrinted) {
  ASSERT_TRUE(
      succeeded(compiling("build \"$S/tests/programs/driver_calls.cu\" --flag=-lcuda -o program")));
  for (const char* mode : {"timed", "functional"}) {
    EXPECT_EQ(warpsim(fmt::format("run --quiet --gpu h100 --mode {} program", mode)).out,
              read_file(WARPSIM_SOURCE_FOLDER "/tests/programs/driver_calls.out"))
        << mode;
  }
}

/// `load IMAGE...` links the files, or else loads the one, and prints what its kernel `store`
/// stores.
class DriverImages : public CommandBench {
 protected:
  DriverImages() {
    write("load.c", R"(
      #include <cuda.h>
      #include <stdio.h>
      #define CHECK(call) if ((result = (call)) != CUDA_SUCCESS) return printf("error %d\n", result), 1
      static char image[1 << 20];
      int main(int count, char** files) {
        CUresult result;
        CUcontext context;
        CUlinkState link;
        CUmodule module;
        CUfunction store;
        CUdeviceptr place;
        int value = 0;
        void* start = image;
        void* arguments[] = {&place};
        CHECK(cuInit(0));
        CHECK(cuCtxCreate(&context, 0, 0));
        CHECK(cuLinkCreate(0, NULL, NULL, &link));
        for (int i = 1; count > 2 && i < count; ++i)
          CHECK(cuLinkAddFile(link, CU_JIT_INPUT_OBJECT, files[i], 0, NULL, NULL));
        if (count > 2) CHECK(cuLinkComplete(link, &start, NULL));
        if (count == 2 && fread(image, 1, sizeof image, fopen(files[1], "rb")) == 0) return 1;
        CHECK(cuModuleLoadData(&module, start));
        CHECK(cuModuleGetFunction(&store, module, "store"));
        CHECK(cuMemAlloc(&place, sizeof value));
        CHECK(cuLaunchCooperativeKernel(store, 3, 1, 1, 2, 1, 1, 0, NULL, arguments));
        CHECK(cuMemcpyDtoH(&value, place, sizeof value));
        printf("%d\n", value);
      })");
    EXPECT_TRUE(
        succeeded(shell("B=$(dirname \"$W\")/.. && cc -std=c99 -Wall -Wextra -Werror -I "
                        "\"$B/share/warpsim/include\" load.c "
                        "-L \"$B/lib/warpsim\" -lcuda -Wl,--allow-shlib-undefined -o load")));
  }

  [[nodiscard]] std::string output_for(const std::string& files) const {
    return warpsim("run --quiet --gpu h100 load -- " + files).out;
  }
};

constexpr const char* kStoreSeven =
    ".version 7.0\n.target sm_50\n.address_size 64\n.visible .entry store(.param .u64 p) {\n"
    ".reg .b64 a;\nld.param.u64 a, [p];\nst.u32 [a], 7;\nret;\n}\n";

TEST_F(DriverImages, TextIsTakenAsEditorsSaveItAndAMistakeIsAnError) {
  write("plain.ptx", kStoreSeven);
  ASSERT_TRUE(succeeded(shell(
      R"((printf '\357\273\277'; sed 's/$/\r/' plain.ptx) >saved.ptx && sed 's/ret;/ret );/' plain.ptx >wrong.ptx)")));
  EXPECT_EQ(output_for("plain.ptx"), "7\n");
  EXPECT_EQ(output_for("saved.ptx"), "7\n");
  const CommandResult wrong = warpsim("run --quiet load -- wrong.ptx");
  EXPECT_EQ(wrong.out, "error 218\n");
  EXPECT_THAT(wrong.err, HasSubstr("a loaded module:8:"));
}

TEST_F(DriverImages, TheDeviceRuntimeSynchronisesAGrid) {
  // Each thread counts itself, and the first then multiplies the count by ten.
  write("grid.ptx", R"(.version 7.0
    .target sm_70
    .address_size 64
    .extern .func (.param .b64 r) cudaCGGetIntrinsicHandle(.param .b32 scope);
    .extern .func (.param .b32 r) cudaCGSynchronize(.param .b64 handle, .param .b32 flags);
    .visible .entry store(.param .u64 p) {
      .reg .b64 a, grid;
      .reg .b32 n, t;
      .reg .pred first;
      ld.param.u64 a, [p];
      mov.u32 n, %ctaid.x;
      mov.u32 t, %tid.x;
      add.u32 t, t, n;
      mul.lo.u32 n, n, 2000;
      nanosleep.u32 n;
      red.add.u32 [a], 1;
      call (grid), cudaCGGetIntrinsicHandle, (1);
      call (n), cudaCGSynchronize, (grid, 0);
      setp.eq.u32 first, t, 0;
      ld.volatile.u32 n, [a];
      mul.lo.u32 n, n, 10;
      @first st.u32 [a], n;
      ret;
    })");
  write("libcudadevrt.a", "!<arch>\n");
  EXPECT_EQ(output_for("grid.ptx libcudadevrt.a"), "60\n");
}

TEST_F(DriverImages, NvccsOutputsRunIfTheyHoldPtx) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  write("store.ptx", kStoreSeven);
  write("seven.cu", "extern \"C\" __device__ int seven() { return 7; }");
  write("caller.cu",
        "extern \"C\" __device__ int seven();\nextern \"C\" __global__ void store(int* p) { *p = "
        "seven(); }");
  ASSERT_TRUE(
      succeeded(shell("ptxas -arch=sm_90 store.ptx -o bare.cubin && ptxas -arch=sm_90 -lineinfo "
                      "store.ptx -o lines.cubin && "
                      "nvcc -arch=sm_90 -fatbin store.ptx -o both.fatbin && "
                      "fatbinary --create=lines.fatbin --image3=kind=elf,sm=90,file=lines.cubin && "
                      "nvcc -arch=sm_90 -dc seven.cu && ar rc seven.a seven.o && "
                      "nvcc -arch=sm_90 -rdc=true -lineinfo -cubin caller.cu")));
  for (const char* files : {"lines.cubin", "both.fatbin", "lines.fatbin", "caller.cubin seven.o",
                            "seven.a caller.cubin"})
    EXPECT_EQ(output_for(files), "7\n") << files;
  expect_refusal("run --quiet --gpu h100 load -- bare.cubin", 3, "or with -lineinfo");
}

TEST_F(DriverImages, NvrtcKeepsThePtxInItsCubinsOnEveryChip) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  write("compile.c", R"(
    #include <cuda.h>
    #include <nvrtc.h>
    #include <stdio.h>
    int main(void) {
      static char cubin[1 << 20], target[32];
      const char* options[] = {target};
      int major, minor;
      size_t bytes;
      nvrtcProgram program;
      cuInit(0);
      cuDeviceComputeCapability(&major, &minor, 0);
      sprintf(target, "-arch=sm_%d%d", major, minor);
      nvrtcCreateProgram(&program, "extern \"C\" __global__ void store(int* p) { *p = 7; }", 0, 0, 0, 0);
      if (nvrtcCompileProgram(program, 1, options) || nvrtcGetCUBINSize(program, &bytes)) return 1;
      nvrtcGetCUBIN(program, cubin);
      fwrite(cubin, 1, bytes, stdout);
    })");
  ASSERT_TRUE(
      succeeded(shell("nvcc -w -cudart none compile.c -lcuda -lnvrtc -Xlinker "
                      "-z,now,-rpath,\"$(dirname \"$(command -v nvcc)\")/../lib64\" -o compile && "
                      "\"$W\" exec --quiet --gpu g80 -- sh -c './compile >made.cubin'")));
  EXPECT_EQ(output_for("made.cubin"), "7\n");
}

}  // namespace
}  // namespace warpsim::test
