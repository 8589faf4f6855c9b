// Every connection here is to a server of this process, on loopback or in the rig's home folder.
#include <odh/sandbox.h>

#include "base/channel.h"
#include "http/loopback.h"
#include "plugin_tool/posix/claims.h"
#include "plugin_tool/posix/witness.h"

namespace odh::plugin_tool {
namespace {

using Policy = Json::Object;

Strings curl(const std::string& option, const std::string& value, const std::string& host) {
  return {"curl", "-qsS", "--max-time", "10", option, value, "http://" + host + "/"};
}

struct WebServer {
  http::Loopback loopback = http::Loopback::listen(0);
  Witness witness{std::move(loopback.listeners.front()), kMark};
  std::string address = "127.0.0.1:" + std::to_string(loopback.port);

  Strings through_proxy() const { return curl("--noproxy", "", address); }
  Strings directly() const { return curl("--noproxy", "*", address); }
};

struct SocketServer {
  explicit SocketServer(const std::string& path) : path(path), witness(listen_unix(path), kMark) {}

  Strings client() const {
    Strings argv = curl("--noproxy", "*", "localhost");
    argv.insert(argv.end(), {"--unix-socket", path});
    return argv;
  }

  std::string path;
  Witness witness;
};

void check_reach(const Rig& rig, const Strings& client, const std::string& server,
                 const Policy& allowing, const Policy& denying) {
  expect_twins("reach " + server, allowing, denying,
               [&](const Policy& policy) { return shows_mark(rig.run(client, policy)); });
}

/// For what no policy need allow: the twin is the same client with no sandbox.
void check_unreachable(const Rig& rig, const Strings& client, const std::string& server) {
  const Captured outside = rig.run_outside(client);
  expect(shows_mark(outside), "curl cannot reach " + server + " even unconfined: " + outside.err);
  expect(!shows_mark(rig.run(client)), "a command could reach " + server);
}

void check_no_way_around(const Rig& rig, const WebServer& server) {
  check_unreachable(rig, server.directly(), "the host's loopback without the proxy");
}

void confines_network(const Rig& rig) {
  const WebServer server;
  const Policy listed = rule("domains", {"127.0.0.1"});
  check_no_way_around(rig, server);
  for (const Policy& denying : {Policy{}, rule("domains", {}),
                                Policy{listed.front(), {"deny_domains", Strings{"127.0.0.1"}}}}) {
    check_reach(rig, server.through_proxy(), "a server through the proxy", listed, denying);
  }
}

void tells_ports_apart(const Rig& rig) {
  const WebServer server, other;
  check_no_way_around(rig, server);
  check_reach(rig, server.through_proxy(), server.address, rule("domains", {server.address}),
              rule("domains", {other.address}));
}

void asks_about_hosts(const Rig& rig) {
  const WebServer server;
  check_no_way_around(rig, server);
  check_reach(rig, server.through_proxy(), "an unlisted host", {{"unlisted_domains", "ask"}},
              {{"unlisted_domains", "deny"}});
}

void forwards_host_ports(const Rig& rig) {
  const WebServer server;
  check_reach(rig, server.directly(), server.address,
              {{"host_ports", Json::Array{server.loopback.port}}}, {});
}

void bans_sockets(const Rig& rig) {
  const SocketServer server(rig.home() + "/host.sock");
  check_unreachable(rig, server.client(), "a Unix socket of the host's");
}

void allows_listed_sockets(const Rig& rig) {
  const SocketServer server(rig.workspace() + "/host.sock");
  check_reach(rig, server.client(), server.path, rule("allow_unix_sockets", {server.path}), {});
}

}  // namespace

std::vector<Claim> network_claims() {
  return {
      {ODH_ENFORCES_NETWORK, "only listed hosts can be reached", confines_network},
      {ODH_ENFORCES_DOMAIN_PORTS, "an entry's port narrows it", tells_ports_apart},
      {ODH_ENFORCES_UNLISTED_DOMAINS, "an unlisted host can be approved", asks_about_hosts},
      {ODH_ENFORCES_HOST_PORTS, "only listed ports lead to the host", forwards_host_ports},
      {ODH_ENFORCES_UNIX_SOCKETS, "the host's Unix sockets are out of reach", bans_sockets},
      {ODH_ENFORCES_ALLOW_UNIX_SOCKETS, "only a listed socket is in reach", allows_listed_sockets},
  };
}

}  // namespace odh::plugin_tool
