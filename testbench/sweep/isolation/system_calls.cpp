#include "sweep/isolation/system_calls.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <cstddef>
#include <vector>

namespace warpsim::sweep {

std::span<const FileCall> file_calls() {
  using Kind = FileCall::Kind;
  constexpr int kNone = FileCall::kNone;
  constexpr FileCall::PathArguments kPlain{kNone, 0};
  constexpr FileCall::PathArguments kAt{0, 1};
  constexpr FileCall::PathArguments kOpened{0, kNone};
  // Calls that are newer than some systems' headers go by their numbers, which all processors
  // share.
  static constexpr auto kCalls = std::to_array<FileCall>({
      {SYS_openat, Kind::kOpen, kAt, 2},
      {437, Kind::kOpenHow, kAt, 2},  // openat2
      {SYS_newfstatat, Kind::kLook, kAt, 3},
      {SYS_statx, Kind::kLook, kAt, 2},
      {SYS_faccessat, Kind::kLook, kAt},
      {439, Kind::kLook, kAt, 3},  // faccessat2
      {SYS_readlinkat, Kind::kLook, kAt, kNone, false},
      {SYS_statfs, Kind::kLook, kPlain},
      {SYS_chdir, Kind::kLook, kPlain},
      {SYS_getxattr, Kind::kLook, kPlain},
      {SYS_lgetxattr, Kind::kLook, kPlain, kNone, false},
      {SYS_listxattr, Kind::kLook, kPlain},
      {SYS_llistxattr, Kind::kLook, kPlain, kNone, false},
      {SYS_inotify_add_watch, Kind::kLook, {kNone, 1}},
      {SYS_execve, Kind::kExecute, kPlain},
      {SYS_execveat, Kind::kExecute, kAt, 4},
      {SYS_fchmod, Kind::kChange, kOpened},
      {SYS_fchmodat, Kind::kChange, kAt},
      {452, Kind::kChange, kAt, 3},  // fchmodat2
      {SYS_fchown, Kind::kChange, kOpened},
      {SYS_fchownat, Kind::kChange, kAt, 4},
      {SYS_utimensat, Kind::kChange, kAt, 3},
      {SYS_setxattr, Kind::kChange, kPlain},
      {SYS_lsetxattr, Kind::kChange, kPlain, kNone, false},
      {SYS_fsetxattr, Kind::kChange, kOpened},
      {SYS_removexattr, Kind::kChange, kPlain},
      {SYS_lremovexattr, Kind::kChange, kPlain, kNone, false},
      {SYS_fremovexattr, Kind::kChange, kOpened},
      {SYS_truncate, Kind::kTruncate, kPlain},
      {SYS_mkdirat, Kind::kMake, kAt, kNone, false},
      {SYS_mknodat, Kind::kMake, kAt, kNone, false},
      {SYS_symlinkat, Kind::kMake, {1, 2}, kNone, false},
      {SYS_unlinkat, Kind::kUnlink, kAt, 2, false},
      {SYS_renameat, Kind::kRename, kAt, kNone, false, {2, 3}},
      {SYS_renameat2, Kind::kRename, kAt, 4, false, {2, 3}},
      {SYS_linkat, Kind::kLink, kAt, 4, false, {2, 3}},
      {SYS_getdents64, Kind::kList, kOpened},
      {SYS_getcwd, Kind::kWorkingFolder},
      {SYS_open_by_handle_at, Kind::kWithheld},
      {425, Kind::kWithheld},  // io_uring_setup
      {463, Kind::kWithheld},  // setxattrat
      {466, Kind::kWithheld},  // removexattrat
      {469, Kind::kWithheld},  // file_setattr
#ifdef __x86_64__
      {SYS_open, Kind::kOpen, kPlain, 1},
      {SYS_creat, Kind::kCreat, kPlain},
      {SYS_stat, Kind::kLook, kPlain},
      {SYS_lstat, Kind::kLook, kPlain, kNone, false},
      {SYS_access, Kind::kLook, kPlain},
      {SYS_readlink, Kind::kLook, kPlain, kNone, false},
      {SYS_chmod, Kind::kChange, kPlain},
      {SYS_chown, Kind::kChange, kPlain},
      {SYS_lchown, Kind::kChange, kPlain, kNone, false},
      {SYS_utime, Kind::kChange, kPlain},
      {SYS_utimes, Kind::kChange, kPlain},
      {SYS_futimesat, Kind::kChange, kAt},
      {SYS_mkdir, Kind::kMake, kPlain, kNone, false},
      {SYS_mknod, Kind::kMake, kPlain, kNone, false},
      {SYS_symlink, Kind::kMake, {kNone, 1}, kNone, false},
      {SYS_unlink, Kind::kUnlink, kPlain, kNone, false},
      {SYS_rmdir, Kind::kRemoveFolder, kPlain, kNone, false},
      {SYS_rename, Kind::kRename, kPlain, kNone, false, {kNone, 1}},
      {SYS_link, Kind::kLink, kPlain, kNone, false, {kNone, 1}},
      {SYS_getdents, Kind::kList, kOpened},
#endif
  });
  return kCalls;
}

bool stop_at_file_calls() {
#ifdef __x86_64__
  constexpr uint32_t kOwnInstructionSet = AUDIT_ARCH_X86_64;
#else
  constexpr uint32_t kOwnInstructionSet = AUDIT_ARCH_AARCH64;
#endif
  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kOwnInstructionSet, 1, 0),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE | kForeignCall),
                                  BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  uint32_t index = 0;
  for (const FileCall& call : file_calls()) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<uint32_t>(call.number), 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE | index++));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<uint16_t>(filter.size()), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace warpsim::sweep
