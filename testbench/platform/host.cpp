#include "host.h"

#include <bit>
#include <random>

#include "kernels.h"

namespace example {
namespace {

constexpr uint32_t kElements = 10'000;
constexpr uint32_t kBlockThreads = 128;

}  // namespace

Host::Host(const sc_core::sc_module_name& name) : sc_module(name) { SC_THREAD(run); }

void Host::run() {
  gpu_reset.write(true);
  wait(100, sc_core::SC_NS);
  gpu_reset.write(false);

  Driver first(bus_, kGpuBases[0], *interrupts[0][0]);
  Driver second(bus_, kGpuBases[1], *interrupts[1][0]);
  const Job saxpy = prepare_saxpy();
  const Job histogram = prepare_histogram();
  first.start(saxpy.descriptor);
  second.start(histogram.descriptor);
  check(saxpy, first);
  check(histogram, second);
  // A module with a clock would keep the simulation going.
  sc_core::sc_pause();
}

Host::Job Host::prepare_saxpy() {
  constexpr float kA = 3;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<uint32_t> expected;
  for (uint32_t i = 0; i < kElements; ++i) {
    x.push_back(static_cast<float>(i));
    y.push_back(static_cast<float>(i % 7));
    expected.push_back(std::bit_cast<uint32_t>(kA * x[i] + y[i]));
  }
  const struct {
    float a;
    uint32_t n;
    uint64_t x;
    uint64_t y;
  } parameters{kA, kElements, bus_.upload(x.data(), kElements * sizeof(float)).address,
               bus_.upload(y.data(), kElements * sizeof(float)).address};
  Job job = prepare("saxpy", &parameters, sizeof parameters);
  job.output = parameters.y;
  job.expected = expected;
  return job;
}

Host::Job Host::prepare_histogram() {
  std::minstd_rand random;
  std::vector<uint8_t> data(kElements);
  std::vector<uint32_t> bins(256);
  const uint64_t zeroed_bins = bus_.upload(bins.data(), bins.size() * sizeof(uint32_t)).address;
  for (uint8_t& value : data) ++bins[value = static_cast<uint8_t>(random())];
  const struct {
    uint64_t data;
    uint32_t n;
    uint64_t bins;
  } parameters{bus_.upload(data.data(), data.size()).address, kElements, zeroed_bins};
  Job job = prepare("histogram", &parameters, sizeof parameters);
  job.output = parameters.bins;
  job.expected = bins;
  return job;
}

Host::Job Host::prepare(const std::string& kernel, const void* parameters, size_t parameter_bytes) {
  Job job;
  job.kernel = kernel;
  job.descriptor.ptx = bus_.upload(kKernels);
  job.descriptor.name = bus_.upload(kernel);
  job.descriptor.parameters = bus_.upload(parameters, parameter_bytes);
  job.descriptor.grid[0] = (kElements + kBlockThreads - 1) / kBlockThreads;
  job.descriptor.block[0] = kBlockThreads;
  return job;
}

void Host::check(const Job& job, Driver& driver) {
  Report report{job.kernel, driver.finish(), driver.counters()};
  std::vector<uint32_t> words(job.expected.size());
  bus_.read(job.output, words.data(), words.size() * sizeof(uint32_t));
  report.correct = report.result.fault == warpsim::registers::kNoFault && words == job.expected;
  reports.push_back(report);
}

}  // namespace example
