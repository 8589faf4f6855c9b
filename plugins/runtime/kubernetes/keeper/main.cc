// odh-kube-keeper SOCKET PROGRAM ARG...: runs a program that serves SOCKET for as long as anyone
// has a shared lock on SOCKET.lease. So it ends with the last odh that uses it, even a killed one.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <string>

int main(int count, char** words) {
  if (count < 3) return 2;
  const std::string socket = words[1];
  const int lease = ::open((socket + ".lease").c_str(), O_RDWR | O_CLOEXEC);
  // The next caller starts another.
  std::signal(SIGCHLD, [](int) { ::_exit(1); });
  const pid_t keeper = ::getpid(), child = lease < 0 ? -1 : ::fork();
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() == keeper) ::execv(words[2], words + 2);
  }
  if (child <= 0) {
    std::perror(words[2]);
    return 1;
  }
  while (::flock(lease, LOCK_EX) < 0 && errno == EINTR) {
  }
  std::signal(SIGCHLD, SIG_DFL);
  // The lease goes last: until then, a newcomer waits for it.
  for (const char* suffix : {"", ".log", ".lock", ".lease"}) ::unlink((socket + suffix).c_str());
  // It leads its own session, which has the program's credential helpers too.
  ::kill(::getpgrp() == keeper ? 0 : child, SIGKILL);
}
