#include "host/pacemaker.h"

#include <algorithm>
#include <filesystem>
#include <tuple>
#include <utility>

#include "host/systemc_context.h"
#include "support/signals_blocked.h"
#include "system/interruption.h"

namespace warpsim {
namespace {

using namespace std::chrono_literals;

/// How long the device waits for a silent host, at first and at the least.
constexpr std::chrono::microseconds kFirstPatience = 100ms;
constexpr std::chrono::microseconds kLeastPatience = 2ms;
/// And so many times as long for one that makes other calls.
constexpr int kPatienceWithCalls = 8;
/// How long it waits for a host function, before it goes on beside that.
constexpr auto kCallbackPatience = 500ms;
/// How long the program's other threads have to end a kernel's wait.
constexpr auto kLivelockPatience = 30s;
/// About as many as silicon's queues hold.
constexpr size_t kMostPending = 1024;
constexpr Cycle kLeastQueryCycles = 1000;
/// Queries in a row take longer and longer, but overshoot by no more than this part of their time.
constexpr Cycle kQueryGrowth = 16;

thread_local bool runs_host_function = false;

size_t count_process_threads() {
  std::error_code ignored;
  return static_cast<size_t>(
      std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task", ignored)));
}

}  // namespace

Pacemaker::Pacemaker(Runner& runner, FairMutex& mutex, Guard guard)
    : runner_(runner),
      queue_(runner.device().queue()),
      mutex_(mutex),
      guard_(std::move(guard)),
      patience_(kFirstPatience) {
  queue_.host_is_stuck = [this](uint64_t mark) { return host_is_stuck(mark); };
  queue_.on_host_work = [this](const CommandPtr& command) {
    if (command->sequence < forsaken_) {
      queue_.finish_host_work(command);
      return;
    }
    if (!std::exchange(helpers_->calls_back, true)) start(&Pacemaker::call_back);
    if (helpers_->host_functions.empty()) helpers_->called = Timer::now();
    helpers_->host_functions.push_back(command);
    helpers_->news.notify_all();
  };
}

bool Pacemaker::in_host_function() { return runs_host_function; }

void Pacemaker::end_call() {
  ++calls_;
  if (std::exchange(submitted_, graph().added()) == graph().added()) return;
  ++prompts_;
  polled_cycles_ = 0;
  const std::thread::id self = std::this_thread::get_id();
  if (submitter_ != std::thread::id() && submitter_ != self) runner_.note_host_timing();
  submitter_ = self;
  if (graph().pending() == 0) return;
  // SystemC's present kernel is one for the whole process, so two cannot run at once.
  if (!SystemcContext::program_has_sc_main() && !std::exchange(helpers_->watches, true))
    start(&Pacemaker::watch);
  helpers_->news.notify_all();
  if (runner_.has_last_launch()) wait_for_all();
  if (graph().pending() <= kMostPending) return;
  // Work that may be waiting for the host must not hold the host up.
  const uint64_t prompts = prompts_;
  block_until([this, prompts] {
    return graph().pending() <= kMostPending / 2 ||
           (prompts_ != prompts && (queue_.polled() || !queue_.can_step()));
  });
  learn_of(queue_.now());
}

void Pacemaker::wait(const CommandPtr& command) {
  if (!command) return;
  block_until([&command] { return command->ended(); });
  queue_.note_host_wait(command.get());
  learn_of(command->end);
}

void Pacemaker::wait_for_all() {
  const uint64_t sequence = graph().added();
  if (sequence == inherited_) return;
  block_until([this, sequence] { return graph().all_ended_before(sequence); });
  queue_.note_host_wait(nullptr);
  learn_of(graph().latest_end());
}

void Pacemaker::wait_until_idle() {
  if (graph().added() == inherited_) return;
  block_until([this] { return graph().pending() == 0; });
  queue_.note_host_wait(nullptr);
  learn_of(graph().latest_end());
}

void Pacemaker::wait_at_exit() {
  forsaken_ = graph().added();
  if (forsaken_ != inherited_) block_until([this] { return !queue_.can_step(); });
}

void Pacemaker::learn_of(Cycle end) {
  known_cycle_ = std::max(known_cycle_, end);
  if (end > host_cycle_) host_cycle_ = end + runner_.device().config().host.wake_cycles;
}

bool Pacemaker::query(const CommandPtr& command) {
  if (!command || knows_of(command->end)) return true;
  const Cycle cycles =
      std::max<Cycle>(runner_.device().config().host.call_cycles, kLeastQueryCycles) +
      polled_cycles_ / kQueryGrowth;
  polled_cycles_ += cycles;
  const Cycle limit = spend(cycles);
  if (unprompted_cycle_ > limit) {
    runner_.note_host_timing();
    host_cycle_ = unprompted_cycle_;
  }
  const Interruption interruption;
  while (!command->ended() && queue_.now() < limit && step_or_hold(limit)) ++prompts_;
  if (command->end > std::max(host_cycle_, queue_.now())) return false;
  host_cycle_ = std::max(host_cycle_, command->end);
  learn_of(command->end);
  return true;
}

void Pacemaker::block_until(const Condition& done) {
  polled_cycles_ = 0;
  if (done()) return;
  const Interruption interruption;
  queue_.note_outside_event();
  const auto place = helpers_->waits.insert(helpers_->waits.end(), &done);
  for (; !done(); ++prompts_) {
    if (step_or_hold(kNever)) continue;
    helpers_->news.wait_for(mutex_, kFirstPatience);
    if (Interruption::caught() != 0) runner_.step();
    if (!helpers_->host_functions.empty() && Timer::now() > helpers_->called + kLivelockPatience)
      runner_.warn_once("host function",
                        "a host function has not returned for long, and the program waits for it");
  }
  helpers_->waits.erase(place);
}

/// False if only the host can make anything happen.
bool Pacemaker::step_or_hold(Cycle limit) {
  const Timer::time_point held_until = helpers_->called + kCallbackPatience;
  if (!helpers_->host_functions.empty() && Timer::now() < held_until) {
    helpers_->news.wait_until(mutex_, held_until);
    return true;
  }
  if (!queue_.can_step()) return false;
  if (!helpers_->host_functions.empty()) runner_.note_host_timing();
  runner_.step(limit);
  mutex_.unlock();
  mutex_.lock();
  return true;
}

void Pacemaker::start(void (Pacemaker::*work)()) {
  const SignalsBlocked blocked;
  std::thread([this, work] {
    mutex_.lock();
    guard_([this, work] { (this->*work)(); });
  }).detach();
}

void Pacemaker::watch() {
  while (true) {
    helpers_->news.wait(mutex_, [this] { return queue_.can_step(); });
    const uint64_t prompts = prompts_;
    for (int naps = 0; naps < kPatienceWithCalls && prompts == prompts_; ++naps) {
      const uint64_t calls = calls_;
      const std::chrono::microseconds nap = patience_;
      mutex_.unlock();
      std::this_thread::sleep_for(nap);
      mutex_.lock();
      if (calls == calls_) break;
    }
    if (prompts == prompts_ && helpers_->waits.empty() && queue_.can_step()) run_unprompted();
  }
}

void Pacemaker::run_unprompted() {
  const Interruption interruption;
  const bool shares_memory = runner_.device().memory().shares_with_host();
  // A host that can see the device work may well be waiting for it, again and again.
  if (shares_memory || helpers_->calls_back) patience_ = std::max(patience_ / 2, kLeastPatience);
  const uint64_t prompts = prompts_;
  while (prompts == prompts_ && helpers_->waits.empty()) {
    if (!step_or_hold(kNever)) break;
    unprompted_cycle_ = queue_.now();
    if (queue_.polled() && shares_memory) runner_.note_host_timing();
  }
}

void Pacemaker::call_back() {
  while (true) {
    std::deque<CommandPtr>& functions = helpers_->host_functions;
    helpers_->news.wait(mutex_, [&functions] { return !functions.empty(); });
    const CommandPtr command = functions.front();
    runner_.flush_printf();
    const bool wanted = command->sequence >= forsaken_;
    runs_host_function = true;
    mutex_.unlock();
    if (wanted) std::get<HostWork>(command->work).call();
    mutex_.lock();
    runs_host_function = false;
    functions.pop_front();
    helpers_->called = Timer::now();
    queue_.finish_host_work(command);
    helpers_->news.notify_all();
  }
}

/// It is, if every thread of the program is blocked here. Other threads are given some time.
bool Pacemaker::host_is_stuck(uint64_t mark) {
  const std::list<const Condition*>& waits = helpers_->waits;
  if (waits.empty() || std::ranges::any_of(waits, [](const Condition* done) { return (*done)(); }))
    return false;
  const size_t own = pool_threads() + (helpers_->watches ? 1 : 0) + (helpers_->calls_back ? 1 : 0);
  const std::pair state(mark, submitted_);
  // The last thread may have written just before it ended, so the kernels get one more look.
  if (count_process_threads() <= own + waits.size())
    return std::exchange(alone_in_, state) == state;
  runner_.note_host_timing();
  if (std::exchange(livelock_, state) != state) livelocked_since_ = Timer::now();
  return Timer::now() > livelocked_since_ + kLivelockPatience;
}

void Pacemaker::note_fork() {
  std::ignore = std::exchange(helpers_, std::make_unique<Helpers>()).release();
  inherited_ = forsaken_ = graph().added();
  submitter_ = {};
}

}  // namespace warpsim
