#include <fmt/format.h>

#include <array>
#include <map>

#include "harness/barrier_kernel.h"

namespace warpsim::test {
namespace {

constexpr const char* kCudaPrologue = R"(#include <cstdio>
__device__ __noinline__ unsigned exchange(unsigned* tile, unsigned value, unsigned distance) {
  tile[threadIdx.x] = value;
  __syncthreads();
  value = tile[(threadIdx.x + distance) % blockDim.x];
  __syncthreads();
  return value;
}
void run(void (*kernel)(unsigned*, unsigned), unsigned blocks, unsigned threads, unsigned n) {
  unsigned *out, results[1024];
  cudaMalloc(&out, sizeof results);
  kernel<<<blocks, threads>>>(out, n);
  if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost)) printf("fault");
  for (unsigned i = 0; i < blocks * threads; ++i) printf("%u ", results[i]);
  puts("");
}
)";

class CudaPrinter {
 public:
  std::string print(const BarrierKernel& kernel) {
    std::string start;
    std::string sum = "0";
    for (uint32_t i = 0; i < BarrierKernel::kValues; ++i) {
      start += fmt::format("unsigned v{} = (id + 1) * {}u;\n", i, 2654435761U * (2 * i + 1));
      sum = fmt::format("({}) * 31 + v{}", sum, i);
    }
    return fmt::format(
        "__global__ void k{}(unsigned* out, unsigned n) {{\n"
        "__shared__ unsigned tile[{}], scalar;\n"
        "const unsigned t = threadIdx.x, id = blockIdx.x * blockDim.x + t, i0 = 0;\n"
        "tile[t] = 0; if (t == 0) scalar = i0; __syncthreads();\n{}{}out[id] = {};\n}}\n",
        kernel.seed, BarrierKernel::kMostThreads, start, print(kernel.body), sum);
  }

 private:
  using Statement = BarrierKernel::Statement;

  static std::string condition(const Statement& s) {
    constexpr std::array kConditions{"((v{0} + {1}) >> 9 & 1) == 0", "((v{0} + {1}) >> 9 & 7) == 0",
                                     "(t & 1) != 0", "((i{2} + blockIdx.x + n + {1}) & 3) == 0",
                                     "i{2} == n * 1000"};
    constexpr std::array kExpectations{"{}", "__builtin_expect({}, 1)", "__builtin_expect({}, 0)"};
    return fmt::format(fmt::runtime(kExpectations[static_cast<size_t>(s.expectation)]),
                       fmt::format(fmt::runtime(kConditions[static_cast<size_t>(s.condition)]), s.a,
                                   s.constant, s.loop));
  }

  std::string print(const BarrierKernel::Statements& statements) {
    std::string text;
    for (const Statement& statement : statements) text += print(statement) + "\n";
    return text;
  }

  std::string print(const Statement& s) {
    const bool jumps = forms_[s.loop] == BarrierKernel::LoopForm::kGoto;
    switch (s.kind) {
      case Statement::Kind::kCompute:
        return fmt::format("v{} = v{} * 40503 + (v{} >> 7) + {};", s.d, s.a, s.b, s.constant);
      case Statement::Kind::kIf:
        return fmt::format("if ({}) {{\n{}}} else {{\n{}}}", condition(s), print(s.first),
                           print(s.second));
      case Statement::Kind::kLoop:
        return print_loop(s);
      case Statement::Kind::kBreak:
        return fmt::format("if ({}) {};", condition(s),
                           jumps ? fmt::format("goto end{}", s.loop) : "break");
      case Statement::Kind::kContinue:
        return fmt::format("if ({}) {};", condition(s),
                           jumps ? fmt::format("goto next{}", s.loop) : "continue");
      case Statement::Kind::kReturn:
        return fmt::format("if ({}) {{ out[id] = v{}; return; }}", condition(s), s.d);
      case Statement::Kind::kExchange:
        return fmt::format(
            "tile[t] = v{}; __syncthreads(); v{} += tile[(t + {}) % blockDim.x]; __syncthreads();",
            s.a, s.d, s.constant);
      case Statement::Kind::kExchangeInCall:
        return fmt::format("v{} += exchange(tile, v{}, {});", s.d, s.a, s.constant);
      case Statement::Kind::kBroadcast:
        return fmt::format(
            "__syncthreads(); if (t == (i{} + {}) % blockDim.x) scalar = v{}; __syncthreads(); "
            "v{} += scalar;",
            s.loop, s.constant, s.a, s.d);
      default:
        return fmt::format("v{} += __syncthreads_count({});", s.d, condition(s));
    }
  }

  std::string print_loop(const Statement& s) {
    // Of the loop's id, its body, and a pragma.
    constexpr std::array kForms{
        "{2}for (unsigned i{0} = 0; i{0} < trips{0}; ++i{0}) {{\n{1}}}",
        "unsigned i{0} = ~0u;\n{2}while (++i{0} < trips{0}) {{\n{1}}}",
        "unsigned i{0} = 0;\n{2}do {{\n{1}}} while (++i{0} < trips{0});",
        "{2}for (unsigned i{0} = 0;; ++i{0}) {{\nif (i{0} == trips{0}) break;\n{1}}}",
        "unsigned i{0} = 0;\ntop{0}: {{\n{1}}}\nnext{0}: if (++i{0} < trips{0}) goto top{0};\n"
        "end{0}:;"};
    const std::array trips{std::to_string(s.constant % 5), std::string("n"),
                           fmt::format("(v{} >> 9 & 3)", s.a)};
    forms_[s.id] = s.form;
    return fmt::format(
        "{{ const unsigned trips{} = {} + 1;\n{} }}", s.id, trips[static_cast<size_t>(s.trips)],
        fmt::format(fmt::runtime(kForms[static_cast<size_t>(s.form)]), s.id, print(s.first),
                    s.constant % 3 != 0 ? "#pragma unroll 1\n" : ""));
  }

  /// By loop.
  std::map<uint32_t, BarrierKernel::LoopForm> forms_;
};

}  // namespace

std::string cuda_program(const std::vector<BarrierKernel>& kernels) {
  std::string text = kCudaPrologue;
  std::string launches;
  for (const BarrierKernel& kernel : kernels) {
    text += CudaPrinter().print(kernel);
    launches += fmt::format("run(k{}, {}, {}, {});\n", kernel.seed, kernel.blocks, kernel.threads,
                            BarrierKernel::kN);
  }
  return text + "int main() {\n" + launches + "}\n";
}

}  // namespace warpsim::test
