#include <warpsim/parts.h>

#include <bit>
#include <map>
#include <random>
#include <stdexcept>
#include <vector>

#include "module_script.h"

namespace warpsim::test {
namespace {

/// Answers as its parameters say: at once or late, from its ticks or a process, rightly or not.
template <class Kind>
class ScriptedModule : public Kind {
 public:
  // NOLINTBEGIN(readability-redundant-typename): clang 14 needs it.
  using Request = typename Kind::Request;
  using Setup = typename Kind::Setup;
  // NOLINTEND(readability-redundant-typename)

  static constexpr auto kParameters = std::to_array<PartParameter>({
      {"pace", ModuleScript::kByTicks, 0, ModuleScript::kByThread, "What makes its late answers"},
      {"misdeed", ModuleScript::kNone, 0, ModuleScript::kStopsInProcess, "In its fifth answer"},
      {"seed", 1, 0, 1000000, "Of its delays"},
  });
  static constexpr auto kCounters =
      std::to_array<PartCounter>({{"late", "answers", "Called back"}});

  SC_HAS_PROCESS(ScriptedModule);
  explicit ScriptedModule(const Setup& setup)
      : Kind(setup),
        clock_(setup.clock),
        pace_(setup.part.parameter("pace")),
        misdeed_(setup.part.parameter("misdeed")),
        random_(setup.part.parameter("seed") + setup.sm),
        late_(setup.part.counter("late")) {
    if (pace_ == ModuleScript::kByClock) {
      edges_ = std::make_unique<sc_core::sc_clock>("clock", clock_.period());
      SC_METHOD(give_due_answers);
      this->sensitive << edges_->posedge_event();
    } else if (pace_ == ModuleScript::kByThread) {
      SC_THREAD(answer_for_ever);
    }
  }

 protected:
  uint64_t below(uint64_t limit) { return random_() % limit; }

  /// For a request whose values are set. `late_result` is false if only END_REQ may be late.
  tlm::tlm_sync_enum answer(Request& request, bool late_result) {
    const uint64_t free = request.cycle + 1 + below(5);
    const uint64_t result = free + below(9);
    request.free_cycle = free;
    request.result_cycle = result;
    if (++answers_ == 5 && misdeed_ != ModuleScript::kNone) return misbehave(request);
    const uint64_t way = below(3);
    if (way == 0 || (way == 1 && !late_result)) return tlm::TLM_COMPLETED;
    if (way == 2) plan({&request, tlm::END_REQ}, free);
    if (late_result) plan({&request, tlm::BEGIN_RESP}, result);
    return way == 2 ? tlm::TLM_ACCEPTED : tlm::TLM_UPDATED;
  }

  [[nodiscard]] bool spoils_values() const {
    return misdeed_ == ModuleScript::kWrongValue && answers_ >= 4;
  }

 private:
  struct Answer {
    Request* request;
    tlm::tlm_phase phase;
  };

  tlm::tlm_sync_enum misbehave(Request& request) {
    if (misdeed_ == ModuleScript::kThrows) throw std::runtime_error("out of ideas");
    if (misdeed_ == ModuleScript::kNeverAnswers) return tlm::TLM_ACCEPTED;
    if (misdeed_ == ModuleScript::kAnswersInThePast) request.free_cycle = request.cycle - 1;
    if (misdeed_ == ModuleScript::kAnswersTwice) plan({&request, tlm::END_REQ}, request.free_cycle);
    if (misdeed_ != ModuleScript::kSkipsEndReq && misdeed_ < ModuleScript::kThrowsInProcess)
      return tlm::TLM_COMPLETED;
    plan({&request, tlm::BEGIN_RESP}, request.result_cycle);
    return tlm::TLM_ACCEPTED;
  }

  void plan(const Answer& answer, uint64_t cycle) {
    due_.emplace(cycle, answer);
    if (pace_ == ModuleScript::kByTicks) clock_.wake_at(cycle);
    planned_.notify(sc_core::SC_ZERO_TIME);
  }

  void tick(uint64_t /*cycle*/) override { give_due_answers(); }

  void give_due_answers() {
    const uint64_t now = clock_.now();
    for (; !due_.empty() && due_.begin()->first <= now; due_.erase(due_.begin())) {
      if (misdeed_ == ModuleScript::kThrowsInProcess) throw std::runtime_error("out of edges");
      if (misdeed_ == ModuleScript::kAssertsInProcess) SC_REPORT_FATAL("assertion failed", "late");
      if (misdeed_ == ModuleScript::kStopsInProcess) sc_core::sc_stop();
      const auto [request, phase] = due_.begin()->second;
      (phase == tlm::END_REQ ? request->free_cycle : request->result_cycle) = now + 1;
      late_.add();
      this->call_back(*request, phase);
    }
  }

