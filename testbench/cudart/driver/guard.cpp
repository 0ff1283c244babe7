// Stands in for libcuda.so.1. NVIDIA's own runtime and libraries load that on their first call, so
// a part of the program that warpsim has not taken over cannot go unnoticed, or reach a real GPU.

extern "C" int cudaWarpsimRefuseDriver();

namespace {

[[gnu::constructor]] void refuse_driver() { cudaWarpsimRefuseDriver(); }

}  // namespace
