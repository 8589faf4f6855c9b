#include "kubernetes/cluster.h"

#include <unistd.h>

#include "common/words.h"
#include "kubernetes/mirror.h"

namespace odh::kubernetes {
namespace {

constexpr int kPatienceMs = 30'000, kTooManyRequests = 429, kAttempts = 10;

std::string this_user(const sdk::RuntimeCall& call) {
  return short_hash("odh " + read_text("/etc/machine-id") + std::to_string(::getuid()) +
                    call.variable("HOME"));
}

}  // namespace

Cluster::Cluster(const sdk::Host& host, const sdk::RuntimeCall& call, const Settings& settings,
                 Shared& shared)
    : host(host),
      call(call),
      settings(settings),
      shared_(shared),
      stamp_(kubeconfig_stamp(call)),
      owner_(settings.owner.empty() ? this_user(call) : settings.owner),
      place_(wanted_place(call, settings)) {
  if (!place_.is_complete()) {
    const std::string question = short_hash(place_.text() + "\n" + stamp_);
    const std::lock_guard lock(shared_.mutex);
    Place& known = shared_.places[question];
    if (!known.is_complete()) known = complete_place(host, call, place_);
    place_ = known;
  }
  key_ = kubeconfig_files(call) + owner_ + "\n" + place_.text();
}

std::string Cluster::own_objects(const std::string& object) const {
  return "labelSelector=" + url_encoded(kOwnerLabel + ("=" + owner_)) +
         (object.empty() ? "" : "," + url_encoded(kObjectLabel + ("=" + object)));
}

std::string Cluster::path(const std::string& kind, const std::string& name) const {
  return (kind == "statefulsets" ? "/apis/apps" : "/api") +
         ("/v1/namespaces/" + place_.name_space) + "/" + kind +
         (name.empty() ? "" : "/" + url_encoded(name));
}

const Proxy& Cluster::proxy() const {
  if (proxy_) return *proxy_;
  const std::lock_guard lock(shared_.mutex);
  // kubectl reads its config once, so a new login takes a new proxy. Open streams keep the old one.
  std::shared_ptr<const Proxy>& latest = shared_.proxies[key_];
  if (!latest || latest->stamp != stamp_) latest = std::make_shared<Proxy>(call, place_, stamp_);
  proxy_ = latest;
  return *proxy_;
}

HttpExchange Cluster::send(const HttpExchange::Request& request, const std::string& task,
                           unsigned tolerated) const {
  // A cluster would go on with a change that was given up, and make its object after the clean-up.
  const int cancel = request.method == "GET" ? cancel_fd() : -1;
  const auto broken = [this](const std::string& why) { return unreachable(why); };
  for (int attempt = 1;; ++attempt) {
    HttpExchange exchange(proxy().connect(host, call), request, cancel, broken, kPatienceMs);
    if (exchange.status() < 400 || exchange.status() == tolerated) return exchange;
    if (exchange.status() != kTooManyRequests || attempt == kAttempts) fail(exchange, task);
    pause(1000);
  }
}

void Cluster::fail(HttpExchange& refused, const std::string& task) const {
  const std::string body = refused.rest();
  json::error_code code;
  const json::value parsed = json::parse(body, code);
  const unsigned status = refused.status();
  const std::string said = parsed.is_object() ? text_of(parsed, "message") : last_lines(body);
  if (status > 500 || (status == 500 && !parsed.is_object())) {
    // A credential plugin explains itself only there.
    const bool is_vague = said.empty() || said.find("credentials") != std::string::npos;
    throw unreachable(is_vague ? last_lines(proxy().complaints() + "\n" + said) : said);
  }
  if (status == 401) {
    throw Unavailable("the cluster " + place_.context + " does not accept your credentials",
                      "Log in to it again, until `kubectl get pods` works.");
  }
  if (status == 403 && said.find("\" cannot ") != std::string::npos) {
    throw Unavailable("cannot " + task + ": " + said,
                      "Check the namespace, or ask for the Role in " + host.share_dir() +
                          "/kubernetes-role.yaml there.");
  }
  throw std::runtime_error("cannot " + task + ": " + said);
}

json::value Cluster::get(const std::string& path, const std::string& task) const {
  HttpExchange exchange = send({"GET", path}, task, 404);
  return exchange.status() == 404 ? json::value() : exchange.value();
}

Unavailable Cluster::unreachable(const std::string& why) const {
  return {"the cluster " + place_.context + " does not answer: " + why,
          "Check that `kubectl --context " + place_.context + " get pods` works."};
}

std::shared_ptr<Mirror> Cluster::mirror() const {
  const std::lock_guard lock(shared_.mutex);
  return shared_.mirrors[key_].lock();
}

std::shared_ptr<Mirror> Cluster::share(const std::shared_ptr<Mirror>& mirror) const {
  const std::lock_guard lock(shared_.mutex);
  if (auto open = shared_.mirrors[key_].lock(); open && !open->is_closed()) return open;
  shared_.mirrors[key_] = mirror;
  return mirror;
}

}  // namespace odh::kubernetes
