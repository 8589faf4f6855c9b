#include "srt-win/command_line.h"

#include "common/settings_text.h"

namespace odh::sandbox::srt_win {
namespace {

using sdk::Access;

constexpr std::size_t kLongestLine = 30'000;

void add_file_rules(sdk::Strings& argv, const std::vector<sdk::PathRule>& rules) {
  argv.emplace_back("--write-restricted-token");
  for (const sdk::PathRule& rule : rules) {
    if (rule.kind == sdk::Kind::link) continue;
    if (rule.access == Access::write) {
      argv.insert(argv.end(), {"--write-root", rule.path});
      continue;
    }
    if (rule.access == Access::hidden) argv.insert(argv.end(), {"--deny-read", rule.path});
    if (access_around(rules, rule.path) == Access::write)
      argv.insert(argv.end(), {"--deny-write", rule.path});
  }
}

}  // namespace

sdk::Strings command_line(const Installation& found, const sdk::SandboxRequest& request) {
  if (const sdk::Probe state = assess(found); !state.works)
    throw std::runtime_error(state.detail + ": " + state.fix);
  if (request.proxy_port < found.first_port || request.proxy_port > found.last_port) {
    throw std::runtime_error("odh's proxy is on port " + std::to_string(request.proxy_port) +
                             ", and srt-win lets only " + std::to_string(found.first_port) + "-" +
                             std::to_string(found.last_port) + " through. Use another backend.");
  }
  sdk::Strings argv = {found.program, "exec"};
  if (found.generation == Generation::group) {
    argv.insert(argv.end(), {"--name", kGroup});
  } else {
    argv.emplace_back("--quiet");
    if (found.denies_files) add_file_rules(argv, request.paths);
    // Others can read a command line, so the rest of the environment comes through the shim.
    for (const std::string& entry : request.env) {
      if (entry.starts_with("PATH=") || entry.starts_with("PATHEXT="))
        argv.insert(argv.end(), {"--env", entry});
    }
  }
  argv.emplace_back("--");
  argv.insert(argv.end(), request.argv.begin(), request.argv.end());

  std::size_t length = 0;
  for (const std::string& word : argv) length += word.size() + 3;  // Two quotes and a space.
  if (length > kLongestLine) {
    throw std::runtime_error("srt-win's command line would pass " + std::to_string(kLongestLine) +
                             " characters. Deny folders rather than single files.");
  }
  return argv;
}

}  // namespace odh::sandbox::srt_win
