#include "hosted/dialect.h"

namespace odh::hosted {
namespace {

class Version2 : public Dialect {
 public:
  explicit Version2(Server server) : server_(std::move(server)) {}

  /// It has no page for a folder.
  std::string page() const override { return "/"; }
  std::string conversations_page(const std::string& origin) const override {
    return "/server/" + page_segment(origin) + "/session";
  }
  std::string events_path() const override { return "/api/event"; }
  std::string sessions_path() const override { return "/api/session"; }

  Json create(const std::string& title) const override {
    const Json location = Json::Object{{"directory", server_.folder}};
    return call("/session", Json::Object{{"title", title}, {"location", location}});
  }
  Json session(const std::string& id) const override { return call("/session/" + id); }
  Json children(const std::string& id) const override { return call("/session?parentID=" + id); }

  void prompt(const std::string& id, const Prompt& prompt) const override {
    if (!prompt.model.empty()) {
      const auto [provider, name] = provider_and_model(prompt.model);
      const Json model = Json::Object{{"providerID", provider}, {"id", name}};
      call("/session/" + id + "/model", Json::Object{{"model", model}});
    }
    if (!prompt.agent.empty())
      call("/session/" + id + "/agent", Json::Object{{"agent", prompt.agent}});
    call("/session/" + id + "/prompt", Json::Object{{"text", prompt.text}});
  }

  Outcome outcome(const std::string& id) const override {
    const Json now = session(id);
    const std::string outcome = text(member(now, "outcome")),
                      mark = member(now, "time.idle").dump();
    const bool unfinished = amount(member(now, "time.busy")) > amount(member(now, "time.idle"));
    if (outcome == "interrupted" || unfinished) return {"failed", "it was interrupted", mark};
    if (outcome != "failed") return {outcome.empty() ? "new" : "done", "", mark};
    const Json messages = call("/session/" + id + "/message?order=desc&limit=2");
    for (const Json& message : items(messages)) {
      const std::string failure = text(member(message, "error.message"));
      if (!failure.empty()) return {"failed", failure, mark};
    }
    return {"failed", "it stopped before it had answered. Check the model and the agent.", mark};
  }

  void abort(const std::string& id) const override {
    call("/session/" + id + "/interrupt", Json::Object{});
  }

  Json busy() const override { return call("/session/active"); }
  Json questions() const override { return call("/form"); }
  Json permissions() const override { return call("/permission/request"); }
  std::pair<Json, Json> action_and_resources(const Json& permission) const override {
    return {member(permission, "action"), member(permission, "resources")};
  }
  void answer(const Permission& permission, const std::string& choice) const override {
    call("/session/" + permission.conversation + "/permission/" + permission.id + "/reply",
         Json::Object{{"decision", choice}});
  }

 private:
  Json call(const std::string& path, const Json& body = {}) const {
    return member(server_.call("/api" + path, body), "data");
  }

  const Server server_;
};

}  // namespace

std::shared_ptr<const Dialect> version_2(const Server& server) {
  return std::make_shared<Version2>(server);
}

}  // namespace odh::hosted
