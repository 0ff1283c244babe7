// Uses cuBLAS in the way that its first argument names, and prints "passed" if all was as expected.
#include <cublasLt.h>

#include <string>

#include "blas_cases/random_calls.h"

constexpr int kLength = 64;
constexpr float kOne = 1, kTwo = 2;
constexpr cublasOperation_t kN = CUBLAS_OP_N;

cublasHandle_t handle;
float* x;
float* y;

__global__ void increment(float* data) { data[threadIdx.x] += 1; }

/// Keeps the chip busy, so that no cache is emptied for being idle.
__global__ void linger(const volatile int* over) {
  while (*over == 0) {
  }
}

__global__ void set_flag(int* flag) { *flag = 1; }

/// Takes each x to 2x + 3.
void step() {
  float two = 2;
  increment<<<1, kLength, 0, stream>>>(x);
  OK(cublasSscal(handle, kLength, &two, x, 1));
  // The call has its own copy.
  *(volatile float*)&two = 0;
  increment<<<1, kLength, 0, stream>>>(x);
}

void order() {
  cudaStream_t beside;
  cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking);
  linger<<<1, 1, 0, beside>>>((int*)y);
  step();
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  step();
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  cudaGraphInstantiateWithFlags(&exec, graph, 0);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(exec, stream);
  float sum = 0;
  OK(cublasSasum(handle, kLength, x, 1, &sum));
  CHECK(sum == 21 * kLength);
  set_flag<<<1, 1, 0, stream>>>((int*)y);
}

void transfers() {
  const float from[] = {1, 2, 3, 4, 5, 6};
  std::vector<float> to(6);
  OK(cublasSetMatrix(2, 2, 4, from, 3, x, 4));
  OK(cublasGetVector(3, 4, x + 1, 2, to.data(), 2));
  CHECK((to == std::vector<float>{2, 0, 0, 0, 5, 0}));
  OK(cublasSetVectorAsync(6, 4, from, 1, x, 1, stream));
  OK(cublasGetMatrixAsync(1, 3, 4, x + 1, 2, to.data(), 1, stream));
  cudaStreamSynchronize(stream);
  CHECK((to == std::vector<float>{2, 4, 6, 0, 5, 0}));
  OK(cublasSetVector(2, 4, from + 4, 1, x, 3));
  OK(cublasSetMatrixAsync(1, 1, 4, from, 1, x + 1, 1, stream));
  OK(cublasGetVectorAsync(2, 4, x, 1, to.data(), 1, stream));
  OK(cublasGetMatrix(2, 1, 4, x + 2, 2, &to[2], 2));
  CHECK((to == std::vector<float>{5, 1, 3, 6, 5, 0}));
}

void settings() {
  cudaStream_t own = nullptr;
  cublasMath_t math{};
  cublasAtomicsMode_t atomics{};
  cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_DEVICE;
  int version = 0;
  OK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  OK(cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED));
  OK(cublasSetWorkspace(handle, y, 256));
  OK(cublasGetStream(handle, &own));
  OK(cublasGetMathMode(handle, &math));
  OK(cublasGetAtomicsMode(handle, &atomics));
  OK(cublasGetPointerMode(handle, &pointers));
  OK(cublasGetVersion(handle, &version));
  CHECK(own == stream && math == CUBLAS_TF32_TENSOR_OP_MATH && atomics == CUBLAS_ATOMICS_ALLOWED);
  CHECK(pointers == CUBLAS_POINTER_MODE_HOST && version >= 120000);
  CHECK(strcmp(cublasGetStatusName(CUBLAS_STATUS_ALLOC_FAILED), "CUBLAS_STATUS_ALLOC_FAILED") == 0);
  cublasLtHandle_t light;
  OK(cublasLtCreate(&light));
  OK(cublasLtDestroy(light));
}

#define GIVES(status, call) CHECK((call) == CUBLAS_STATUS_##status)

