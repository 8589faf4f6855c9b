#include "srt-win/installation.h"

#include <algorithm>
#include <boost/json/parse.hpp>

namespace odh::sandbox::srt_win {
namespace {

namespace json = boost::json;

/// Null unless the program succeeded and printed JSON.
json::value answer_of(const sdk::Outcome& outcome) {
  boost::system::error_code ignored;
  return outcome.status == 0 && !outcome.timed_out ? json::parse(outcome.out, ignored) : nullptr;
}

/// Null if there is no such member.
json::value at(const json::value& answer, const char* pointer) {
  boost::system::error_code ignored;
  const json::value* found = answer.find_pointer(pointer, ignored);
  return found != nullptr ? *found : nullptr;
}

void read_filters(const json::value& wfp, Installation& found) {
  const json::value state = at(wfp, "/state");
  if (state == "installed") found.filters = Filters::installed;
  if (state == "cannot-read") found.filters = Filters::unreadable;
  const json::value first = at(wfp, "/port_range/0"), last = at(wfp, "/port_range/1");
  if (first.is_int64() && last.is_int64()) {
    found.first_port = first.get_int64();
    found.last_port = last.get_int64();
  }
}

}  // namespace

Installation examine(const std::string& program,
                     const std::function<sdk::Outcome(const sdk::Strings& argv)>& run) {
  Installation found{program};
  const json::value status = answer_of(run({program, "status"}));
  if (at(status, "/user").is_object()) {
    found.generation = Generation::user;
    const json::value sid = at(status, "/user/user/sid"),
                      opened = at(status, "/user/profile_grant");
    if (sid.is_string()) found.user_sid = sid.get_string();
    found.profile_is_open = !opened.is_null() && at(opened, "/state") != "none";
    const json::value names = at(status, "/user/capabilities");
    const auto has = [&](const char* name) {
      return names.is_array() && std::ranges::count(names.get_array(), json::value(name)) != 0;
    };
    if (at(status, "/user/user/exists") == true && at(status, "/user/cred_present") == true &&
        sid.is_string()) {
      const bool is_recent =
          has("exec-holder") && has("read-deny-except") && has("kept-grant-holders");
      found.setup = is_recent ? Setup::done : Setup::outdated;
    }
    read_filters(at(status, "/wfp"), found);
    return found;
  }
  const json::value group =
      at(answer_of(run({program, "group", "status", "--name", kGroup})), "/state");
  if (!group.is_string()) return found;
  found.generation = Generation::group;
  if (group == "ready") found.setup = Setup::done;
  if (group == "created-not-on-token") found.setup = Setup::needs_login;
  read_filters(answer_of(run({program, "wfp", "status"})), found);
  return found;
}

sdk::Strings verify_command(const Installation& found, std::uint16_t port) {
  return {found.program,
          "wfp",
          "verify",
          "--target",
          "127.0.0.1:" + std::to_string(port),
          "--write-restricted-token"};
}

std::string verify_failure(const sdk::Outcome& outcome) {
  if (at(answer_of(outcome), "/egress_probe") == "blocked") return {};
  if (outcome.timed_out) return "`wfp verify` did not end in time, as can happen on its first use";
  if (outcome.status == 3) return "its firewall filters let a connection through";
  if (outcome.status == 18) return "it needs the Secondary Logon service, which is off";
  if (outcome.status == 19) return "it was installed with --allow-loopback";
  return "`wfp verify` ended with status " + std::to_string(outcome.status) + ": " +
         outcome.err.substr(0, outcome.err.find_first_of("\r\n"));
}

sdk::Probe assess(const Installation& found) {
  if (found.generation == Generation::unknown)
    return {false, found.program + " answers neither `status` nor `group status`", kHowToGet};
  const bool is_older = found.generation == Generation::group;
  const std::string title = is_older ? "the older srt-win" : "srt-win";
  if (found.setup == Setup::missing || found.filters == Filters::missing) {
    const std::string install = "run `\"" + found.program + "\" install";
    return {false, title + " is not set up",
            is_older ? install + " --name " + kGroup + "` as an administrator, then log out and in"
                     : install + "`, and accept the prompt for an administrator's rights"};
  }
  if (found.setup == Setup::needs_login)
    return {false, title + " was set up after this login", "log out and in"};

  if (found.setup == Setup::outdated)
    return {false, found.program + " is older than the srt-win of srt 0.0.84", kHowToGet};

  sdk::Probe probe{true, title};
  // The current generation's filters are put to the test, which takes no special rights.
  if (!is_older || found.filters == Filters::installed) {
    probe.enforces = {ODH_ENFORCES_NETWORK, ODH_ENFORCES_DOMAIN_PORTS,
                      ODH_ENFORCES_UNLISTED_DOMAINS};
  } else {
    probe.detail += ", whose network filters only an administrator can confirm";
  }
  if (is_older) return probe;
  // To connect to a Unix socket takes the right to write its file.
  probe.enforces.insert(probe.enforces.end(),
                        {ODH_ENFORCES_WRITES, ODH_ENFORCES_UNIX_SOCKETS,
                         ODH_ENFORCES_WORKSPACE_SECRETS, ODH_ENFORCES_WORKSPACE_DENIALS});
  if (found.profile_is_open) {
    probe.detail += ", which may read your profile until you run its `profile forget`";
  } else {
    probe.enforces.emplace_back(ODH_ENFORCES_READS);
  }
  return probe;
}

}  // namespace odh::sandbox::srt_win
