#pragma once

#include "probe/events.h"
#include "trace/context.h"
#include "trace/wave/signal_book.h"

namespace warpsim {

// The signals of the modules that show one access at a time. Each lies in the scope that it is
// given.

class BlockSignals {
 public:
  BlockSignals(SignalBook& book, const std::string& scope, uint32_t sm, bool in_detail);
  void on(const event::LaunchStarted& start);
  void on(const event::BlockChanged& change);
  void on(const event::WarpChanged& change);
  void on(const event::Issued& issue);
  void on(const event::Settled& settled);

 private:
  static constexpr Cycle kWindowCycles = 100;

  Wave& wave_;
  SignalId blocks_, warps_, at_barrier_, started_, ended_, issued_;
  /// The window in which instructions are being counted, and their number.
  Cycle window_end_ = 0;
  uint32_t count_ = 0;
};

class RegisterSignals {
 public:
  RegisterSignals(SignalBook& book, const std::string& scope, const GpuConfig& config);
  void on(const event::RegistersRead& read);

 private:
  Wave& wave_;
  SignalId id_, banks_, conflict_cycles_;
  /// What the schedulers have read so far in the cycle of the last read.
  Cycle cycle_ = 0;
  uint64_t banks_read_ = 0;
};

class SharedSignals {
 public:
  SharedSignals(SignalBook& book, const std::string& scope, const GpuConfig& config);
  void on(const event::SharedAccessed& access);

 private:
  Wave& wave_;
  SignalId access_, id_, banks_, conflict_passes_;
};

class TransactionSignals {
 public:
  TransactionSignals(SignalBook& book, const std::string& scope);
  void on(const event::Transaction& transaction);

 private:
  Wave& wave_;
  SignalId request_, id_, address_, bytes_, response_id_, outstanding_;
};

class TmaSignals {
 public:
  TmaSignals(SignalBook& book, const std::string& scope);
  void on(const event::PieceCopied& piece);

 private:
  Wave& wave_;
  SignalId copy_, id_, offset_, bytes_;
};

class CacheSignals {
 public:
  CacheSignals(SignalBook& book, const std::string& scope);
  void on(const event::CacheLookedUp& lookup);

 private:
  Wave& wave_;
  SignalId access_, id_, address_;
};

class DramSignals {
 public:
  DramSignals(SignalBook& book, const std::string& scope);
  void on(const event::DramBurst& burst);

 private:
  Wave& wave_;
  SignalId state_, row_, bank_, id_;
};

}  // namespace warpsim
