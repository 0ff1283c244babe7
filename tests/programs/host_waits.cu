// Ways in which a host and its device wait for each other, or do not. The argument names one.
#include <cuda_runtime.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <thread>

__global__ void await(const volatile int* flag) {
  while (*flag == 0) {
  }
}
__global__ void raise_flag(volatile int* flag) { *flag = 1; }
__global__ void say() { printf("the kernel ran\n"); }
__global__ void take_time(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void count(int* counter) {
  for (int i = 0; i < 100; ++i) atomicAdd_system(counter, 1);
}

__global__ void trade(int* words) {
  const int before = __ldcg(words + 64);
  atomicExch(words + 32, 7);
  while (atomicAdd(words, 0) == 0) {
  }
  __threadfence();
  words[96] = __ldcg(words + 64) - before;
}

int* new_flag() {
  int* flag = nullptr;
  cudaMallocHost(&flag, sizeof *flag);
  *flag = 0;
  return flag;
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  return stream;
}

void overlap() {
  take_time<<<1, 32>>>(100);
  for (int i = 0; i < 3; ++i) take_time<<<2, 32, 0, new_stream()>>>(90000 - 30000 * i);
}

void exit_without_waiting() {
  say<<<1, 1>>>();
  cudaLaunchHostFunc(
      nullptr, [](void* /*data*/) { puts("its data may be gone"); }, nullptr);
}

void wait_for_own_stream() {
  int* flag = new_flag();
  await<<<1, 1>>>(flag);
  raise_flag<<<1, 1>>>(flag);
  cudaDeviceSynchronize();
}

void wait_for_thread() {
  volatile int* flag = new_flag();
  await<<<1, 1>>>(flag);
  std::thread other([flag] {
    usleep(300000);
    *flag = 1;
  });
  printf("%d\n", cudaDeviceSynchronize());
  other.join();
}

void count_with_thread() {
  int* counter = new_flag();
  std::atomic<bool> done = false;
  int by_host = 0;
  std::thread other([&] {
    for (; !done; ++by_host) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
  });
  count<<<8, 256>>>(counter);
  cudaDeviceSynchronize();
  done = true;
  other.join();
  printf("%d\n", *counter - by_host);
}

void trade_by_copies() {
  int* words = nullptr;
  cudaMalloc(&words, 512);
  cudaMemset(words, 0, 512);
  trade<<<1, 1, 0, new_stream()>>>(words);
  cudaStream_t copies = new_stream();
  int* word = new_flag();
  const auto copy = [copies](int* to, const int* from) {
    cudaMemcpyAsync(to, from, sizeof *to, cudaMemcpyDefault, copies);
    cudaStreamSynchronize(copies);
  };
  for (int tries = 0; tries < 50 && *word == 0; ++tries) copy(word, words + 32);
  *word *= 6;
  copy(words + 64, word);
  copy(words, word);
  cudaMemcpy(word, words + 96, sizeof *word, cudaMemcpyDefault);
  printf("%d\n", *word);
}

void spin_without_calls() {
  volatile int* flag = new_flag();
  raise_flag<<<1, 1>>>(flag);
  while (*flag == 0) {
  }
  puts("seen");
}

void hold_callbacks_mutex() {
  static std::mutex mutex;
  mutex.lock();
  cudaLaunchHostFunc(
      new_stream(),
      [](void* /*data*/) {
        const std::scoped_lock lock(mutex);
        puts("called");
      },
      nullptr);
  cudaStream_t other = new_stream();
  take_time<<<1, 1, 0, other>>>(100000);
  printf("%d\n", cudaStreamSynchronize(other));
  mutex.unlock();
  cudaDeviceSynchronize();
}

void poll() {
  take_time<<<1, 1>>>(200000);
  int polls = 0;
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) ++polls;
  printf("%d\n", polls);
}

void queue_behind_the_host() {
  volatile int* flag = new_flag();
  await<<<1, 1>>>(flag);
  for (int i = 0; i < 1100; ++i) take_time<<<1, 1>>>(0);
  *flag = 1;
  printf("%d\n", cudaDeviceSynchronize());
}

/// It ends only if the default stream is the thread's own, since the other then waits for nothing.
void use_default_stream() {
  int* flag = nullptr;
  cudaMalloc(&flag, sizeof *flag);
  cudaMemset(flag, 0, sizeof *flag);
  await<<<1, 1, 0, new_stream()>>>(flag);
  int seen = 1;
  cudaMemcpy(&seen, flag, sizeof seen, cudaMemcpyDeviceToHost);
  raise_flag<<<1, 1>>>(flag);
  printf("%d %d\n", seen, cudaDeviceSynchronize());
}

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> cases{{"overlap", overlap},
                                                {"exit_without_waiting", exit_without_waiting},
                                                {"wait_for_own_stream", wait_for_own_stream},
                                                {"wait_for_thread", wait_for_thread},
                                                {"spin_without_calls", spin_without_calls},
                                                {"hold_callbacks_mutex", hold_callbacks_mutex},
                                                {"poll", poll},
                                                {"trade_by_copies", trade_by_copies},
                                                {"count_with_thread", count_with_thread},
                                                {"queue_behind_the_host", queue_behind_the_host},
                                                {"use_default_stream", use_default_stream}};
  cases.find(argv[1])->second();
}
