#include "kubernetes/proxy.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/folders.h"
#include "common/service.h"
#include "kubernetes/names.h"

namespace odh::kubernetes {
namespace {

/// Whoever could put a socket there would be taken for the cluster.
std::string own_folder(const sdk::RuntimeCall& call) {
  std::string folder = make_folder(private_folder(call));
  struct stat about{};
  if (::stat(folder.c_str(), &about) == 0 &&
      (about.st_uid != ::geteuid() || (about.st_mode & (S_IWGRP | S_IWOTH)) != 0)) {
    throw Unavailable("others can write in " + folder, "Make it yours alone, with mode 700.");
  }
  return folder;
}

}  // namespace

Proxy::Proxy(const sdk::RuntimeCall& call, Place place, std::string stamp)
    : place(std::move(place)),
      stamp(std::move(stamp)),
      socket_(own_folder(call) + "/kube-" + short_hash(this->place.text() + "\n" + this->stamp)),
      lease_(lock_file(call, socket_ + ".lease", LOCK_SH)) {}

Fd Proxy::connect(const sdk::Host& host, const sdk::RuntimeCall& call) const {
  const auto launch = [&] {
    // kubectl makes the socket owner-only. Its default would reject exec.
    return sdk::Process{
        .argv = {host.libexec_dir() + "/odh-kube-keeper", socket_, find_kubectl(host), "proxy",
                 "--context=" + place.context, "--unix-socket=" + socket_, "--append-server-path",
                 "--keepalive=10s", "--reject-paths=^$",
                 "--accept-paths=^/version$,^/(api|apis/apps)/v1/namespaces/" + place.name_space +
                     "/"},
        .env = call.env()};
  };
  return connect_or_start(host, call, socket_, launch, [&](const std::string& said) {
    return Unavailable("`kubectl proxy` did not start" + (said.empty() ? "" : ": " + said),
                       "Check the context " + place.context + " of your kubeconfig.");
  });
}

std::string Proxy::complaints() const {
  return last_lines(read_text(socket_ + ".log"));
}

}  // namespace odh::kubernetes
