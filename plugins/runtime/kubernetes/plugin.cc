// The kubernetes runtime.
#include <algorithm>

#include "kubernetes/operations.h"

namespace odh::kubernetes {
namespace {

constexpr int kOldestMinor = 30;

json::object examine(const Cluster& cluster) try {
  const json::value server = cluster.send({"GET", "/version"}, "ask for the version").value();
  const std::string about = "Kubernetes " + text_of(server, "gitVersion");
  if (text_of(server, "major") == "1" && std::stoi(text_of(server, "minor")) < kOldestMinor) {
    throw Unavailable("the cluster " + cluster.place().context + " has " + about,
                      "Use one with 1." + std::to_string(kOldestMinor) + " or later.");
  }
  for (const std::string kind : {"statefulsets", "pods"})
    cluster.send({"GET", cluster.path(kind) + "?limit=1&" + cluster.own_objects()}, "list " + kind);
  return {{"detail", about + ", " + cluster.place().text()}};
} catch (const Unavailable&) {
  throw;
} catch (const std::exception& error) {
  throw cluster.unreachable(error.what());
}

class Plugin {
 public:
  using Call = const sdk::RuntimeCall&;
  static constexpr std::string_view name = "kubernetes", version = ODH_VERSION,
                                    description = "Runs environments on a Kubernetes cluster";
  /// Nobody's code goes to a cluster unasked.
  static constexpr int priority = 0;
  static constexpr odh_str variables[] = {ODH_STR("KUBECONFIG"), ODH_STR(ODH_RUNTIME_PLACE)};

  Plugin(sdk::Host host, std::string_view settings)
      : host_(host), settings_(read_settings(settings)), has_settings_(settings != "{}") {}

  void probe(Call call) const {
    const auto is_place = [](const std::string& it) {
      return it.starts_with(ODH_RUNTIME_PLACE "=");
    };
    answer_probe(call, [&]() -> json::object {
      const Cluster cluster = reach(call);
      if (has_settings_ || std::ranges::any_of(call.env(), is_place)) return examine(cluster);
      // It may be one for other work, whose login opens a browser.
      return {{"detail", cluster.place().text() + ", not contacted"}};
    });
  }
  void locate(Call call) const {
    read_request(call.request(), {});
    kubeconfig_files(call);
    const Place place = complete_place(host_, call, wanted_place(call, settings_));
    call.answer(
        json::serialize(json::object{{"place", place.text()}, {"registry", settings_.registry}}));
  }

  void create(Call call) const { kubernetes::create(reach(call)); }
  void start(Call call) const { kubernetes::start(reach(call)); }
  void stop(Call call) const { kubernetes::stop(reach(call)); }
  void remove(Call call) const { kubernetes::remove(reach(call)); }
  void inspect(Call call) const { kubernetes::inspect(reach(call)); }
  void list(Call call) const { kubernetes::list(reach(call)); }
  void watch(Call call) const { kubernetes::watch(reach(call)); }
  void logs(Call call) const { kubernetes::logs(reach(call)); }
  int exec(Call call, const sdk::Exec& exec) const { return kubernetes::exec(reach(call), exec); }

 private:
  Cluster reach(Call call) const {
    // A host has several instances, and threads that still call them as it exits.
    static Shared& shared = *new Shared;
    return {host_, call, settings_, shared};
  }

  sdk::Host host_;
  Settings settings_;
  bool has_settings_;
};

}  // namespace
}  // namespace odh::kubernetes

ODH_PLUGIN(odh::kubernetes::Plugin, odh::sdk::RuntimeInterface)
