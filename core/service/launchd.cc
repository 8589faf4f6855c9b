#include <chrono>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/number.h"
#include "service/manager.h"

namespace odh::service {
namespace {

class Launchd : public Manager {
 public:
  explicit Launchd(const Environment& env)
      : Manager(env, "launchctl"), locations_(Locations::from(env)) {}

  State state() const override {
    using enum State::Phase;
    const Captured shown = ask({"print", target_});
    if (shown.status != 0) {
      order({"print-disabled", domain_});  // Throws if it is the domain that is missing.
      return {stopped};
    }
    if (const auto pid = parse_integer(field_of(shown.out, "pid = "))) return {running, *pid};
    const std::string last = field_of(shown.out, "last exit code = ");
    return {last == "0" ? stopped : last.empty() ? unknown : last[0] == '(' ? starting : failed};
  }

  std::string name() const override { return "launchd"; }
  std::string file() const override {
    return locations_.home + "/Library/LaunchAgents/" + kLabel + ".plist";
  }
  std::string log_command() const override { return "tail " + shell_quote(log_file()); }

  Strings lacking(const Strings& names) const override {
    Strings left = names;
    std::erase_if(left,
                  [&](const std::string& it) { return !trim(ask({"getenv", it}).out).empty(); });
    return left;
  }
  std::string import_command(const Strings& names) const override {
    Strings commands;
    for (const std::string& it : names) {
      commands.push_back(("launchctl setenv " + it).append(" \"$").append(it).append("\""));
    }
    return join(commands, "; ");
  }

 private:
  std::string log_file() const { return locations_.state_dir + "/service.log"; }
  std::string text_of(const Job& job) const override { return launchd_agent(job, log_file()); }
  bool is_loaded() const { return ask({"print", target_}).status == 0; }

  void start() const override {
    stop();
    make_folders(locations_.state_dir);
    order({"enable", target_});
    order({"bootstrap", domain_, file()});
  }

  /// `bootout` may return, and even fail, while the job is still ending. launchd kills it after 20
  /// s.
  void stop() const override {
    if (!is_loaded()) return;
    const Captured done = ask({"bootout", target_});
    for (int tries = 0; is_loaded(); ++tries) {
      if (tries == 250) {
        throw Error("launchd does not stop the service: " + printable(trim(done.err)) +
                    ". Try `launchctl bootout " + target_ + "`.");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }

  const Locations locations_;
  const std::string domain_ = "gui/" + std::to_string(own_user_id());
  const std::string target_ = domain_ + "/" + kLabel;
};

}  // namespace

std::unique_ptr<Manager> launchd(const Environment& env) {
  return std::make_unique<Launchd>(env);
}

}  // namespace odh::service
