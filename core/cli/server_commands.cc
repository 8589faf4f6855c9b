#include <filesystem>

#include "access/server_lock.h"
#include "access/token_file.h"
#include "api/api.h"
#include "base/descriptor_limit.h"
#include "base/files.h"
#include "base/heap.h"
#include "base/path.h"
#include "base/stop_signals.h"
#include "cli/browser.h"
#include "cli/containers.h"
#include "cli/leftovers.h"
#include "cli/login_service.h"
#include "cli/served_reports.h"
#include "cli/services.h"
#include "cli/setup.h"

namespace odh::cli {
namespace {

constexpr int kStdout = 1, kStderr = 2;

http::Loopback listen_on(std::uint16_t port) try {
  return http::Loopback::listen(port);
} catch (const SystemError& error) {
  throw Error(std::string(error.what()) + ". Choose another port with --port or server.port.");
}

int serve(const Invocation& call) {
  const bool is_service = call.has("--service");
  if (is_service) {
    // It starts in the home folder or the root, which would count as its workspace.
    make_folders(call.locations.state_dir);
    std::filesystem::current_path(call.locations.state_dir);
  }
  const auto port_flag = call.number("--port", 0, 65535);
  const config::Config config = load_config(call);
  hold_stop_signals();
  keep_heap_trimmed();
  raise_descriptor_limit();

  const access::ServerLock lock(call.locations);
  http::Loopback loopback = listen_on(port_flag.value_or(config.port));
  const access::Secrets secrets{access::ensure_token(call.locations), loopback.port};
  lock.announce(secrets.port);

  clear_leftovers(call.locations);
  Services services(call.locations);
  services.runs.listen();
  ServedEnvironments environments(call, services, secrets.port);
  api::Sources sources{services.log, services.events, services.approvals,
                       served_reports(call, services), served_allow(call, services)};
  environments.add_routes(sources);
  const api::Api api(std::move(loopback), call.locations, sources);

  // A service's log is read by others than its user.
  write_all(kStdout,
            "odh running at " + (is_service ? secrets.origin() + "/" : secrets.link()) + "\n");
  if (!call.config_flag.empty()) {
    write_all(kStderr,
              "odh: each command reads its own config. To apply this one to `odh run`, set "
              "ODH_CONFIG or pass --config there too.\n");
  }
  if (!call.has("--no-open") && !is_service) open_in_browser(secrets, safe_env(call));
  wait_for_stop_signal();
  environments.cancel();
  return 0;
}

/// What `odh run` starts when no server answers. Its connection is descriptor 3.
int serve_privately(const Invocation& call) {
  Fd connection(3);
  try {
    std::filesystem::current_path(root_of(Install::current().prefix));
    raise_descriptor_limit();
    Services services(call.locations);
    services.runs.serve_privately(std::move(connection));
    return 0;
  } catch (const std::exception& error) {
    runs::send_refusal(connection, error.what());
    return 1;
  }
}

/// The link hands the token to whoever listens on the port, so they must know it already.
void require_proof(const access::Secrets& secrets) {
  const std::string nonce = access::random_secret();
  const std::string answer = http::get_from_loopback(secrets.port, "/challenge?nonce=" + nonce);
  if (!access::same_secret(answer, secrets.proof(nonce))) {
    throw Error("the program on port " + std::to_string(secrets.port) +
                " is not your odh, so it does not get the link. Stop it, and start `odh serve`.");
  }
}

int open_dashboard(const Invocation& call) {
  load_config(call);
  const std::uint16_t port = find_server(call);
  const access::Secrets secrets{access::read_token(call.locations), port};
  require_proof(secrets);
  write_all(kStdout, "odh running at " + secrets.link() + "\n");
  if (!call.has("--no-open")) open_in_browser(secrets, safe_env(call));
  return 0;
}

int replace_token(const Invocation& call) {
  const config::Config config = load_config(call);
  const std::uint16_t port = access::server_port(call.locations).value_or(config.port);
  const access::Secrets secrets{access::reset_token(call.locations), port};
  write_all(kStdout, "The token is replaced. The new link is " + secrets.link() + "\n");
  return 0;
}

}  // namespace

Commands server_commands() {
  const Option no_open{"--no-open", "", "Print the link without starting a browser"};
  return {
      {.name = "serve",
       .summary = "Run the server and open its dashboard",
       .options = {{"--port", "N", "Listen on this port; 0 takes a free one"},
                   no_open,
                   {"--service", "", "As the login service: open no browser, and print no token"}},
       .run = serve},
      {.name = "private-server", .hidden = true, .run = serve_privately},
      {.name = "open",
       .summary = "Print and open the link of the running server",
       .options = {no_open},
       .run = open_dashboard},
      {.name = "token",
       .summary = "Replace the access token",
       .options = {{"--reset", "", "Sign every browser and script out, and print the new link",
                    true}},
       .run = replace_token},
  };
}

}  // namespace odh::cli
