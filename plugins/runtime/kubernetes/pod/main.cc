// odh-pod: does in a pod what an engine does around a container and Kubernetes does not. It is
// static, so it needs nothing of the image.
//   as USER PROGRAM ARG...             runs a program as a user of the image
//   whoami                             notes the image's own user
//   prepare (KIND FOLDER WHAT)...      has the claim's folders ready
//   receive FOLDER ID (NAME MODE SIZE)...

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "kubernetes/pod/pod.h"

void odh::kubernetes::fail(const char* what, const char* subject) {
  std::fprintf(stderr, "%s %s%s%s\n", what, subject, errno != 0 ? ": " : "",
               errno != 0 ? std::strerror(errno) : "");
  ::_exit(126);
}

int main(int count, char** given) {
  using namespace odh::kubernetes;
  const Words words(given, count);
  const std::string_view role = count > 1 ? words[1] : "";
  if (role == "as" && count > 3) {
    become(words[2]);
    ::execvp(words[3], &words[3]);
    const int status = errno == ENOENT ? 127 : 126;
    std::perror(words[3]);
    return status;
  }
  // Process 1 gets no signal that it does not handle.
  std::signal(SIGTERM, [](int) { ::_exit(128 + SIGTERM); });
  if (role == "whoami") {
    note_own_user();
  } else if (role == "prepare" && count % 3 == 2) {
    prepare(words.subspan(2));
  } else if (role == "receive" && count % 3 == 1) {
    receive(words[2], words[3], words.subspan(4));
  } else {
    errno = 0;
    fail("odh-pod does not understand its", "arguments");
  }
}
