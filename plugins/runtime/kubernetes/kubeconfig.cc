#include "kubernetes/kubeconfig.h"

#include <sys/stat.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <sstream>

#include "common/folders.h"
#include "common/words.h"

namespace odh::kubernetes {
namespace {

/// An agent could write such a file, and so name a program that runs on this machine.
void refuse_in_checkout(const std::string& file, const std::string& home) {
  const std::string checkout = checkout_on_the_way(file, home);
  if (checkout.empty()) return;
  throw Unavailable("the kubeconfig " + in_quotes(file) + " leads into the checkout " +
                        in_quotes(checkout) + ", where an agent could change it",
                    "Put the file itself in ~/.kube, and change KUBECONFIG.");
}

std::map<std::string, struct stat> existing_files(const sdk::RuntimeCall& call) {
  std::string named = call.variable("KUBECONFIG");
  if (named.empty()) named = call.variable("HOME") + "/.kube/config";
  std::map<std::string, struct stat> found;
  std::istringstream paths(named);
  for (std::string path; std::getline(paths, path, ':');) {
    // A relative one could lead into a checkout, whose settings would name programs to run.
    if (!path.empty() && !path.starts_with('/'))
      throw Unavailable("KUBECONFIG has the relative path " + in_quotes(path), "Make it absolute.");
    refuse_in_checkout(path, call.variable("HOME"));
    struct stat about{};
    if (::stat(path.c_str(), &about) == 0) found[path] = about;
  }
  if (!found.empty()) return found;
  throw Unavailable("there is no kubeconfig at " + named,
                    "Get one for your cluster, or point KUBECONFIG at it.");
}

bool matters_to_kubectl(const std::string& entry) {
  const std::string name = entry.substr(0, entry.find('='));
  const auto starts = [&](const char* prefix) { return name.starts_with(prefix); };
  return name == "HOME" || boost::iends_with(name, "_proxy") ||
         std::ranges::any_of(std::array{"KUBE", "AWS_", "AZURE_", "AAD_", "CLOUDSDK_", "GOOGLE_"},
                             starts);
}

void require_namespace(const std::string& name) {
  if (is_name(name, "-") && name.size() < 64) return;
  throw Unavailable(in_quotes(name) + " cannot name a namespace",
                    "Use lower-case letters, digits and -.");
}

}  // namespace

std::string find_kubectl(const sdk::Host& host) {
  std::string path = host.find_program("kubectl");
  if (path.empty()) throw Unavailable("kubectl is not on the PATH", "Install it.");
  return path;
}

std::string kubeconfig_files(const sdk::RuntimeCall& call) {
  std::string paths;
  for (const auto& [path, about] : existing_files(call)) paths += path + "\n";
  return paths;
}

std::string kubeconfig_stamp(const sdk::RuntimeCall& call) {
  std::ostringstream stamp;
  for (const auto& [path, about] : existing_files(call)) {
    stamp << path << ' ' << about.st_ino << ' ' << about.st_size << ' ' << about.st_mtim.tv_sec
          << ' ' << about.st_mtim.tv_nsec << '\n';
  }
  Strings env = call.env();
  std::ranges::sort(env);
  for (const std::string& entry : env) stamp << (matters_to_kubectl(entry) ? entry + "\n" : "");
  return stamp.str();
}

Place wanted_place(const sdk::RuntimeCall& call, const Settings& settings) {
  const std::string named = call.variable(ODH_RUNTIME_PLACE);
  const std::size_t at = std::min(named.find('@'), named.size());
  Place place{named.substr(std::min(at + 1, named.size())), named.substr(0, at)};
  if (place.context.empty()) place.context = settings.context;
  if (place.name_space.empty()) place.name_space = settings.name_space;
  if (!place.name_space.empty()) require_namespace(place.name_space);
  return place;
}

Place complete_place(const sdk::Host& host, const sdk::RuntimeCall& call, Place place) {
  const Strings argv{find_kubectl(host), "config",        "view",
                     "--minify",         "--output=json", "--context=" + place.context};
  json::value config;
  try {
    config = json::parse(
        ask_client(host, call.cancel(), "use your kubeconfig", {.argv = argv, .env = call.env()}));
  } catch (const std::exception& error) {
    throw Unavailable(error.what(),
                      "Name one of `kubectl config get-contexts` in plugin.kubernetes.context, or "
                      "choose it with `kubectl config use-context`.");
  }
  const json::value& chosen = items_of(member(config, "contexts")).at(0);
  place.context = text_of(chosen, "name");
  if (place.name_space.empty()) place.name_space = text_of(member(chosen, "context"), "namespace");
  if (place.name_space.empty()) place.name_space = "default";
  require_namespace(place.name_space);
  return place;
}

}  // namespace odh::kubernetes
