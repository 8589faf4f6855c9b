#include "nodes/survey.h"

#include <sys/utsname.h>

#include "base/spawn.h"

namespace odh::nodes {
namespace {

// The service outlasts an idle master, so a connection that is open finds it running.
constexpr const char* kSurvey = R"sh(
find_docker() {
  said=$(docker version 2>&1 >/dev/null) || return
  said=$(docker context inspect --format '{{.Endpoints.docker.Host}}' 2>&1) || return
  socket=${said#unix://}
  said="its client is set to $said, which is no socket of that machine"
  [ -S "$socket" ]
}
find_podman() {
  socket=$folder/podman.sock
  [ -S "$socket" ] && podman --url "unix://$socket" version >/dev/null 2>&1 && return
  (umask 077; mkdir -p "$folder"; rm -f "$socket")
  podman system service --time=900 "unix://$socket" >"$folder/podman.log" 2>&1 &
  echo $! >"$folder/podman.pid"
  while [ ! -S "$socket" ] && kill -0 $! 2>/dev/null; do sleep 0.05; done
  said=$(tail -n 1 "$folder/podman.log")
  [ -S "$socket" ]
}
system="$(uname -s) $(uname -m)"
say system "$system"
[ "$system" = "$wanted" ] || engines=
for engine in $engines; do
  said="it is not on the PATH"
  if command -v "$engine" >/dev/null && "find_$engine"; then
    say engine "$engine"
    say socket "$socket"
    break
  fi
  say "$engine" "$said"
done)sh";

constexpr const char* kVacate = R"sh(
service=$(cat "$folder/podman.pid" 2>/dev/null) || service=none
case $(tr '\0' ' ' 2>/dev/null <"/proc/$service/cmdline") in
  *"$folder/podman.sock"*) kill "$service" ;;
esac
rm -rf "$folder"
rmdir "${folder%/*}" "${folder%/*/*}" 2>/dev/null || true)sh";

std::string own_system() {
  utsname about{};
  ::uname(&about);
  return std::string(about.sysname) + " " + about.machine;
}

/// Docker's client drives both engines, and Podman's only its own.
Strings engines_to_try(const Node& node, const Environment& env) {
  if (!node.engine.empty()) return {node.engine};
  if (find_program("docker", env.get("PATH"))) return {"docker", "podman"};
  if (find_program("podman", env.get("PATH"))) return {"podman"};
  throw Error("this machine has no docker or podman client. Install one; it needs no engine.");
}

}  // namespace

std::string folder_on(const Node& node) {
  return ".local/share/opendevhub/nodes/" + node.id;
}

std::string folder_line(const Node& node) {
  return "folder=$HOME/" + folder_on(node) + "\n";
}

Survey survey(const Ssh& ssh, const Node& node, const Environment& env) {
  const Strings engines = engines_to_try(node, env);
  Report report = ssh.run(folder_line(node) + "wanted=" + shell_quote(own_system()) +
                          " engines=" + shell_quote(join(engines, " ")) + kSurvey);
  if (report["system"] != own_system()) {
    throw Error("it is " + printable(report["system"]) + ", and the helper that odh puts in " +
                "containers runs on " + own_system() + ". Use a node of that kind.");
  }
  if (contains(engines, report["engine"])) return {report["engine"], report["socket"]};
  Strings reasons;
  for (const std::string& engine : engines)
    reasons.push_back(engine + ": " + printable(report[engine]));
  throw Error("no engine works there (" + join(reasons, "; ") + "). Make `ssh " + node.destination +
              " " + engines.front() + " info` work.");
}

void vacate(const Ssh& ssh, const Node& node) {
  ssh.run(folder_line(node) + kVacate);
}

}  // namespace odh::nodes