  void answer_for_ever() {
    while (true) {
      if (due_.empty()) this->wait(planned_);
      this->wait(clock_.period());
      give_due_answers();
    }
  }

  PartClock& clock_;
  uint32_t pace_;
  uint32_t misdeed_;
  std::mt19937 random_;
  Part::Counter late_;
  uint64_t answers_ = 0;
  std::multimap<uint64_t, Answer> due_;
  std::unique_ptr<sc_core::sc_clock> edges_;
  sc_core::sc_event planned_;
};

class ScriptedUnit final : public ScriptedModule<UnitPart> {
 public:
  using ScriptedModule::ScriptedModule;

 private:
  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    request.compute();
    if (spoils_values() && request.name() == "xor.u32") request.results[0][3] ^= 1;
    return answer(request, true);
  }
};

class ScriptedScheduler final : public ScriptedModule<SchedulerPart> {
 public:
  using ScriptedModule::ScriptedModule;

 private:
  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    if (request.kind != Request::Kind::kSlot) return tlm::TLM_COMPLETED;
    const auto turn = static_cast<int>(below(64));
    const auto any_ready =
        static_cast<uint32_t>(std::countr_zero(std::rotr(request.ready, turn)) + turn) % 64;
    if (below(8) != 0) request.warp = any_ready;
    if (spoils_values()) request.warp = 63;
    return answer(request, true);
  }
};

class ScriptedRegisterFile final : public ScriptedModule<RegisterFilePart> {
 public:
  using ScriptedModule::ScriptedModule;

 private:
  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    std::vector<LaneValues>& kept = warps_[request.warp_slot];
    if (request.kind == Request::Kind::kClear) kept.assign(request.count, {});
    for (size_t i = 0; i < request.registers.size(); ++i) {
      LaneValues& row = kept.at(request.registers[i]);
      for (uint32_t lane = 0; lane < row.size(); ++lane) {
        if ((request.lanes >> lane & 1) != 0) row[lane] = request.values[i][lane];
      }
      request.values[i] = row;
      if (spoils_values()) request.values[i][3] ^= 1;
    }
    return request.kind == Request::Kind::kRead ? answer(request, false) : tlm::TLM_COMPLETED;
  }

  std::map<uint32_t, std::vector<LaneValues>> warps_;
};

uint64_t mix_bits(std::span<const uint64_t> sources) noexcept { return ModuleScript::mix(sources); }

class ScriptedInstructions final : public NewInstructions {
 public:
  static constexpr auto kParameters = std::to_array<PartParameter>({
      {"unit", 3, 0, 4, "As NewInstruction::Unit"},
      {"passes", 1, 0, 1000, "Of each"},
      {"latency", 40, 0, 100000, "Of each"},
      {"flaw", 0, 0, 5, "Of one more definition"},
  });

  explicit ScriptedInstructions(const Setup& setup) : part_(setup.part) {}

  [[nodiscard]] std::vector<NewInstruction> definitions() const override {
    using enum NewInstruction::Type;
    const auto define = [this](const char* spelling, NewInstruction::Type result,
                               std::vector<NewInstruction::Type> sources) {
      return NewInstruction{spelling,
                            result,
                            std::move(sources),
                            mix_bits,
                            static_cast<NewInstruction::Unit>(part_.parameter("unit")),
                            part_.parameter("passes"),
                            part_.parameter("latency")};
    };
    std::vector all{define("mix.u32", kU32, {kU32, kU32}),
                    define("mix.wide", kU64, {kU32, kU64, kF32, kF64}), define("mix", kU32, {})};
    const std::array flawed{define("mix", kU32, {}), define("add.mix", kU32, {}),
                            define("Mix f32", kU32, {}),
                            define("mix.all", kU32, {kU64, kU64, kU64, kU32}),
                            NewInstruction{.spelling = "idle", .sources = {}}};
    if (const uint32_t flaw = part_.parameter("flaw")) all.push_back(flawed.at(flaw - 1));
    return all;
  }

 private:
  Part& part_;
};

}  // namespace
}  // namespace warpsim::test

WARPSIM_EXPORT_PART(UnitPart, warpsim::test::ScriptedUnit)
WARPSIM_EXPORT_PART(SchedulerPart, warpsim::test::ScriptedScheduler)
WARPSIM_EXPORT_PART(RegisterFilePart, warpsim::test::ScriptedRegisterFile)
WARPSIM_EXPORT_PART(NewInstructions, warpsim::test::ScriptedInstructions)
