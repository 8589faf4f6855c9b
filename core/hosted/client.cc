#include "hosted/client.h"

#include <algorithm>
#include <map>
#include <thread>

#include "base/clock.h"
#include "hosted/dialect.h"

namespace odh::hosted {
namespace {

constexpr std::size_t kMostPermissions = 32, kMostResources = 16, kMostSessions = 64;

void add_usage(Conversation& sum, const Json& session) {
  const auto count = [&](const char* key) {
    return static_cast<std::int64_t>(amount(member(member(session, "tokens"), key)));
  };
  sum.cost += amount(member(session, "cost"));
  sum.input_tokens += count("input") + count("cache.read") + count("cache.write");
  sum.output_tokens += count("output") + count("reasoning");
}

}  // namespace

std::pair<std::string, std::string> provider_and_model(const std::string& name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string::npos)
    throw UsageError("write the model " + printable(name) + " as PROVIDER/MODEL");
  return {name.substr(0, slash), name.substr(slash + 1)};
}

std::string page_segment(const std::string& text) {
  std::string encoded = egress::base64(text);
  std::ranges::replace(encoded, '+', '-');
  std::ranges::replace(encoded, '/', '_');
  std::erase(encoded, '=');
  return encoded;
}

Json to_json(const Permission& permission) {
  return Json::Object{{"id", permission.id},
                      {"conversation", permission.conversation},
                      {"title", permission.title},
                      {"action", permission.action},
                      {"resources", permission.resources}};
}

Client::Client(Server server) : server_(std::move(server)) {
  // Each answers the other's path with its web page.
  for (const auto& [path, dialect] :
       {std::pair{"/global/health", &version_1}, {"/api/info", &version_2}}) {
    version_ = text(member(server_.call(path), "version")).substr(0, 40);
    if (version_.empty()) continue;
    dialect_ = dialect(server_);
    return;
  }
  throw Error("the program answers as neither OpenCode 1 nor OpenCode 2");
}

std::string Client::page() const {
  return dialect_->page();
}

std::string Client::page(const std::string& conversation, const std::string& origin) const {
  return dialect_->conversations_page(origin) + "/" + checked_id(conversation);
}

bool Client::has(const std::string& conversation) const {
  return server_.send(dialect_->sessions_path() + "/" + checked_id(conversation))->status() != 404;
}

std::string Client::create(const std::string& title) const {
  return checked_id(text(member(dialect_->create(title), "id")));
}

void Client::prompt(const std::string& conversation, const Prompt& prompt) const {
  const std::string before = dialect_->outcome(checked_id(conversation)).mark;
  dialect_->prompt(conversation, prompt);
  for (const std::int64_t deadline = steady_ms() + server_.timeout_ms; steady_ms() < deadline;) {
    if (contains(busy(), conversation)) return;
    if (!contains({"", before}, dialect_->outcome(conversation).mark)) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  throw Error(
      "OpenCode took the prompt, but did not begin. Check that it has a model and its key.");
}

Conversation Client::show(const std::string& conversation) const {
  Conversation now{"working"};
  if (!contains(busy(), checked_id(conversation))) {
    const Outcome outcome = dialect_->outcome(conversation);
    // A turn that has begun meanwhile would look cut short.
    if (!contains(busy(), conversation)) now = {outcome.state, outcome.failure};
  }
  add_usage(now, dialect_->session(conversation));
  Strings family = {conversation};
  for (std::size_t at = 0; at < family.size(); ++at) {
    const Json children = dialect_->children(family[at]);
    for (const Json& child : items(children)) {
      if (family.size() == kMostSessions) break;
      family.push_back(checked_id(text(member(child, "id"))));
      add_usage(now, child);
    }
  }
  if (now.state != "working") return now;
  now.permissions = permissions();
  std::erase_if(now.permissions,
                [&](const Permission& it) { return !contains(family, it.conversation); });
  const Json questions = dialect_->questions();
  const auto is_ours = [&](const Json& it) {
    return contains(family, text(member(it, "sessionID")));
  };
  if (!now.permissions.empty() || std::ranges::any_of(items(questions), is_ours))
    now.state = "waiting";
  return now;
}

void Client::abort(const std::string& conversation) const {
  dialect_->abort(checked_id(conversation));
}

Strings Client::busy() const {
  const Json all = dialect_->busy();
  if (!all.is_object()) throw Error("OpenCode does not say which conversations are busy");
  Strings ids;
  for (const auto& [id, status] : all.as_object()) {
    if (text(member(status, "type")) != "idle") ids.push_back(id);
  }
  return ids;
}

std::vector<Permission> Client::untitled_permissions() const {
  const Json all = dialect_->permissions();
  std::vector<Permission> waiting;
  for (const Json& it : items(all)) {
    if (waiting.size() == kMostPermissions) break;
    const auto [action, resources] = dialect_->action_and_resources(it);
    Strings shown;
    for (const Json& resource : items(resources)) {
      if (shown.size() < kMostResources) shown.push_back(text(resource));
    }
    if (const std::size_t more = items(resources).size() - shown.size())
      shown.push_back("… and " + std::to_string(more) + " more");
    waiting.push_back({checked_id(text(member(it, "id"))),
                       checked_id(text(member(it, "sessionID"))), "", text(action), shown});
  }
  return waiting;
}

std::vector<Permission> Client::permissions() const {
  std::vector<Permission> waiting = untitled_permissions();
  std::map<std::string, std::string> titles;
  for (Permission& it : waiting) {
    if (!titles.contains(it.conversation))
      titles[it.conversation] = text(member(dialect_->session(it.conversation), "title"));
    it.title = titles[it.conversation];
  }
  return waiting;
}

bool Client::answer(const std::string& permission, const std::string& choice) const {
  if (!contains({"once", "always", "reject"}, choice))
    throw UsageError("the choice must be once, always or reject");
  const std::vector<Permission> waiting = untitled_permissions();
  const auto found = std::ranges::find(waiting, permission, &Permission::id);
  if (found != waiting.end()) dialect_->answer(*found, choice);
  return found != waiting.end();
}

std::unique_ptr<Exchange> Client::events() const {
  auto stream = server_.send(dialect_->events_path());
  if (stream->status() != 200) throw Error("OpenCode refuses to send its events");
  return stream;
}

}  // namespace odh::hosted
