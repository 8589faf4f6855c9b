#include <algorithm>
#include <span>

#include "hosted/dialect.h"

namespace odh::hosted {
namespace {

class Version1 : public Dialect {
 public:
  explicit Version1(Server server) : server_(std::move(server)) {}

  std::string page() const override { return "/" + page_segment(server_.folder) + "/session"; }
  std::string conversations_page(const std::string& /*origin*/) const override { return page(); }
  std::string events_path() const override { return "/global/event"; }
  std::string sessions_path() const override { return "/session"; }

  Json create(const std::string& title) const override {
    return server_.call("/session", Json::Object{{"title", title}});
  }
  Json session(const std::string& id) const override { return server_.call("/session/" + id); }
  Json children(const std::string& id) const override {
    return server_.call("/session/" + id + "/children");
  }

  /// It would accept an unknown model or agent, and then leave no trace of why nothing happened.
  void prompt(const std::string& id, const Prompt& prompt) const override {
    const Json part = Json::Object{{"type", "text"}, {"text", prompt.text}};
    Json::Object body = {{"parts", Json::Array{part}}};
    if (!prompt.model.empty()) {
      const auto [provider, model] = provider_and_model(prompt.model);
      const Json known = server_.call("/config/providers");
      const auto has_it = [&, &provider = provider, &model = model](const Json& it) {
        return text(member(it, "id")) == provider && member(it, "models").find(model) != nullptr;
      };
      if (std::ranges::none_of(items(member(known, "providers")), has_it))
        throw Error("OpenCode has no model " + printable(prompt.model) +
                    ". Its provider may lack a key.");
      body.emplace_back("model", Json::Object{{"providerID", provider}, {"modelID", model}});
    }
    if (!prompt.agent.empty()) {
      const Json known = server_.call("/agent");
      const auto is_it = [&](const Json& it) { return text(member(it, "name")) == prompt.agent; };
      if (std::ranges::none_of(items(known), is_it))
        throw Error("OpenCode has no agent " + printable(prompt.agent));
      body.emplace_back("agent", prompt.agent);
    }
    server_.call("/session/" + id + "/prompt_async", body);
  }

  Outcome outcome(const std::string& id) const override {
    const Json messages = server_.call("/session/" + id + "/message?limit=1");
    if (items(messages).empty()) return {"new"};
    const Json& last = member(items(messages).back(), "info");
    if (text(member(last, "role")) != "assistant")
      return {"failed", "it stopped before it had answered"};
    const std::string mark = text(member(last, "id")), error = text(member(last, "error.name"));
    if (error == "MessageAbortedError" ||
        (error.empty() && member(last, "time.completed").is_null()))
      return {"failed", "it was interrupted", mark};
    const std::string message = text(member(last, "error.data.message"));
    return {error.empty() ? "done" : "failed", message.empty() ? error : message, mark};
  }

  void abort(const std::string& id) const override {
    server_.call("/session/" + id + "/abort", Json::Object{});
  }

  Json busy() const override { return server_.call("/session/status"); }
  Json questions() const override { return still_asked("/question"); }
  Json permissions() const override { return still_asked("/permission"); }
  std::pair<Json, Json> action_and_resources(const Json& permission) const override {
    return {member(permission, "permission"), member(permission, "patterns")};
  }
  void answer(const Permission& permission, const std::string& choice) const override {
    server_.call("/permission/" + permission.id + "/reply", Json::Object{{"reply", choice}});
  }

 private:
  /// It goes on listing the requests of an aborted turn, ahead of newer ones.
  Json still_asked(const std::string& path) const {
    constexpr std::size_t kMostChecked = 64;
    const Json reply = server_.call(path);
    const std::span<const Json> all = items(reply);
    Json::Array asked;
    for (const Json& request : all.last(std::min(all.size(), kMostChecked))) {
      if (!is_over(request)) asked.push_back(request);
    }
    return asked;
  }

  bool is_over(const Json& request) const {
    const std::string message = text(member(request, "tool.messageID"));
    if (message.empty()) return false;
    const auto exchange =
        server_.send("/session/" + checked_id(text(member(request, "sessionID"))) + "/message/" +
                     checked_id(message));
    return exchange->status() == 404 ||
           !member(json_of(*exchange), "info.time.completed").is_null();
  }

  const Server server_;
};

}  // namespace

std::shared_ptr<const Dialect> version_1(const Server& server) {
  return std::make_shared<Version1>(server);
}

}  // namespace odh::hosted
