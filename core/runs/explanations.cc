#include "runs/explanations.h"

#include <algorithm>
#include <set>

#include "base/listening.h"
#include "base/path.h"
#include "egress/rules.h"
#include "policy/named_file.h"

namespace odh::runs {
namespace {

constexpr std::size_t kMostWords = 2000, kMostNamed = 10;

/// Each argument whole, and its pieces between what a shell or a script would put around a path.
std::set<std::string> words_of(const Strings& argv) {
  std::set<std::string> words;
  for (const std::string& written : argv) {
    std::string argument = with_slashes(written);
    if (argument.size() < 1024) words.insert(argument);
    std::ranges::replace_if(
        argument,
        [](char c) {
          // A drive has a colon.
          if (kSystem == System::windows && c == ':') return false;
          return std::string_view("\t\n\"'`;|&<>()=,:{}[]@").find(c) != std::string::npos;
        },
        ' ');
    for (const std::string_view word : split(argument, ' ')) {
      if (words.size() < kMostWords) words.emplace(word);
    }
  }
  words.erase("");
  return words;
}

}  // namespace

std::vector<Denial> hidden_files_named(const protocol::Request& request, const std::string& home,
                                       const resolve::FilePolicy& files) {
  const std::set<std::string> words = words_of(request.argv);
  std::map<std::string, Denial> named;
  const auto consider = [&](const std::string& path) -> Denial* {
    const policy::JudgedFile file = policy::judge_named_file(files.judge, path);
    const policy::Ruling& ruling = file.verdict.read;
    const bool on_the_way =
        file.type == FileType::folder && (is_root(file.real) || file.real == home ||
                                          is_within(files.judge.rules().workspace, file.real));
    if (file.type == FileType::missing || ruling.allowed || on_the_way ||
        is_within(file.real, "/dev") || is_within(file.real, "/proc") ||
        named.size() >= kMostNamed) {
      return nullptr;
    }
    return &named.emplace(file.real, policy::explain("read", file.real, ruling)).first->second;
  };
  for (const std::string& word : words) {
    const std::string_view first = std::string_view(word).substr(0, word.find('/'));
    const bool from_home = first == "~" || first == "$HOME";
    consider(from_home ? home + word.substr(first.size()) : anchored(word, request.cwd));
  }
  const bool stages = words.contains("git") && (words.contains("commit") || words.contains("add") ||
                                                words.contains("stash"));
  for (const protocol::Cover& cover : files.layout.covers) {
    if (!cover.hidden || cover.by_backend) continue;
    // The command may have changed folder first.
    if (words.contains(std::string(name_of(cover.path)))) consider(cover.path);
    if (!stages || !cover.tracked) continue;
    if (Denial* denial = consider(cover.path)) {
      denial->remedy =
          "If git stopped at this file, run `git status` outside the sandbox and try again, or "
          "name the files to commit.";
    }
  }
  std::vector<Denial> denials;
  denials.reserve(named.size());
  for (auto& entry : named) denials.push_back(std::move(entry.second));
  return denials;
}

std::optional<Denial> explain_direct(const protocol::Dialled& attempt,
                                     const config::Sandbox& settings,
                                     const std::vector<std::uint16_t>& forbidden_ports) {
  const bool is_v6 = attempt.address.find(':') != std::string::npos;
  const std::string port = std::to_string(attempt.port);
  const std::string target = (is_v6 ? "[" + attempt.address + "]" : attempt.address) + ":" + port;
  if (!attempt.loopback || attempt.port == 53) {
    return Denial{"host", target,
                  std::string(attempt.port == 53 ? "there is no DNS in the sandbox: " : "") +
                      "the only way out is odh's proxy (built in)",
                  "Have the program use the proxy in HTTPS_PROXY, and list the host in "
                  "sandbox.domains."};
  }
  if (!is_listening(attempt.port)) return std::nullopt;
  if (std::ranges::count(forbidden_ports, attempt.port) != 0) {
    const egress::Verdict verdict = egress::forbidden_port_verdict(attempt.port);
    return Denial{"host", target, verdict.rule, verdict.remedy};
  }
  const egress::Verdict verdict = egress::judge_host(settings, attempt.address, attempt.port);
  if (!verdict.allowed && !verdict.unlisted)
    return Denial{"host", target, verdict.rule, verdict.remedy};
  return Denial{"host", target, "the host's loopback ports are closed unless listed (default)",
                "Add " + port + " to sandbox.host_ports in odh's config."};
}

}  // namespace odh::runs
