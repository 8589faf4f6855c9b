#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "kubernetes/pod/contract.h"
#include "kubernetes/pod/pod.h"

// It reads the image's files itself, since a static program cannot load its name services.
namespace odh::kubernetes {
namespace {

bool same(const char* one, const char* other) {
  return std::strcmp(one, other) == 0;
}

std::optional<id_t> number_in(const char* word) {
  const std::size_t digits = std::strspn(word, "0123456789");
  if (digits == 0 || word[digits] != '\0') return std::nullopt;
  const unsigned long long number = std::strtoull(word, nullptr, 10);
  if (number > 0x7fffffff) return std::nullopt;
  return static_cast<id_t>(number);
}

/// The first entry that `wanted` takes. It lasts until the next search of that file.
template <class Entry>
const Entry* search(const char* path, Entry* (*read)(std::FILE*), const auto& wanted) {
  std::FILE* file = std::fopen(path, "re");
  if (file == nullptr) return nullptr;
  const Entry* entry = read(file);
  while (entry != nullptr && !wanted(*entry)) entry = read(file);
  std::fclose(file);
  return entry;
}

const passwd* account_of(const char* user) {
  const auto number = number_in(user);
  return search("/etc/passwd", ::fgetpwent, [&](const passwd& it) {
    return number ? it.pw_uid == *number : same(it.pw_name, user);
  });
}

[[noreturn]] void unknown(const char* what, const char* name) {
  errno = 0;
  fail(what, name);
}

gid_t group_id(const char* name) {
  if (const auto number = number_in(name)) return *number;
  const group* found =
      search("/etc/group", ::fgetgrent, [&](const group& it) { return same(it.gr_name, name); });
  if (found == nullptr) unknown("the image has no group", name);
  return found->gr_gid;
}

bool join_groups(const passwd* account, gid_t own) {
  gid_t groups[1024] = {own};
  std::size_t count = 1;
  if (account != nullptr && account->pw_gid == own) {
    search("/etc/group", ::fgetgrent, [&](const group& it) {
      for (char** name = it.gr_mem; *name != nullptr && count < std::size(groups); ++name) {
        if (same(*name, account->pw_name)) groups[count++] = it.gr_gid;
      }
      return false;
    });
  }
  return ::setgroups(count, groups) == 0;
}

/// Or the user could not open /dev/stdout.
void give_streams(uid_t uid) {
  for (int fd = 0; fd < 3; ++fd) {
    struct stat about{};
    if (::fstat(fd, &about) == 0 && (S_ISFIFO(about.st_mode) || ::isatty(fd) != 0)) {
      [[maybe_unused]] const int ignored = ::fchown(fd, uid, -1);
    }
  }
}

/// Whether HOME is what the container runtime made up for root.
bool has_default_home() {
  const passwd* root = account_of("0");
  const char* home = std::getenv("HOME");
  return home == nullptr || same(home, root != nullptr ? root->pw_dir : "/");
}

void switch_to(char* user) {
  char* colon = std::strchr(user, ':');
  if (colon != nullptr) *colon = '\0';
  const bool sets_home = has_default_home();
  const passwd* account = account_of(user);
  const auto number = same(user, "root") ? 0 : number_in(user);
  if (account == nullptr && !number) unknown("the image has no user", user);
  const uid_t uid = account != nullptr ? account->pw_uid : number.value_or(0);
  const gid_t usual = account != nullptr ? account->pw_gid : 0;
  const gid_t gid = colon != nullptr ? group_id(colon + 1) : usual;
  if (::getuid() == uid && (uid != 0 || ::getgid() == gid)) return;
  if (sets_home) ::setenv("HOME", account != nullptr ? account->pw_dir : "/", 1);
  give_streams(uid);
  if (!join_groups(account, gid) || ::setgid(gid) < 0 || ::setuid(uid) < 0)
    fail("cannot become the user", user);
}

}  // namespace

void become(char* user) {
  char* own = std::getenv(kUserVariable);
  ::unsetenv(kUserVariable);
  if (own != nullptr && same(own, kSoleUser)) return;
  char noted[32] = "";
  if (*user == '\0' && own != nullptr) user = own;
  if (*user == '\0') {
    std::FILE* note = std::fopen(kUserNote, "re");
    if (note == nullptr) return;
    if (std::fgets(noted, sizeof noted, note) == nullptr) fail("cannot read", kUserNote);
    std::fclose(note);
    user = noted;
  }
  switch_to(user);
}

void note_own_user() {
  std::FILE* note = std::fopen(kUserNote, "we");
  if (note == nullptr) fail("cannot write", kUserNote);
  std::fprintf(note, "%u:%u", ::getuid(), ::getgid());
  if (std::fclose(note) != 0) fail("cannot write", kUserNote);
}

}  // namespace odh::kubernetes
