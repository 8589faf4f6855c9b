// Stands in for srt-win, which needs a firewall and a second user that Wine lacks. It confines
// nothing. It refuses the command lines and the orders of calls that the real program refuses, and
// like the current one it gives the child no stdin and none of its own environment.
//
// Files beside it: `older` selects that generation; `absent`, `leaky` and `grant-fails` each break
// one thing. It keeps its grants there, and writes every call to `calls`.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "base/environment.h"
#include "base/files.h"
#include "base/json.h"
#include "base/number.h"
#include "base/path.h"
#include "base/windows/process.h"

namespace odh {
namespace {

constexpr const char* kSid = "S-1-5-21-1-2-3-1009";

struct Failure {
  int status;
  std::string text;
};

void require(bool holds, int status, const std::string& text) {
  if (!holds) throw Failure{status, text};
}

std::string beside(const std::string& name) {
  return join_path(parent_of(own_program()), name);
}

bool has(const std::string& name) {
  return file_type(beside(name)) != FileType::missing;
}

/// Options end in "=" if they take a value, and then in "!" if required or "*" if they may repeat.
const std::map<std::string, Strings> kCurrent = {
    {"status", {}},
    {"wfp verify", {"--target=!", "--write-restricted-token", "--write-root=*"}},
    {"acl grant", {"--holder-pid=!", "--sandbox-user-sid=!", "--persistent"}},
    {"acl revoke", {"--holder-pid=!", "--sandbox-user-sid=!", "--json"}},
    {"acl restore", {"--holder-pid=!", "--sandbox-user-sid=!", "--json"}},
    {"acl forget", {"--all", "--unless-held-by-others="}},
    {"exec", {"--quiet", "--held-by=", "--write-restricted-token", "--write-root=*", "--env=*"}}};
const std::map<std::string, Strings> kOlder = {
    {"group status", {"--name="}}, {"wfp status", {}}, {"exec", {"--name="}}};

struct Call {
  explicit Call(const Strings& args) {
    const auto& commands = has("older") ? kOlder : kCurrent;
    auto word = args.begin();
    while (!commands.contains(name)) {
      require(word != args.end(), 2, "unrecognized subcommand");
      name += (name.empty() ? "" : " ") + *word++;
    }
    const Strings& known = commands.at(name);
    for (; word != args.end() && *word != "--"; ++word) {
      const std::string& flag = *word;
      const bool repeats = contains(known, flag + "=*");
      const bool valued = repeats || contains(known, flag + "=") || contains(known, flag + "=!");
      require(valued || contains(known, flag), 2, "unexpected argument " + flag);
      require(repeats || !options.contains(flag), 2, flag + " cannot be used multiple times");
      if (valued) {
        ++word;
        require(word != args.end() && !word->starts_with('-'), 2, flag + " needs a value");
      }
      options[flag].push_back(*word);
    }
    if (word != args.end()) target.assign(word + 1, args.end());
    require(target.empty() != (name == "exec"), 2, "exec, and nothing else, takes a target");
    for (const std::string& option : known)
      require(!option.ends_with('!') || options.contains(option.substr(0, option.size() - 2)), 2,
              option + " is required");
    for (const char* flag : {"--holder-pid", "--held-by", "--unless-held-by-others"})
      require(!options.contains(flag) || parse_integer(value(flag)), 2, "invalid process id");
    require(!options.contains("--sandbox-user-sid") || value("--sandbox-user-sid") == kSid, 1,
            "unknown SID");
  }
  std::string value(const std::string& flag) {
    return options[flag].empty() ? "" : options[flag][0];
  }

  std::string name;
  std::map<std::string, Strings> options;
  Strings target;
};

void grant(Call& call, const std::string& input) {
  const Handle holder(::OpenProcess(SYNCHRONIZE, FALSE, std::stoi(call.value("--holder-pid"))));
  require(holder && ::WaitForSingleObject(holder.get(), 0) == WAIT_TIMEOUT, 26,
          "the holder has ended");
  const Json lists = parse_json(input);
  for (const auto& [key, paths] : lists.as_object()) {
    require(contains({"read", "write", "denyRead", "denyWrite"}, key), 1, "unknown field " + key);
    for (const std::string& path : paths.as_strings())
      require(is_absolute(with_slashes(path)) && file_type(path) != FileType::missing, 2,
              "skipped " + path);
  }
  replace_file(beside("grant-" + call.value("--holder-pid")), input);
  require(!has("grant-fails"), 2, "skipped a path that another user owns");
}

Strings environment_for(Call& call) {
  const auto granted = read_file(beside("grant-" + call.value("--held-by")), 1 << 20);
  require(!granted || call.options.contains("--write-restricted-token"), 20,
          "a persistent grant exists");
  const Json lists = parse_json(granted.value_or(R"({"write":[]})"));
  for (const std::string& root : call.options["--write-root"])
    require(contains(lists.at("write").as_strings(), root), 1, "no capability SID for " + root);
  Strings env = {"USERNAME=srt-sandbox", "TEMP=" + beside("sandbox-temp")};
  for (const std::string& entry : call.options["--env"]) {
    require(entry.find('=') != std::string::npos, 1, "--env takes KEY=VALUE");
    env.push_back(entry);
  }
  return env;
}

int act(Call call, const std::string& input) {
  const std::string wfp = R"({"state":"installed","port_range":[60080,60089]})";
  if (call.name == "status") {
    std::cout
        << R"({"user":{"user":{"exists":)" << (has("absent") ? "false" : "true") << R"(,"sid":")"
        << kSid << R"("},"cred_present":true,"profile_grant":{"state":"none"},"capabilities":)"
        << R"(["exec-holder","read-deny-except","kept-grant-holders"]},"wfp":{"state":"cannot-read"}})";
  } else if (call.name == "group status") {
    std::cout << (has("absent") ? R"({"state":"absent"})" : R"({"state":"ready"})");
  } else if (call.name == "wfp status") {
    std::cout << wfp;
  } else if (has("absent")) {
    throw Failure{15, "the sandbox install cannot be used"};
  } else if (call.name == "wfp verify") {
    const int port = std::stoi(call.value("--target").substr(std::size("127.0.0.1")));
    const bool passes = has("leaky") || (port >= 60080 && port <= 60089);
    std::cout << R"({"egress_probe":")" << (passes ? "connected" : "blocked") << "\"}";
    return passes ? 3 : 0;
  } else if (call.name == "acl grant") {
    grant(call, input);
  } else if (call.name == "acl revoke") {
    std::filesystem::remove(beside("grant-" + call.value("--holder-pid")));
  } else if (call.name == "exec") {
    const bool older = has("older");
    return wait_for(spawn({call.target,
                           older ? current_environment_entries() : environment_for(call),
                           {older ? 0 : -1, 1, 2}}));
  }
  return 0;
}

}  // namespace
}  // namespace odh

int main(int count, char** words) try {
  using namespace odh;
  const Strings args(words + 1, words + count);
  const std::string input = contains(args, "grant") ? read_up_to(0, 1 << 20) : "";
  std::ofstream(beside("calls"), std::ios::app)
      << Json(Json::Object{{"args", args}, {"input", input}}).dump() + "\n";
  return act(Call(args), input);
} catch (const odh::Failure& failure) {
  std::cerr << "srt-win: error: " << failure.text << "\n";
  return failure.status;
} catch (const std::exception& error) {
  std::cerr << "srt-win: error: " << error.what() << "\n";
  return 1;
}
