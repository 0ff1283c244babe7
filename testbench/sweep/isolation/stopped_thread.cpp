#include "sweep/isolation/stopped_thread.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

namespace warpsim::sweep {
namespace {

template <class Registers>
void move_registers(__ptrace_request direction, pid_t thread, int set, Registers& registers) {
  iovec span{&registers, sizeof registers};
  ptrace(direction, thread, static_cast<uintptr_t>(set), &span);
}

#if defined(__x86_64__)
template <class Registers>
auto& argument_register(Registers& all, int index) {
  return *std::array{&all.rdi, &all.rsi, &all.rdx, &all.r10, &all.r8, &all.r9}.at(
      static_cast<size_t>(index));
}
auto& result_register(user_regs_struct& all) { return all.rax; }
uint64_t stack_pointer(const user_regs_struct& all) { return all.rsp; }
void choose_call(pid_t /*thread*/, user_regs_struct& all, int number) {
  all.orig_rax = static_cast<uint32_t>(number);
}
#elif defined(__aarch64__)
template <class Registers>
auto& argument_register(Registers& all, int index) {
  return all.regs[index];
}
auto& result_register(user_regs_struct& all) { return all.regs[0]; }
uint64_t stack_pointer(const user_regs_struct& all) { return all.sp; }
void choose_call(pid_t thread, user_regs_struct& /*all*/, int number) {
  move_registers(PTRACE_SETREGSET, thread, NT_ARM_SYSTEM_CALL, number);
}
#else
#error "warpsim runs on x86-64 and aarch64"
#endif

}  // namespace

StoppedThread::StoppedThread(pid_t id)
    : id_(id),
      memory_(open(fmt::format("/proc/{}/mem", id).c_str(), O_RDWR | O_CLOEXEC)),
      hides_its_memory_(memory_ < 0 && errno != ENOENT && errno != ESRCH) {
  // A function may keep data this far below the stack pointer.
  constexpr uint64_t kRedZoneBytes = 128;
  move_registers(PTRACE_GETREGSET, id_, NT_PRSTATUS, original_);
  changed_ = original_;
  free_stack_ = stack_pointer(original_) - kRedZoneBytes;
}

StoppedThread::~StoppedThread() {
  if (memory_ >= 0) close(memory_);
}

uint64_t StoppedThread::argument(int index) const { return argument_register(original_, index); }

std::string StoppedThread::read(uint64_t address, size_t bytes) const {
  std::string text(bytes, '\0');
  const ssize_t got = pread(memory_, text.data(), bytes, static_cast<off_t>(address));
  text.resize(static_cast<size_t>(std::max<ssize_t>(got, 0)));
  return text;
}

bool StoppedThread::write(uint64_t address, std::string_view bytes) const {
  return pwrite(memory_, bytes.data(), bytes.size(), static_cast<off_t>(address)) ==
         std::ssize(bytes);
}

std::string StoppedThread::path_of(int descriptor) const {
  const std::string link = descriptor == AT_FDCWD ? "cwd" : fmt::format("fd/{}", descriptor);
  std::error_code error;
  const std::string path =
      std::filesystem::read_symlink(fmt::format("/proc/{}/{}", id_, link), error);
  return path.starts_with('/') ? path : "";
}

std::optional<uint64_t> StoppedThread::position_of(int descriptor) const {
  std::ifstream facts(fmt::format("/proc/{}/fdinfo/{}", id_, descriptor));
  std::string name;
  uint64_t position = 0;
  return facts >> name >> position && name == "pos:" ? std::optional(position) : std::nullopt;
}

void StoppedThread::replace_path(int index, const std::string& path) {
  is_changed_ = true;
  free_stack_ -= path.size() + 1;
  argument_register(changed_, index) = free_stack_;
  if (!write(free_stack_, {path.c_str(), path.size() + 1})) answer(-ENOMEM);
}

void StoppedThread::answer(int64_t result) {
  is_changed_ = true;
  other_call_ = SYS_getpid;
  answer_ = result;
}

void StoppedThread::answer_and_seek(int64_t result, uint64_t position) {
  answer(result);
  other_call_ = SYS_lseek;
  argument_register(changed_, 1) = position;
  argument_register(changed_, 2) = SEEK_SET;
}

bool StoppedThread::apply() {
  if (other_call_) choose_call(id_, changed_, *other_call_);
  if (is_changed_) move_registers(PTRACE_SETREGSET, id_, NT_PRSTATUS, changed_);
  return is_changed_;
}

void StoppedThread::finish() {
  move_registers(PTRACE_GETREGSET, id_, NT_PRSTATUS, changed_);
  result_register(original_) =
      answer_ ? static_cast<uint64_t>(*answer_) : result_register(changed_);
  move_registers(PTRACE_SETREGSET, id_, NT_PRSTATUS, original_);
}

}  // namespace warpsim::sweep
