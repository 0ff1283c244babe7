// What each kind of command costs. A name with "queued" had the host ahead, and so is the device's
// time; the others count the host's calls too. The [host] table of the preset comes from these.
#include "timing.h"

__global__ void nothing() {}

const int N = 32;
const unsigned HELD_NS = 600000;

void report_both(const char* name, cudaStream_t stream, const std::function<void()>& step) {
  const auto steps = [&] {
    for (int i = 0; i < N; i++) step();
  };
  report(elapsed(steps, stream, HELD_NS) / N, "%s_queued", name);
  report(elapsed(steps, stream) / N, "%s_in_a_row", name);
}

int main() {
  cudaStream_t s = new_stream();
  cudaStream_t other = new_stream();
  cudaEvent_t plain = new_event();
  cudaEvent_t back = new_event();
  cudaEvent_t timed = new_event(0);
  const size_t large = 16 << 20;
  char* host = pinned_ones<char>(2 * large);
  char* device = device_zeros<char>(2 * large);
  std::vector<char> pageable(large, 1);
  const auto launch = [&] { nothing<<<1, 32, 0, s>>>(); };
  const auto copy = [&](void* to, const void* from, size_t bytes, cudaStream_t stream) {
    CK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  };

  report(elapsed([] {}, s), "two_events");
  report(elapsed(launch, s), "one_launch");
  report(elapsed(launch, s, HELD_NS), "one_launch_queued");
  report_both("launch", s, launch);
  report_both("timed_event", s, [&] { cudaEventRecord(timed, s); });
  report_both("launch_and_event", s, [&] { launch(), cudaEventRecord(plain, s); });
  report_both("two_launches_across_streams", s, [&] {
    launch(), cudaEventRecord(plain, s), cudaStreamWaitEvent(other, plain);
    nothing<<<1, 32, 0, other>>>();
    cudaEventRecord(back, other), cudaStreamWaitEvent(s, back);
  });
  report_both("small_copy_in", s, [&] { copy(device, host, 256, s); });
  report_both("small_copy_out", s, [&] { copy(host, device, 256, s); });
  report_both("small_copy_within", s, [&] { copy(device, device + 256, 256, s); });
  report_both("small_fill", s, [&] { cudaMemsetAsync(device, 0, 256, s); });
  report_both("copy_out_and_launch", s, [&] { copy(host, device, 256, s), launch(); });
  report_both("copy_in_and_launch", s, [&] { copy(device, host, 1 << 17, s), launch(); });
  report_both("callback_and_launch", s, [&] {
    cudaLaunchHostFunc(
        s, [](void*) {}, nullptr);
    launch();
  });
  const auto each_waited_for = [&](const std::function<void()>& step) {
    const auto steps = [&] {
      for (int i = 0; i < N; i++) step(), cudaStreamSynchronize(s);
    };
    return elapsed(steps, s) / N;
  };
  report(each_waited_for(launch), "launch_and_wait");
  report(each_waited_for([&] { copy(host, device, 256, s); }), "small_copy_and_wait");

  for (const size_t bytes : {size_t{1} << 20, large}) {
    const size_t mib = bytes >> 20;
    report(elapsed([&] { copy(device, host, bytes, s); }, s), "copy_in_%zu_mib", mib);
    report(elapsed([&] { copy(host, device, bytes, s); }, s), "copy_out_%zu_mib", mib);
    report(elapsed([&] {
             copy(device, host, bytes, s), copy(host + large, device + large, bytes, other);
           }),
           "copy_both_ways_%zu_mib", mib);
    report(elapsed([&] {
             copy(device, host, bytes, s), copy(device + large, host + large, bytes, other);
           }),
           "two_copies_in_%zu_mib", mib);
    report(elapsed([&] { copy(device, pageable.data(), bytes, s); }, s), "pageable_in_%zu_mib",
           mib);
    report(elapsed([&] { copy(pageable.data(), device, bytes, s); }, s), "pageable_out_%zu_mib",
           mib);
    report(elapsed([&] { copy(device + large, device, bytes, s); }, s), "copy_within_%zu_mib", mib);
    report(elapsed([&] { cudaMemsetAsync(device, 0, bytes, s); }, s), "fill_%zu_mib", mib);
  }

  cudaGraphExec_t one = graph_of(s, launch);
  cudaGraphExec_t chain = graph_of(s, [&] {
    for (int i = 0; i < N; i++) launch();
  });
  cudaGraphExec_t diamonds = graph_of(s, [&] {
    for (int i = 0; i < N; i++) {
      launch(), cudaEventRecord(plain, s), cudaStreamWaitEvent(other, plain), launch();
      nothing<<<1, 32, 0, other>>>();
      cudaEventRecord(back, other), cudaStreamWaitEvent(s, back);
    }
  });
  report_both("graph_of_one", s, [&] { cudaGraphLaunch(one, s); });
  report(elapsed([&] { cudaGraphLaunch(chain, s); }, s), "graph_chain");
  report(elapsed([&] { cudaGraphLaunch(chain, s); }, s, HELD_NS), "graph_chain_queued");
  report(elapsed([&] { cudaGraphLaunch(diamonds, s); }, s, HELD_NS), "graph_diamonds_queued");
}
