// firejail as an odh backend. It is a wrapper: it starts odh's shim, and has no guard.
#include "profile.h"

namespace {

using namespace odh::sdk;

// The sandbox has only a loopback of its own, so two relays carry the proxy's port across, through
// a socket in the private folder. sh gives a background job no stdin, so only the shim reads that.
constexpr const char* kOutside = R"(
  socat UNIX-LISTEN:proxy,fork,backlog=128 "TCP:127.0.0.1:$PORT" &
  until [ -S proxy ]; do kill -0 $! || exit; sleep 0.002; done
  exec firejail --quiet --profile=odh.profile -- /bin/sh inside.sh "$@"
)";
constexpr const char* kInside = R"(
  socat "TCP-LISTEN:$PORT,bind=127.0.0.1,fork,backlog=128" UNIX-CONNECT:proxy &
  until grep -q ":$(printf %04X "$PORT") " /proc/net/tcp; do kill -0 $! || exit; sleep 0.002; done
  exec "$@"
)";

class Firejail {
 public:
  static constexpr std::string_view name = "firejail", version = "0.1.0";
  static constexpr std::string_view description = "Linux namespaces set up by firejail";
  static constexpr int priority = 0;

  Firejail(Host host, std::string_view /*settings*/) : host_(host) {}

  Probe probe() const {
    const std::string firejail = host_.find_program("firejail");
    if (firejail.empty() || host_.find_program("socat").empty()) {
      return {false, "firejail or socat is not on the PATH", "Install both.", {}};
    }
    // Inside another sandbox, firejail runs the command unconfined and reports success.
    const Outcome trial = host_.run({{firejail, "--quiet", "--noprofile", "--net=none", "--",
                                      "/bin/sh", "-c", "echo \"$container\""},
                                     {},
                                     {}});
    if (trial.out != "firejail\n") {
      return {false,
              "firejail started no sandbox. " + trial.err,
              "Run odh outside any container, as a user that firejail.users admits.",
              {}};
    }
    return {
        true,
        firejail,
        "",
        {ODH_ENFORCES_WRITES, ODH_ENFORCES_READS, ODH_ENFORCES_NETWORK, ODH_ENFORCES_UNIX_SOCKETS,
         ODH_ENFORCES_WORKSPACE_SECRETS, ODH_ENFORCES_WORKSPACE_DENIALS, ODH_ENFORCES_DENY_BINARIES,
         ODH_ENFORCES_DOMAIN_PORTS, ODH_ENFORCES_UNLISTED_DOMAINS}};
  }

  LaunchPlan plan(const SandboxRequest& request) const {
    LaunchPlan plan;
    plan.argv = {"/bin/sh", "-c", kOutside, "sh"};
    plan.argv.insert(plan.argv.end(), request.argv.begin(), request.argv.end());
    plan.env = {"PORT=" + std::to_string(request.proxy_port)};
    for (const std::string& variable : request.env) {
      if (variable.starts_with("PATH=")) plan.env.push_back(variable);
    }
    plan.private_files = {{"odh.profile", profile_for(request)}, {"inside.sh", kInside}};
    return plan;
  }

 private:
  Host host_;
};

}  // namespace

ODH_PLUGIN(Firejail, SandboxInterface)
