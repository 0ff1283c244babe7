#pragma once

#include <verilated.h>

#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include "rtl/cosim/verilated/transcript.h"

namespace warpsim::rtl {

/// A verilated model with a time of its own, since SMs run ahead of each other. What it prints
/// goes to standard error, unless it has no name.
template <class Model>
class Instance {
 public:
  explicit Instance(const std::string& name) : prints_(!name.empty()) {
    // Each context would otherwise start a thread for every core of the host.
    context.threads(1);
    Verilated::threadContextp(&context);
    model_ = std::make_unique<Model>(&context, name.c_str());
    for (int power = context.timeprecision(); power < kPicoseconds; ++power) ticks_ *= 10;
    for (int power = context.timeprecision(); power > kPicoseconds; --power) picoseconds_ *= 10;
  }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  // A model's scopes take themselves out of whichever context is the thread's.
  ~Instance() { Verilated::threadContextp(&context); }

  Model& pins() { return *model_; }

  void evaluate(uint64_t picoseconds) {
    Verilated::threadContextp(&context);
    context.time(picoseconds_ == 1 ? picoseconds * ticks_ : picoseconds / picoseconds_);
    Transcript::current = &transcript_;
    try {
      model_->eval();
    } catch (
        const EvaluationAbandoned&) {  // NOLINT(bugprone-empty-catch): the transcript says why.
    }
    Transcript::current = nullptr;
    for (const std::string& text : transcript_.printed) {
      if (prints_) std::fputs(text.c_str(), stderr);
    }
    transcript_.printed.clear();
  }

  [[nodiscard]] bool failed() const { return !transcript_.failure.empty(); }
  std::string take_failure() { return std::exchange(transcript_.failure, {}); }

  VerilatedContext context;

 private:
  static constexpr int kPicoseconds = -12;

  std::unique_ptr<Model> model_;
  Transcript transcript_;
  bool prints_;
  /// So many ticks of the design's precision last so many picoseconds. One of the two is 1.
  uint64_t ticks_ = 1;
  uint64_t picoseconds_ = 1;
};

}  // namespace warpsim::rtl
