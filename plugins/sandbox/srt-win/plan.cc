#include "srt-win/plan.h"

#include <algorithm>
#include <cctype>

#include "common/settings_text.h"

namespace odh::sandbox::srt_win {
namespace {

using sdk::Access;

constexpr std::size_t kLongestLine = 30'000;

std::string comparable(std::string path) {
  for (char& c : path)
    c = c == '\\' ? '/' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return path;
}

bool is_within(const std::string& path, const std::string& folder) {
  return !folder.empty() && is_below(comparable(path) + "/.", comparable(folder));
}

std::string backslashed(std::string path) {
  std::ranges::replace(path, '/', '\\');
  return path;
}

std::string variable(const sdk::SandboxRequest& request, const std::string& lower_name) {
  for (const std::string& entry : request.env) {
    if (comparable(entry).starts_with(lower_name + "=")) return entry.substr(lower_name.size() + 1);
  }
  return {};
}

/// What to put on the disk for the sandbox's user. Windows keeps that user out of other people's
/// profiles, and lets it read most of the rest, where odh may have no right to change anything.
struct Grants {
  Grants(const sdk::SandboxRequest& request, const std::string& profile) {
    std::vector<sdk::PathRule> rules = request.paths;
    // That user has a temp folder of its own.
    std::erase_if(rules, [&](const sdk::PathRule& rule) {
      const auto is = [&](const char* name) {
        return comparable(variable(request, name)) == comparable(rule.path);
      };
      return rule.kind == sdk::Kind::link ||
             (rule.access == Access::write && rule.path != request.workspace &&
              (is("temp") || is("tmp")));
    });
    for (const sdk::PathRule& rule : rules) {
      const Access around = access_around(rules, rule.path);
      const std::string path = backslashed(rule.path);
      const auto holds = [&](const std::string& folder) { return is_within(path, folder); };
      const bool shut = holds(profile) || std::ranges::any_of(deny_read, holds);
      if (rule.access == Access::write) {
        write.push_back(path);
      } else if (rule.access == Access::hidden) {
        if (around != Access::hidden || !shut) deny_read.push_back(path);
      } else if (around == Access::write) {
        deny_write.push_back(path);
      } else if (shut || rule.path == request.private_folder) {
        read.push_back(path);
      }
    }
  }

  std::string json() const {
    return checked_json(R"({"read":)" + json_strings(read) + R"(,"write":)" + json_strings(write) +
                        R"(,"denyRead":)" + json_strings(deny_read) + R"(,"denyWrite":)" +
                        json_strings(deny_write) + "}");
  }

  sdk::Strings read, write, deny_read, deny_write;
};

void add_file_rules(sdk::LaunchPlan& plan, const Installation& found,
                    const sdk::SandboxRequest& request, const std::string& profile) {
  const Grants grants(request, profile);
  const std::string holder = std::to_string(request.caller_pid);
  const auto acl = [&](const char* verb) -> sdk::Strings {
    return {found.program,        "acl",         verb, "--holder-pid", holder,
            "--sandbox-user-sid", found.user_sid};
  };
  // Only a persistent root is closed to the writes of other runs, which are the same user.
  plan.setup = acl("grant");
  plan.setup.emplace_back("--persistent");
  plan.setup_input = grants.json();
  // The denials must outlast the grants.
  plan.teardown = {acl("revoke"),
                   acl("restore"),
                   {found.program, "acl", "forget", "--all", "--unless-held-by-others", holder}};
  plan.argv.insert(plan.argv.end(), {"--quiet", "--held-by", holder, "--write-restricted-token"});
  for (const std::string& root : grants.write)
    plan.argv.insert(plan.argv.end(), {"--write-root", root});
  // The workspace belongs to another user, and Windows' own TLS fails under that token.
  plan.argv.insert(plan.argv.end(),
                   {"--env", "GIT_CONFIG_PARAMETERS='safe.directory=*' 'http.sslBackend=openssl'"});
  plan.kept_variables = {"GIT_CONFIG_PARAMETERS", "TEMP", "TMP", "APPDATA", "LOCALAPPDATA"};
}

void require_out_of_reach(const std::string& program, const std::vector<sdk::PathRule>& rules) {
  Access access = Access::hidden;
  for (const sdk::PathRule& rule : rules) {
    if (is_within(program, rule.path)) access = rule.access;
  }
  if (access != Access::write) return;
  throw std::runtime_error("the command could replace " + program +
                           ". Install srt-win outside the folders that it may write.");
}

}  // namespace

sdk::LaunchPlan plan_for(const Installation& found, const sdk::SandboxRequest& request,
                         const std::string& profile) {
  if (const sdk::Probe state = assess(found); !state.works)
    throw std::runtime_error(state.detail + ": " + state.fix);
  require_out_of_reach(found.program, request.paths);
  sdk::LaunchPlan plan{{found.program, "exec"}};
  plan.proxy_ports = std::to_string(found.first_port) + "-" + std::to_string(found.last_port);
  if (found.generation == Generation::group) {
    plan.argv.insert(plan.argv.end(), {"--name", kGroup});
  } else {
    add_file_rules(plan, found, request, profile);
  }
  plan.argv.insert(plan.argv.end(), {"--", backslashed(request.argv.at(0))});
  plan.argv.insert(plan.argv.end(), request.argv.begin() + 1, request.argv.end());

  std::size_t length = 0;
  for (const std::string& word : plan.argv) length += word.size() + 3;  // Two quotes and a space.
  if (length > kLongestLine) {
    throw std::runtime_error("srt-win's command line would pass " + std::to_string(kLongestLine) +
                             " characters. Allow writes to fewer folders.");
  }
  return plan;
}

}  // namespace odh::sandbox::srt_win
