#include "setup/codex_limits.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "base/files.h"
#include "base/path.h"
#include "base/spawn.h"
#include "plugin_host/host.h"
#include "setup/changes.h"
#include "setup/hooks.h"
#include "setup/shell_words.h"

namespace odh::setup {
namespace {

struct Rules {
  Rules(const Environment& env, const std::string& workspace) {
    for (const std::string& folder :
         {agent_folder(env, "codex"), workspace + "/.codex", std::string("/etc/codex")}) {
      for (const FolderEntry& entry : list_folder(folder + "/rules")) {
        const std::string file = folder + "/rules/" + entry.name;
        if (!file.ends_with(".rules") || file == codex_rules_file(env)) continue;
        const std::string content = read_settings(file).value_or("");
        if (content.find("prompt") != std::string::npos ||
            content.find("forbidden") != std::string::npos) {
          restrictions += content;
        }
        flags.insert(flags.end(), {"--rules", file});
      }
    }
  }

  bool may_restrict(const std::string& program) const {
    return restrictions.find(program + '"') != std::string::npos ||
           restrictions.find(program + '\'') != std::string::npos;
  }

  std::string restrictions;  ///< The text of the files that can restrict anything.
  Strings flags;
};

/// Codex asks about this unless a rule allows it.
bool is_forced_removal(const Strings& words) {
  return name_of(words[0]) == "rm" && std::ranges::any_of(words, [](const std::string& word) {
           return word == "--force" || (word.starts_with('-') && !word.starts_with("--") &&
                                        word.find('f') != std::string::npos);
         });
}

std::string decision_for(const Environment& env, const Rules& rules, const Strings& words) {
  constexpr int kPatienceMs = 10'000;
  if (rules.flags.empty()) return "";
  const auto codex = find_program("codex", env.get("PATH"));
  if (!codex) throw Error("codex is not on the PATH, and only it can evaluate your rules. Add it.");
  Strings argv = {*codex, "execpolicy", "check", "--resolve-host-executables"};
  argv.insert(argv.end(), rules.flags.begin(), rules.flags.end());
  argv.emplace_back("--");
  argv.insert(argv.end(), words.begin(), words.end());
  const Captured result = run_captured(argv, env.entries(), kPatienceMs);
  if (result.status != 0) throw Error("Codex cannot evaluate your rules: " + result.err);
  return text_in(parse_json(result.out), "decision");
}

}  // namespace

CodexTurn codex_turn(const std::string& transcript) {
  CodexTurn turn;
  if (transcript.empty() || resolve_path(transcript).type != FileType::file) return turn;
  std::ifstream lines(transcript);
  for (std::string line; std::getline(lines, line);) {
    // The record's own type comes before anything that a model or a tool wrote.
    const std::size_t type = line.find("\"type\":");
    if (type == std::string::npos ||
        !line.substr(type, 30).starts_with(R"("type":"turn_context")")) {
      continue;
    }
    const Json settings = parse_json(line).at("payload");
    const Json* sandbox = settings.find("sandbox_policy");
    const std::string mode = sandbox ? text_in(*sandbox, "type") : "";
    turn.access = mode.empty() ? "unknown" : mode == "read-only" ? "read" : "write";
    turn.asks_always = text_in(settings, "approval_policy") == "untrusted";
  }
  return turn;
}

std::vector<Strings> simple_commands(std::string_view script) {
  std::vector<Strings> commands = shell_words(script);
  // Reserved words, assignments and programs that only start another come before the program.
  for (Strings& words : commands) {
    words.erase(words.begin(), std::ranges::find_if(words, [](const std::string& it) {
                  return it.find('=') == std::string::npos &&
                         !contains({"if", "then", "elif", "else", "while", "until", "do", "{", "!",
                                    "time", "env", "exec", "command", "nohup"},
                                   it);
                }));
  }
  std::erase(commands, Strings{});
  constexpr std::size_t kMostCommands = 10'000;
  for (std::size_t at = 0; at < commands.size() && commands.size() < kMostCommands; ++at) {
    const Strings words = commands[at];
    if (words.size() < 3 || !contains({"sh", "bash", "zsh"}, name_of(words[0])) ||
        !words[1].ends_with('c'))
      continue;
    for (Strings& inner : simple_commands(words[2]))
      commands.insert(commands.begin() + ++at, std::move(inner));
  }
  return commands;
}

bool codex_rules_ask(const Environment& env, const std::string& workspace,
                     std::string_view script) {
  constexpr std::size_t kMostChecks = 40;
  const Rules rules(env, workspace);
  std::set<Strings> named;
  for (Strings& words : simple_commands(script)) {
    if (rules.may_restrict(std::string(name_of(words[0]))) || is_forced_removal(words)) {
      named.insert(std::move(words));
    }
  }
  if (named.size() > kMostChecks) {
    throw Error("more than 40 of its commands need checking against Codex's rules. Split it up.");
  }
  bool asks = false;
  for (const Strings& words : named) {
    const std::string decision =
        decision_for(plugin_host::without_path_entries_in(env, workspace), rules, words);
    if (decision == "forbidden")
      throw Error("the user's Codex rules forbid `" + join(words, " ") + "`.");
    asks = asks || decision == "prompt" || (decision.empty() && is_forced_removal(words));
  }
  return asks;
}

}  // namespace odh::setup
