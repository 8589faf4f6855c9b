// A backend that has bwrap build the file tree, and starts odh's guard inside it.
#include <odh/sandbox.hpp>

namespace {

using namespace odh::sdk;

class Plugin {
 public:
  static constexpr std::string_view name = "@NAME@", version = "0.1.0";
  static constexpr std::string_view description = "A sandbox made with bwrap";
  static constexpr int priority = 0;  // "auto" never takes it: it has to be named.

  // `settings` is the config's plugin.@NAME@ section, as JSON. Throw to refuse it.
  Plugin(Host host, std::string_view /*settings*/) : host_(host) {}

  // Really starts a sandbox. `odh-plugin test` holds it to each capability that it claims.
  Probe probe() const {
    const std::string bwrap = host_.find_program("bwrap");
    if (bwrap.empty()) return {false, "bwrap is not on the PATH", "Install bubblewrap.", {}};
    const Outcome trial =
        host_.run({{bwrap, "--unshare-all", "--ro-bind", "/", "/", "/bin/true"}, {}, {}});
    if (trial.status != 0) return {false, trial.err, "Allow user namespaces.", {}};
    return {true,
            bwrap,
            "",
            {ODH_ENFORCES_WRITES, ODH_ENFORCES_READS, ODH_ENFORCES_NETWORK, ODH_ENFORCES_GUARD}};
  }

  // Runs before every command, and has no side effects.
  LaunchPlan plan(const SandboxRequest& request) const {
    LaunchPlan plan;
    const auto add = [&](const Strings& words) {
      plan.argv.insert(plan.argv.end(), words.begin(), words.end());
    };
    add({host_.find_program("bwrap"), "--unshare-all", "--unshare-user", "--as-pid-1"});
    if (request.network_ready) add({"--share-net"});
    add({"--uid", std::to_string(request.uid), "--gid", std::to_string(request.gid)});
    add({"--cap-drop", "ALL", "--cap-add", "CAP_SYS_ADMIN", "--cap-add", "CAP_SYS_PTRACE"});

    // The sandbox's own /proc and /dev go over the root, and under every other rule.
    for (const PathRule& rule : request.paths) {
      if (rule.path == "/") add(options_for(rule));
    }
    add({"--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"});
    if (!request.terminal.empty()) add({"--dev-bind", request.terminal, "/dev/console"});
    for (const PathRule& rule : request.paths) {
      if (rule.path != "/" && rule.path != "/proc" && rule.path != "/dev") add(options_for(rule));
    }
    // Only now, since bwrap had to make mount points in them.
    for (const PathRule& rule : request.paths) {
      if (rule.access == Access::hidden && rule.kind == Kind::folder)
        add({"--remount-ro", rule.path});
    }
    add({"--"});
    add(request.argv);
    return plan;
  }

 private:
  static Strings options_for(const PathRule& rule) {
    if (rule.kind == Kind::link) return {"--symlink", rule.source, rule.path};
    if (rule.access == Access::hidden) {
      if (rule.kind == Kind::folder) return {"--tmpfs", rule.path};
      return {"--ro-bind", "/dev/null", rule.path};
    }
    return {rule.access == Access::write ? "--bind" : "--ro-bind",
            rule.source.empty() ? rule.path : rule.source, rule.path};
  }

  Host host_;
};

}  // namespace

ODH_PLUGIN(Plugin, SandboxInterface)
