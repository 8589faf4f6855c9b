#include <sys/ioctl.h>

#include <csignal>

#include "common/feeder.h"
#include "kubernetes/operations.h"
#include "kubernetes/pod/contract.h"
#include "kubernetes/session.h"

namespace odh::kubernetes {

int exec(const Cluster& cluster, const sdk::Exec& exec) {
  const json::value request = read_request(cluster.call.request(), {"name", "user"});
  Strings argv{kProgram, "as", text_of(request, "user")};
  argv.insert(argv.end(), exec.argv.begin(), exec.argv.end());
  Session session(cluster, {cluster.object(text_of(request, "name")), kMainContainer, argv,
                            exec.in >= 0, exec.terminal});
  winsize size{};
  if (exec.terminal && ::ioctl(exec.out, TIOCGWINSZ, &size) == 0 && size.ws_row != 0)
    session.resize(size.ws_col, size.ws_row);
  std::optional<Feeder> feeder;
  if (exec.in >= 0) feeder.emplace(exec.in, std::bind_front(&Session::write, &session));
  const auto pass_on = [&](bool is_stderr, std::string_view bytes) {
    const int fd = is_stderr ? exec.err : exec.out;
    return fd < 0 || write_all(fd, bytes, cluster.cancel_fd());
  };
  return session.finish(pass_on).value_or(128 + SIGPIPE);
}

void logs(const Cluster& cluster) {
  const json::value request = read_request(cluster.call.request(), {"name", "follow"});
  const std::string name = text_of(request, "name");
  HttpExchange stream = cluster.send({"GET", cluster.path("pods", pod_name(cluster.object(name))) +
                                                 "/log?container=" + kMainContainer +
                                                 (is_set(request, "follow") ? "&follow=1" : "")},
                                     "read the pod's output", 404);
  if (stream.status() == 404) {
    // A stopped workload's output went with its pod.
    present_set(cluster, name);
    return;
  }
  for (std::string part; !(part = stream.next()).empty();) cluster.call.say(part);
}

}  // namespace odh::kubernetes
