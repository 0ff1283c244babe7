#include "host/processes/turn.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "host/processes/run_socket.h"
#include "isa/disassembly.h"
#include "support/error.h"
#include "support/messages.h"
#include "system/digest.h"

namespace warpsim {
namespace {

std::string cannot_write(const std::filesystem::path& path) {
  return fmt::format("cannot write {}: {}", path.string(), std::strerror(errno));
}

std::string code_digest(const Program& program) {
  std::string listing;
  for (uint32_t pc = 0; pc < program.length; ++pc) {
    const std::string& origin = program.origins[program.code[pc].origin];
    listing.append(disassemble(program, pc)).append(origin, origin.rfind('/') + 1) += '\n';
  }
  return digest_of({listing, std::to_string(program.static_shared_bytes)});
}

}  // namespace

Turn::Turn(RunFolder run, const RunSettings& settings, Cycle now)
    : run_(std::move(run)), folder_(run_, own_lineage(settings.root)) {
  map_state({.before = {}, .own = {}, .first_cycle = now});
  folder_.announce();
  // In this order, warpsim either sees the folder or is seen to have ended.
  run_.require_running();
  look_at_others(settings);
  if (settings.trace.any()) open_records();
}

Turn::~Turn() {
  if (records_ >= 0) close(records_);
  if (state_ != nullptr) munmap(state_, sizeof *state_);
}

/// The lock lasts as long as the mapping, which no child gets and no program closes by mistake.
void Turn::map_state(const ProcessState& state) {
  const std::filesystem::path path = folder_.path() / ProcessFolder::kState;
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (file < 0) throw InputError(cannot_write(path));
  flock(file, LOCK_EX);
  void* mapping = write(file, &state, sizeof state) == ssize_t{sizeof state}
                      ? mmap(nullptr, sizeof state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
  const std::string failure = mapping == MAP_FAILED ? cannot_write(path) : "";
  close(file);
  if (mapping == MAP_FAILED) throw InputError(failure);
  madvise(mapping, sizeof state, MADV_DONTFORK);
  state_ = static_cast<ProcessState*>(mapping);
}

void Turn::look_at_others(const RunSettings& settings) {
  const bool records = settings.trace.any() || !settings.rtl.vectors.empty();
  const bool counts = settings.max_cycles != kNever || settings.max_launches != kNever ||
                      settings.fast_forward != 0;
  if (!records && !counts) return;
  // Before the listing, so that an elder that has ended by then is in it.
  is_next_ = records && !has_living_elder(folder_.lineage(), settings.root);
  bool any_before = false;
  for (const ProcessFolder& other : ProcessFolder::list(run_)) {
    const bool in_use = other.in_use();
    const ProcessState state = other.state();
    const bool is_before = other.lineage() < folder_.lineage();
    if (is_before) state_->before += state.own;
    any_before = any_before || is_before;
    if (in_use && (is_before || state.streams)) is_next_ = false;
  }
  is_first_ = is_next_ && !any_before;
}

void Turn::open_records() {
  if (is_next_) records_ = connect_to_run(run_.path(), folder_.path().filename());
  state_->streams = records_ >= 0;
  if (records_ >= 0) return;
  const std::filesystem::path path = folder_.path() / ProcessFolder::kRecords;
  records_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (records_ < 0) throw InputError(cannot_write(path));
}

TraceSettings Turn::own_filters(TraceSettings settings) const {
  if (settings.launches.given()) {
    settings.provisional_numbers = !is_next_;
    return settings;
  }
  const Cycle start = before().cycles;
  const auto own_cycle = [&](Cycle cycle) {
    const Cycle since = cycle - std::min(cycle, start);
    return cycle == kNever ? kNever : since + std::min(state_->first_cycle, kNever - since);
  };
  const bool is_past = settings.to < start;
  settings.from = is_past ? kNever : own_cycle(settings.from);
  settings.to = is_past ? 0 : own_cycle(settings.to);
  return settings;
}

std::filesystem::path Turn::vector_folder(const std::filesystem::path& folder) const {
  if (is_first_) return folder;
  std::filesystem::path own = folder_.path() / ProcessFolder::kVectors;
  std::filesystem::create_directory(own);
  return own;
}

bool Turn::take(RecordKind kind, std::string_view record) {
  if (records_ < 0 || send_record(records_, kind, record)) return true;
  // At the other end of a socket, warpsim says why.
  if (!state_->streams) report("error", cannot_write(folder_.path() / ProcessFolder::kRecords));
  return false;
}

void Turn::note_kernel(const Program& program) {
  if (!symbols_.insert(program.name).second) return;
  folder_.log().append(ProcessFolder::kKernels,
                       fmt::format("{} {}\n", code_digest(program), program.name));
}

void Turn::log_launch(const nlohmann::ordered_json& launch) {
  folder_.log().log_launch(launch);
  ++state_->own.logged;
}

void Turn::reach(uint64_t submitted, Cycle spent_cycles, Cycle now, uint64_t unfinished,
                 bool runs_kernel) {
  ProcessState& state = *state_;
  state.own.submitted = submitted - state.before.submitted;
  state.own.spent_cycles = spent_cycles - state.before.spent_cycles;
  state.own.cycles = now - state.first_cycle;
  state.unfinished_launches = unfinished;
  state.runs_kernel = runs_kernel;
}

void Turn::watch_run() {
  const auto now = std::chrono::steady_clock::now();
  if (now < watched_ + std::chrono::seconds(1)) return;
  watched_ = now;
  run_.require_running();
}

void Turn::note_fork() {
  if (records_ >= 0) close(std::exchange(records_, -1));
  state_ = nullptr;
}

}  // namespace warpsim
