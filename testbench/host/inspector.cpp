#include "host/inspector.h"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "check/kernel/kernel_check.h"
#include "host/explanations.h"
#include "host/host_crashes.h"
#include "output/inspection/early_returns.h"
#include "output/inspection/finding_record.h"
#include "output/inspection/follower.h"
#include "output/inspection/history.h"

namespace warpsim {
namespace {

class AllWatchers final : public Watcher {
 public:
  explicit AllWatchers(std::vector<std::unique_ptr<Watcher>> all) : all_(std::move(all)) {}

  void start_block(size_t place, std::span<const Warp> warps,
                   std::span<const uint8_t> shared) override {
    for (const auto& watcher : all_) watcher->start_block(place, warps, shared);
  }
  bool before(const WarpStep& step) override {
    bool served = false;
    for (const auto& watcher : all_) served = watcher->before(step) || served;
    return served;
  }
  void after(const WarpStep& step) override {
    for (const auto& watcher : all_) watcher->after(step);
  }
  void stop(size_t place, const Warp& warp, Warp::Status status) override {
    for (const auto& watcher : all_) watcher->stop(place, warp, status);
  }
  void resume(size_t place, const Warp& warp) override {
    for (const auto& watcher : all_) watcher->resume(place, warp);
  }
  void end_grid(Outcome& outcome) override {
    for (const auto& watcher : all_) watcher->end_grid(outcome);
  }

 private:
  std::vector<std::unique_ptr<Watcher>> all_;
};

bool lies_inside(const Dim3& point, const Dim3& extent) {
  return point.x < extent.x && point.y < extent.y && point.z < extent.z;
}

}  // namespace

Inspector::Inspector(const RunSettings& settings, const RunFolder* folder, Device& device)
    : settings_(settings), folder_(folder), device_(device) {
  device.run_as_written();
  if (!settings.check) return;
  checker_ = std::make_unique<CheckedDevice>();
  checker_->describe_wild = [&device](uint64_t address) {
    return describe_pointer(address, device.memory());
  };
  checker_->may_return_early = [this](const Program& program) {
    return may_store_and_return(program, sources_);
  };
  device.memory().tracker = &checker_->memory;
  device.queue().checker = checker_.get();
  if (settings.root.pid != 0)
    explain_host_crashes([this](uint64_t address) { log_host_misuse(nullptr, address, 1); });
}

Inspector::~Inspector() {
  device_.memory().tracker = nullptr;
  device_.queue().checker = nullptr;
}

std::unique_ptr<Watcher> Inspector::watch(const Launch& launch, uint64_t number, uint64_t stream,
                                          Knowledge& order, RecordSink* traces) {
  std::vector<std::unique_ptr<Watcher>> all;
  const TraceSettings& trace = settings_.trace;
  if (traces != nullptr && !trace.followed.empty() &&
      (!trace.launches.given() || trace.launches.holds(number))) {
    const Dim3 block{trace.followed[0], trace.followed[1], trace.followed[2]};
    const Dim3 thread{trace.followed[3], trace.followed[4], trace.followed[5]};
    if (lies_inside(block, launch.grid) && lies_inside(thread, launch.block))
      all.push_back(std::make_unique<Follower>(launch, number, block, thread, sources_, *traces));
  }
  if (checker_) all.push_back(std::make_unique<KernelCheck>(*checker_, launch, stream, order));
  if (settings_.history != 0)
    all.push_back(std::make_unique<History>(launch, settings_.history,
                                            checker_ ? &checker_->findings : nullptr, sources_));
  return all.size() == 1 ? std::move(all[0]) : std::make_unique<AllWatchers>(std::move(all));
}

void Inspector::log_findings() {
  if (!checker_ || folder_ == nullptr) return;
  nlohmann::ordered_json records;
  for (const CheckFinding& finding : checker_->findings.take())
    records.push_back(record_of(finding));
  if (!records.empty()) folder_->log_findings(records);
}

void Inspector::log_host_misuse(const char* call, uint64_t address, uint64_t bytes) {
  const TrackedObject* object =
      checker_ && folder_ != nullptr ? checker_->memory.nearest(address) : nullptr;
  if (object == nullptr || !object->holds(address, 0)) return;
  const bool overruns = !object->holds(address, bytes);
  if (call != nullptr && !overruns && !object->freed) return;
  const char* remark = object->freed     ? ", after it was freed"
                       : call == nullptr ? ", which is the device's memory, and takes a cudaMemcpy"
                                         : "";
  const CheckFinding finding{
      object->freed ? CheckFinding::Kind::kUseAfterFree : CheckFinding::Kind::kOutOfBounds,
      fmt::format(
          "{}{} {}{}", overruns ? fmt::format("{} bytes from ", bytes) : "",
          place_in_object(static_cast<int64_t>(address - object->is.address), object->is.bytes),
          object->text(), remark),
      object->is.name,
      {{call != nullptr ? call : "access by the host"}},
      1};
  nlohmann::ordered_json record = record_of(finding);
  const std::string line =
      find_host_line(folder_->path() / fmt::format("lines{}", getpid()), call == nullptr);
  if (!line.empty()) record["sides"][0]["source"] = line;
  log_findings();
  folder_->log_findings(nlohmann::ordered_json::array({record}));
}

void Inspector::log_leaks() {
  constexpr size_t kMostNamed = 3;
  if (!checker_) return;
  const std::vector<const TrackedObject*> leaks = checker_->memory.leaks();
  if (leaks.empty()) return;
  checker_->findings.add(CheckFinding::Kind::kLeak, nullptr, nullptr, [&](CheckFinding& finding) {
    uint64_t bytes = 0;
    for (const TrackedObject* leak : leaks) bytes += leak->is.bytes;
    finding.message = fmt::format("{} bytes were never freed:", bytes);
    for (size_t i = 0; i < std::min(leaks.size(), kMostNamed); ++i)
      finding.message += fmt::format("{} {}", i != 0 ? "," : "", leaks[i]->text());
    if (leaks.size() > kMostNamed)
      finding.message += fmt::format(" and {} more", leaks.size() - kMostNamed);
  });
  log_findings();
}

}  // namespace warpsim