void mistakes() {
  float host[kLength + 1] = {};
  const float zero = 0;
  const int one = 1;
  GIVES(NOT_INITIALIZED, cublasSscal(nullptr, 4, &kTwo, x, 1));
  GIVES(INVALID_VALUE, cublasSgemm(handle, kN, kN, 4, 4, 4, &kOne, x, 3, x, 4, &kOne, y, 4));
  GIVES(INVALID_VALUE, cublasSgemm(handle, kN, kN, 4, 4, -1, &kOne, x, 4, x, 4, &kOne, y, 4));
  GIVES(INVALID_VALUE,
        cublasSgemm(handle, CUBLAS_OP_CONJG, kN, 4, 4, 4, &kOne, x, 4, x, 4, &kOne, y, 4));
  GIVES(INVALID_VALUE, cublasSgemm(handle, kN, kN, 4, 4, 4, nullptr, x, 4, x, 4, &kOne, y, 4));
  GIVES(SUCCESS, cublasSgemm(handle, kN, kN, 0, 4, 4, nullptr, x, 4, x, 4, nullptr, y, 4));
  GIVES(SUCCESS, cublasSgeam(handle, kN, kN, 4, 4, &kOne, x, 4, &zero, nullptr, 4, y, 4));
  GIVES(INVALID_VALUE, cublasSgeam(handle, CUBLAS_OP_T, kN, 4, 4, &kOne, y, 4, &kOne, x, 4, y, 4));
  GIVES(INVALID_VALUE, cublasSger(handle, 4, 4, &kOne, x, 0, x, 1, y, 4));
  GIVES(INVALID_VALUE, cublasSscal(handle, 4, y, x, 1));
  GIVES(NOT_SUPPORTED, cublasGemmEx(handle, kN, kN, 4, 4, 4, &one, x, CUDA_R_8I, 5, x, CUDA_R_8I, 4,
                                    &one, y, CUDA_R_32I, 4, CUDA_R_32I, CUBLAS_GEMM_DEFAULT));
  GIVES(NOT_SUPPORTED, cublasSgemmEx(handle, kN, kN, 4, 4, 4, &kOne, x, CUDA_R_16F, 4, x,
                                     CUDA_R_32F, 4, &kOne, y, CUDA_R_32F, 4));
  GIVES(MAPPING_ERROR, cublasSetVector(kLength + 1, 4, host, 1, x, 1));
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  GIVES(EXECUTION_FAILED, cublasSasum(handle, 4, x, 1, host));
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
}

void fault(const std::string& kind) {
  float host[kLength] = {};
  if (kind == "overrun") OK(cublasSgemm(handle, kN, kN, 8, 8, 9, &kOne, x, 8, x, 9, &kOne, y, 8));
  if (kind == "host") OK(cublasScopy(handle, kLength, x, 1, host, 1));
  if (kind == "misaligned") OK(cublasSscal(handle, 4, &kTwo, (float*)((char*)x + 2), 1));
  if (kind == "batch")
    OK(cublasSgemmBatched(handle, kN, kN, 1, 1, 1, &kOne, (float**)x, 1, (float**)x, 1, &kOne,
                          (float**)y, 1, 1));
  CHECK(cudaDeviceSynchronize() ==
        (kind == "misaligned" ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress));
  GIVES(EXECUTION_FAILED, cublasSscal(handle, 4, &kTwo, x, 1));
}

int main(int argc, char** argv) {
  const std::string use = argc > 1 ? argv[1] : "";
  OK(cublasCreate(&handle));
  cudaStreamCreate(&stream);
  OK(cublasSetStream(handle, stream));
  for (float** data : {&x, &y}) {
    cudaMalloc(data, kLength * sizeof(float));
    cudaMemset(*data, 0, kLength * sizeof(float));
  }
  cudaDeviceSynchronize();
  if (use == "random") {
    transfers();
    settings();
    make_random_calls(handle, atoi(argv[2]), atoi(argv[3]));
  }
  if (use == "order") order();
  if (use == "alone") OK(cublasSscal(handle, kLength, &kTwo, x, 1));
  if (use == "mistakes") mistakes();
  if (use == "fault") fault(argv[2]);
  if (use == "refused") cublasSrotg(handle, x, x + 1, y, y + 1);
  if (use == "refused_lt") cublasLtMatmulPreferenceCreate(nullptr);
  OK(cublasDestroy(handle));
  puts("passed");
}
