#include "kubernetes/origin.h"

#include <filesystem>
#include <fstream>

#include "common/folders.h"
#include "common/words.h"

namespace odh::kubernetes {
namespace {

/// It must outlast a login, which the private folder may not.
std::filesystem::path note_of(const Cluster& cluster, const std::string& workload) {
  return state_folder(cluster.call) + "/kube-origin-" +
         short_hash(cluster.place().text() + "\n" + workload);
}

std::string origin_of(const Cluster& cluster) {
  const Strings argv{find_kubectl(cluster.host),
                     "config",
                     "view",
                     "--minify",
                     "--output=jsonpath={.clusters[0].cluster.server}",
                     "--context=" + cluster.place().context};
  return ask_client(cluster.host, cluster.call.cancel(), "use your kubeconfig",
                    {.argv = argv, .env = cluster.call.env()}) +
         " for the owner " + cluster.owner();
}

}  // namespace

void note_origin(const Cluster& cluster, const std::string& workload, bool has_claim) {
  const std::filesystem::path note = note_of(cluster, workload);
  const std::string noted = read_text(note), now = origin_of(cluster);
  if (noted == now) return;
  require(has_claim || noted.empty(),
          "its volume was made at " + noted + ", and " + cluster.place().text() + " now means " +
              now +
              ". Go back to that kubeconfig and plugin.kubernetes.owner, or give the volume up "
              "with `odh rm --force`.");
  make_folder(note.parent_path());
  require((std::ofstream(note) << now << std::flush).good(), "cannot write " + note.string());
}

void forget_origin(const Cluster& cluster, const std::string& workload) {
  std::filesystem::remove(note_of(cluster, workload));
}

}  // namespace odh::kubernetes
