#include "ip/line_traffic.h"

#include <cstring>
#include <map>
#include <utility>

#include "isa/floating_point_environment.h"

namespace warpsim {
namespace {

/// A line that is asked for so often past L1 may be waiting for the host.
constexpr uint32_t kPollsPerFetch = 256;

std::shared_ptr<LineLocks> locks_of_simulation() {
  static std::map<const sc_core::sc_simcontext*, std::weak_ptr<LineLocks>> by_simulation;
  std::weak_ptr<LineLocks>& known = by_simulation[sc_core::sc_get_curr_simcontext()];
  std::shared_ptr<LineLocks> locks = known.expired() ? std::make_shared<LineLocks>() : known.lock();
  known = locks;
  return locks;
}

bool is_system_update(const MemoryRequest& request) { return request.system && request.updates(); }

/// The words that an atomic changed. It must not write over a store that it may be waiting for.
ByteMask bytes_changed(const MemoryRequest& atomic, const LineData& before, const LineData& after) {
  const uint32_t word_bytes = atomic.atomic->word_bytes();
  ByteMask bytes;
  for (const uint32_t lane : Bits(atomic.mask)) {
    const uint32_t offset = atomic.atomic->offsets[lane];
    if (std::memcmp(&before.bytes[offset], &after.bytes[offset], word_bytes) != 0)
      bytes |= ByteMask(first_lanes(word_bytes)) << offset;
  }
  return bytes;
}

ByteMask bytes_written_by(const MemoryRequest& request) {
  ByteMask bytes;
  for (uint32_t sector = 0; sector < kSectorsPerLine; ++sector)
    bytes |= ByteMask(enabled_bytes(request, sector)) << size_t{sector} * kSectorBytes;
  return bytes;
}

}  // namespace

LineTraffic::LineTraffic(const GpuConfig& config, BusMaster& bus, Reach reach)
    : bus_(bus),
      reach_(std::move(reach)),
      has_l2_(config.l2.present()),
      most_write_backs_(size_t{config.dram.channels} * config.dram.queue_entries),
      system_locks_(locks_of_simulation()) {}

void LineTraffic::when_locked(LineLocks& locks, uint64_t line, bool alone, Done task) {
  locks.acquire(line, alone, [this, task = std::move(task)] { ready_.push_back(task); });
}

void LineTraffic::run_ready() {
  if (std::exchange(running_ready_, true)) return;
  for (; !ready_.empty(); ready_.pop_front()) ready_.front()();
  running_ready_ = false;
}

void LineTraffic::move(MemoryRequest& request, bool through_l2, Done done) {
  through_l2 = through_l2 && has_l2_;
  // In a kernel that talks to the system, any atomic may be what waits for it.
  const bool cached = through_l2 && !request.system && (!request.updates() || talking_kernels == 0);
  const auto access =
      std::make_shared<Access>(Access{&request, through_l2, cached, std::move(done)});
  // Reads that L2 may serve take turns too, so that one fetch serves them all.
  when_locked(locks_, request.line, request.updates() || cached, [this, access] { start(access); });
  run_ready();
}

void LineTraffic::start(const AccessPtr& access) {
  MemoryRequest& request = *access->request;
  if (access->cached && request.updates() && write_backs_on_bus_ >= most_write_backs_) {
    held_back_.push_back(access);
  } else if (is_system_update(request)) {
    // Two GPUs may see one memory at different addresses, but agree on the place within a page.
    system_locks_->acquire(request.line % kLeastPageBytes, true, [this, access] { serve(access); });
  } else {
    serve(access);
  }
}

void LineTraffic::serve(const AccessPtr& access) {
  const MemoryRequest& request = *access->request;
  if (request.is_write()) {
    store(access, *request.data, bytes_written_by(request));
  } else if (access->cached && held_.read(request.line, request.sectors, access->copy)) {
    if (request.kind == MemoryRequest::Kind::kCoherent &&
        held_.count_poll(request.line) == kPollsPerFetch)
      write_back(request.line, true);
    use_copy(access);
  } else {
    fetch(access);
  }
}

void LineTraffic::fetch(const AccessPtr& access) {
  const MemoryRequest& request = *access->request;
  bus_.read(request.address(), {&access->copy.bytes[request.offset()], request.length()},
            [this, access, &request, asked = held_.epoch()] {
              if (access->cached) {
                held_.fill(request.line, sectors_of(request.address(), request.length()),
                           access->copy, asked);
              } else if (access->through_l2) {
                held_.forget_copies();
              }
              held_.lay_over(request.line, access->copy);
              use_copy(access);
              run_ready();
            });
}

void LineTraffic::use_copy(const AccessPtr& access) {
  const MemoryRequest& request = *access->request;
  if (request.is_atomic()) {
    update(access);
    return;
  }
  copy_sectors(request.data->bytes.data(), access->copy.bytes.data(), request.sectors);
  finish(*access);
}

void LineTraffic::update(const AccessPtr& access) {
  MemoryRequest& request = *access->request;
  const DefaultFloatingPoint environment;
  // In memory itself it takes no time, and so is atomic against any initiator.
  const bool in_place = request.system && !bus_.halted() && !held_.is_dirty(request.line);
  if (uint8_t* memory = in_place ? reach_(request.address(), request.length()) : nullptr) {
    perform(request, memory - request.offset());
    finish(*access);
    return;
  }
  const LineData before = access->copy;
  perform(request, access->copy.bytes.data());
  if (const ByteMask changed = bytes_changed(request, before, access->copy); changed.any()) {
    store(access, access->copy, changed);
  } else {
    finish(*access);
  }
}

void LineTraffic::store(const AccessPtr& access, LineData& data, const ByteMask& bytes) {
  const uint64_t line = access->request->line;
  if (access->through_l2) held_.write(line, data, bytes, access->cached);
  if (access->cached) {
    finish(*access);
    return;
  }
  write_runs(line, data, bytes, [this, access] { finish(*access); });
}

void LineTraffic::finish(const Access& access) {
  const MemoryRequest& request = *access.request;
  if (is_system_update(request)) system_locks_->release(request.line % kLeastPageBytes);
  locks_.release(request.line);
  access.done();
}

void LineTraffic::evict(uint64_t line) {
  if (held_.is_dirty(line)) {
    write_back(line, true);
    run_ready();
  } else {
    held_.drop(line);
  }
}

void LineTraffic::write_back_all(Done done) {
  for (const uint64_t line : held_.dirty_lines()) write_back(line, false);
  if (write_backs_.empty()) {
    done();
    return;
  }
  flushes_.emplace_back(write_backs_asked_, std::move(done));
  run_ready();
}

void LineTraffic::write_back(uint64_t line, bool drop) {
  const uint64_t number = write_backs_asked_++;
  write_backs_.insert(number);
  when_locked(locks_, line, true, [this, line, drop, number] {
    const auto data = std::make_shared<LineData>();
    const ByteMask dirty = held_.clean(line, *data);
    if (drop) held_.drop(line);
    ++write_backs_on_bus_;
    write_runs(line, *data, dirty, [this, line, number, data] { end_write_back(line, number); });
  });
}

void LineTraffic::end_write_back(uint64_t line, uint64_t number) {
  locks_.release(line);
  write_backs_.erase(number);
  if (--write_backs_on_bus_ < most_write_backs_) {
    for (const AccessPtr& access : std::exchange(held_back_, {}))
      ready_.emplace_back([this, access] { start(access); });
  }
  const uint64_t oldest = write_backs_.empty() ? write_backs_asked_ : *write_backs_.begin();
  for (; !flushes_.empty() && flushes_.front().first <= oldest; flushes_.pop_front())
    ready_.push_back(std::move(flushes_.front().second));
}

/// A write for each run of bytes, since many targets refuse byte enables or ignore them.
void LineTraffic::write_runs(uint64_t line, LineData& data, const ByteMask& bytes,
                             const Done& done) {
  const auto under_way = std::make_shared<size_t>(0);
  for (size_t first = 0; first < kLineBytes; ++first) {
    if (!bytes[first]) continue;
    size_t end = first;
    while (end < kLineBytes && bytes[end]) ++end;
    ++*under_way;
    bus_.write(line + first, {&data.bytes[first], end - first}, [this, under_way, done] {
      if (--*under_way == 0) done();
      run_ready();
    });
    first = end;
  }
  if (*under_way == 0) done();
}

}  // namespace warpsim
