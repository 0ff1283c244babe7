#pragma once

namespace warpsim::test {

/// A program that launches a kernel and then, given `sh COMMAND`, runs that. Given `walk SEED`, it
/// makes random file calls in the folder `tree` and prints all that they return.
inline constexpr const char* kFileWalk = R"cu(
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

__global__ void nothing() {}

char root[2000];
int pick(int count) { return rand() % count; }
void say(const char* call, long result) { printf("%s %ld\n", call, result < 0 ? -errno : result); }

void random_path(char* path, bool may_go_up) {
  strcpy(path, pick(4) == 0 ? root : "");
  for (int depth = 1 + pick(5) / 2; depth > 0; --depth) {
    const char* up = may_go_up && pick(12) == 0 ? "d/../" : "";
    sprintf(path + strlen(path), "%s%c%s", up, "abdel"[pick(5)], depth > 1 ? "/" : "");
  }
  printf("[%s] ", path);
}

void open_and_use(int folder, const char* path, int step) {
  const int ways[] = {O_RDONLY, O_RDONLY | O_CREAT, O_RDWR, O_WRONLY | O_APPEND | O_CREAT,
                      O_RDWR | O_CREAT | O_TRUNC, O_WRONLY | O_CREAT | O_EXCL, O_RDWR | O_NOFOLLOW};
  const int way = ways[pick(7)];
  const int file = openat(folder, path, way, 0640);
  say("open", file < 0 ? -1 : way);
  if (file < 0) return;
  char text[400] = "";
  say("read", read(file, text, sizeof text - 1));
  puts(text);
  void* map = mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, file, 0);
  if (map != MAP_FAILED && text[0] != 0) *(char*)map = 'A' + step % 26;
  say("write", write(file, text, sprintf(text, "%d,", step)));
  close(file);
}

void list(const char* path) {
  dirent** names;
  const int count = scandir(path, &names, nullptr, alphasort);
  say("list", count);
  for (int i = 0; i < count; ++i) {
    printf(" %s:%d", names[i]->d_name, names[i]->d_type);
    free(names[i]);
  }
  if (count >= 0) free(names);
}

void describe(const char* path, int flags) {
  struct stat status;
  const int result = fstatat(AT_FDCWD, path, &status, flags);
  say("stat", result);
  if (result == 0) printf("%o %ld\n", status.st_mode, S_ISDIR(status.st_mode) ? 0 : status.st_size);
}

void step(int number) {
  char path[2100], other[2100];
  random_path(path, true);
  random_path(other, false);
  switch (pick(16)) {
    case 0: return say("mkdir", mkdir(path, 0750));
    case 1: return say("rmdir", rmdir(path));
    case 2: return say("unlink", unlink(path));
    case 3: return say("rename", rename(path, other));
    case 4: return say("symlink", pick(3) == 0 ? symlink(other, path) : mkdir(path, 0755));
    case 5: return say("link", link(path, other) == 0 ? 0 : 1);
    case 6: return say("truncate", truncate(path, 2));
    case 7: return list(path);
    case 8: return describe(path, pick(2) * AT_SYMLINK_NOFOLLOW);
    case 9: return (void)puts(realpath(path, other) ? other : "none");
    case 10:
      say("chdir", chdir(path));
      puts(getcwd(path, sizeof path));
      open_and_use(AT_FDCWD, other, number);
      return say("back", chdir(root));
    case 11: {
      const int folder = open(path, O_RDONLY | O_DIRECTORY);
      open_and_use(folder, other, number);
      return (void)close(folder);
    }
    default: return open_and_use(AT_FDCWD, path, number);
  }
}

int main(int, char** argv) {
  nothing<<<1, 1>>>();
  if (strcmp(argv[1], "sh") == 0) return system(argv[2]) != 0;
  if (chdir("tree") != 0 || !getcwd(root, 1990)) return 1;
  strcat(root, "/");
  srand(atoi(argv[2]));
  for (int number = 0; number < 400; ++number) step(number);
  fflush(stdout);
  // A sanitized warpsim preloads ASan, which would report what sort leaks.
  return system("unset LD_PRELOAD; find . -type f -exec cksum {} + -o -print | sort") != 0;
}
)cu";

}  // namespace warpsim::test
