#include "srt-win/installation.h"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <cctype>

namespace odh::sandbox::srt_win {
namespace {

namespace json = boost::json;

/// Null unless the program succeeded and printed JSON.
json::value answer_of(const sdk::Outcome& outcome) {
  json::error_code ignored;
  return outcome.status == 0 && !outcome.timed_out ? json::parse(outcome.out, ignored) : nullptr;
}

/// Null if there is no such member.
json::value at(const json::value& answer, const char* pointer) {
  json::error_code ignored;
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

bool is_absolute(const std::string& path) {
  const bool on_drive = path.size() > 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 &&
                        path[1] == ':' && (path[2] == '\\' || path[2] == '/');
  return on_drive || path.starts_with("\\\\");
}

}  // namespace

std::string choose_program(const std::string& variable, const std::string& on_path) {
  if (variable.empty()) {
    if (on_path.empty())
      throw std::runtime_error("srt-win is not on the PATH, and SRT_WIN_PATH is not set");
    return on_path;
  }
  // A relative path could lead to a program that the workspace supplies.
  if (!is_absolute(variable))
    throw std::runtime_error("SRT_WIN_PATH is not an absolute path: " + variable);
  return variable;
}

Installation examine(const std::string& program,
                     const std::function<sdk::Outcome(const sdk::Strings& argv)>& run) {
  Installation found{program};
  const json::value status = answer_of(run({program, "status"}));
  if (at(status, "/user").is_object()) {
    found.generation = Generation::user;
    if (at(status, "/user/user/exists") == true && at(status, "/user/cred_present") == true)
      found.setup = Setup::done;
    const json::value names = at(status, "/user/capabilities");
    const auto has = [&](const char* name) {
      return names.is_array() && std::ranges::count(names.get_array(), json::value(name)) != 0;
    };
    found.denies_files = has("exec-holder") && has("read-deny-except");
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

  // "writes" and "reads" would take `acl grant` before the run and `acl revoke` after it, and a
  // plan is one command line.
  sdk::Probe probe{true, title};
  if (found.filters == Filters::installed) {
    probe.enforces = {ODH_ENFORCES_NETWORK, ODH_ENFORCES_DOMAIN_PORTS,
                      ODH_ENFORCES_UNLISTED_DOMAINS};
  } else {
    probe.detail += ", whose network filters only an administrator can confirm";
  }
  if (found.denies_files) {
    probe.enforces.insert(probe.enforces.end(),
                          {ODH_ENFORCES_WORKSPACE_SECRETS, ODH_ENFORCES_WORKSPACE_DENIALS});
  }
  return probe;
}

}  // namespace odh::sandbox::srt_win
