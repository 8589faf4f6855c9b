#include "setup/probes.h"

#include <Poco/Exception.h>
#include <Poco/Net/HTTPBasicCredentials.h>
#include <Poco/Net/HTTPClientSession.h>
#include <Poco/Net/HTTPRequest.h>
#include <Poco/Net/HTTPResponse.h>
#include <Poco/URI.h>

#include <iterator>

#include "base/clock.h"
#include "base/random.h"
#include "base/socket.h"
#include "setup/changes.h"
#include "setup/processes.h"

namespace odh::setup {
namespace {

constexpr int kPatienceMs = 60'000;

struct OpenCodeServer {
  std::uint16_t port = local_port(listen_tcp(Endpoint::loopback_v4(0)).get());
  std::string password = to_hex(random_bytes(24));

  /// Null if it is not listening yet, or answers with its web page.
  Json get(const std::string& path, const std::string& project, std::int64_t wait_ms) const try {
    Poco::Net::HTTPClientSession session("127.0.0.1", port);
    session.setTimeout(std::max<std::int64_t>(wait_ms, 1) * 1000);
    Poco::Net::HTTPRequest request("GET", path, "HTTP/1.1");
    Poco::Net::HTTPBasicCredentials("opencode", password).authenticate(request);
    std::string directory;
    Poco::URI::encode(project, "", directory);
    request.set("x-opencode-directory", directory);
    session.sendRequest(request);
    Poco::Net::HTTPResponse response;
    const std::string body(std::istreambuf_iterator<char>(session.receiveResponse(response)), {});
    if (response.getStatus() >= 400 && response.getStatus() != 404) {
      throw Error("OpenCode cannot load this project: " + body.substr(0, 400));
    }
    return response.getContentType().starts_with("application/json") ? parse_json(body) : Json();
  } catch (const Poco::Exception&) {
    return {};
  }

  /// Asking makes it load the project: V1 before it answers, and V2 afterwards.
  bool has_loaded(const std::string& project, std::int64_t deadline) const {
    if (get("/experimental/tool/ids", project, deadline - steady_ms()).is_array()) return true;
    const Json plugins = get("/api/plugin", project, deadline - steady_ms());
    const Json* list = plugins.find("data");
    return list != nullptr && list->is_array() && !list->as_array().empty();
  }
};

/// Adds what arrives within `wait_ms` to `said`. Throws Error once the program has ended.
void listen_to(const Pipe& output, std::string& said, std::int64_t wait_ms,
               const std::string& name) {
  if (!wait_readable(output.read.get(), static_cast<int>(std::max<std::int64_t>(wait_ms, 0))))
    return;
  const std::string more = read_some(output.read.get(), 1 << 16);
  if (more.empty()) throw Error(name + " did not start: " + std::string(trim(said.substr(0, 600))));
  said += more;
}

}  // namespace

std::optional<Json> opencode_report(const std::string& program, Environment env,
                                    const std::string& project, const std::string& scratch) {
  constexpr int kPauseMs = 100, kSettleMs = 2000;
  const OpenCodeServer server;
  const std::string file = scratch + "/load-report-" + std::to_string(server.port);
  write_settings(file, std::nullopt);
  env.set("ODH_LOAD_REPORT", file);
  env.set("OPENCODE_SERVER_USERNAME", "opencode");
  env.set("OPENCODE_SERVER_PASSWORD", server.password);
  env.set("OPENCODE_PASSWORD", server.password);
  env.set("OPENCODE_DISABLE_AUTOUPDATE", "1");
  env.set("OPENCODE_DISABLE_MODELS_FETCH", "1");
  Pipe output = make_pipe();
  const Background running(
      {{program, "serve", "--hostname", "127.0.0.1", "--port", std::to_string(server.port)},
       env.entries(),
       {-1, output.write.get(), output.write.get()}});
  output.write.reset();

  std::string said;
  bool loaded = false;
  for (std::int64_t deadline = steady_ms() + kPatienceMs; steady_ms() < deadline;) {
    listen_to(output, said, kPauseMs, "OpenCode");
    if (!loaded && said.find("listening") != std::string::npos &&
        server.has_loaded(project, deadline)) {
      loaded = true;
      deadline = steady_ms() + kSettleMs;
    }
    if (const auto report = read_settings(file); report && report->ends_with('}')) {
      write_settings(file, std::nullopt);
      return parse_json(*report);
    }
  }
  if (!loaded) throw Error("OpenCode did not load this project within a minute.");
  return std::nullopt;
}

Json::Array codex_hooks(const std::string& program, const Environment& env,
                        const std::string& project) {
  Pipe input = make_pipe(), output = make_pipe();
  const Background running({{program, "app-server"},
                            env.entries(),
                            {input.read.get(), output.write.get(), output.write.get()}});
  output.write.reset();
  write_all(input.write.get(),
            R"({"id":1,"method":"initialize","params":{"clientInfo":{"name":"odh","version":"1"}}})"
            "\n{\"method\":\"initialized\"}\n"
            R"({"id":2,"method":"hooks/list","params":{"cwds":[)" +
                Json(project).dump() + "]}}\n");
  std::string said;
  for (const std::int64_t deadline = steady_ms() + kPatienceMs; steady_ms() < deadline;) {
    listen_to(output, said, deadline - steady_ms(), "Codex");
    const std::size_t start = said.find(R"({"id":2,)"), end = said.find('\n', start);
    if (end == std::string::npos) continue;
    const Json answer = parse_json(said.substr(start, end - start));
    if (!answer.find("result")) throw Error("Codex cannot list its hooks: " + answer.dump());
    Json::Array hooks;
    for (const Json& folder : answer.at("result").at("data").as_array()) {
      for (const Json& hook : folder.at("hooks").as_array()) hooks.push_back(hook);
    }
    return hooks;
  }
  throw Error("Codex did not list its hooks within a minute.");
}

}  // namespace odh::setup
