#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <set>

#include "config/gpu_config.h"
#include "ip/bus_master.h"
#include "ip/held_lines.h"
#include "ip/line_locks.h"

namespace warpsim {

/// Moves the data of requests, from what L2 holds where it can and over the bus where it must.
///
/// L2 writes back, unless a kernel talks to the system. An access of the system's always goes to
/// memory, and L2 then forgets its copies, since that access may have seen a flag which guards
/// them.
class LineTraffic {
 public:
  using Done = std::function<void()>;
  /// Gives the bytes themselves of some memory, or null.
  using Reach = std::function<uint8_t*(uint64_t address, uint32_t bytes)>;

  LineTraffic(const GpuConfig& config, BusMaster& bus, Reach reach);

  /// The request must live until `done` is called, which may be at once.
  void move(MemoryRequest& request, bool through_l2, Done done);
  /// Writes the line back if it is dirty, and forgets it.
  void evict(uint64_t line);
  /// `done` is called when all that has been written so far is in memory, which may be at once.
  void write_back_all(Done done);
  [[nodiscard]] bool writes_back() const { return !write_backs_.empty(); }
  void forget_copies() { held_.forget_copies(); }

  /// While there are any, L2 writes through.
  uint32_t talking_kernels = 0;

 private:
  struct Access {
    MemoryRequest* request = nullptr;
    bool through_l2 = false;
    /// L2 may serve it.
    bool cached = false;
    Done done;
    LineData copy{};
  };
  using AccessPtr = std::shared_ptr<Access>;

  void when_locked(LineLocks& locks, uint64_t line, bool alone, Done task);
  void run_ready();
  void start(const AccessPtr& access);
  void serve(const AccessPtr& access);
  void fetch(const AccessPtr& access);
  void use_copy(const AccessPtr& access);
  void update(const AccessPtr& access);
  void store(const AccessPtr& access, LineData& data, const ByteMask& bytes);
  void finish(const Access& access);
  void write_back(uint64_t line, bool drop);
  void end_write_back(uint64_t line, uint64_t number);
  void write_runs(uint64_t line, LineData& data, const ByteMask& bytes, const Done& done);

  BusMaster& bus_;
  Reach reach_;
  bool has_l2_;
  size_t most_write_backs_;
  HeldLines held_;
  LineLocks locks_;
  /// The same for every GPU of the simulation.
  std::shared_ptr<LineLocks> system_locks_;
  /// Tasks that have got their lock. Locks cannot be released from within their own calls.
  std::deque<Done> ready_;
  bool running_ready_ = false;

  uint64_t write_backs_asked_ = 0;
  /// By number. Some wait for their lines, and the rest are on the bus.
  std::set<uint64_t> write_backs_;
  size_t write_backs_on_bus_ = 0;
  /// Each waits for the write-backs below its number.
  std::deque<std::pair<uint64_t, Done>> flushes_;
  /// Updates that wait until the bus has taken some write-backs.
  std::deque<AccessPtr> held_back_;
};

}  // namespace warpsim
