#include "base/number.h"
#include "base/path.h"
#include "service/manager.h"

namespace odh::service {
namespace {

class Systemd : public Manager {
 public:
  explicit Systemd(const Environment& env) : Manager(env, "systemctl") {}

  State state() const override {
    using enum State::Phase;
    const std::string shown =
        order({"--user", "show", "--property=ActiveState,SubState,MainPID", kUnit});
    const std::string active = field_of(shown, "ActiveState=");
    // It is between two tries.
    const bool retries = field_of(shown, "SubState=").starts_with("auto-restart");
    return {active == "failed" || retries ? failed
            : active == "active"          ? running
            : active == "activating"      ? starting
            : active.empty()              ? unknown
                                          : stopped,
            parse_integer(field_of(shown, "MainPID=")).value_or(0)};
  }

  std::string name() const override { return "systemd"; }
  std::string file() const override {
    return join_path(parent_of(Locations::from(env()).config_dir), "systemd/user/") + kUnit;
  }
  std::string log_command() const override { return "journalctl --user -u opendevhub"; }

  Strings lacking(const Strings& names) const override {
    Strings left = names;
    const std::string shown = left.empty() ? "" : order({"--user", "show-environment"});
    std::erase_if(left, [&](const std::string& it) { return !field_of(shown, it + "=").empty(); });
    return left;
  }
  std::string import_command(const Strings& names) const override {
    return "systemctl --user import-environment " + join(names, " ");
  }

 private:
  std::string text_of(const Job& job) const override { return systemd_unit(job); }

  void start() const override {
    order({"--user", "daemon-reload"});
    // By its path, since the manager may have another XDG_CONFIG_HOME.
    order({"--user", "enable", file()});
    clear_failure();
    order({"--user", "restart", kUnit});
  }
  void stop() const override { order({"--user", "disable", "--now", kUnit}); }
  void forget() const override {
    order({"--user", "daemon-reload"});
    clear_failure();
  }

  /// It fails for a unit that is not loaded, which has nothing to clear.
  void clear_failure() const { ask({"--user", "reset-failed", kUnit}); }
};

}  // namespace

std::unique_ptr<Manager> systemd(const Environment& env) {
  return std::make_unique<Systemd>(env);
}

}  // namespace odh::service
