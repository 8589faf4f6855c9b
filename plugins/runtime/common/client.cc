#include "common/client.h"

#include <cstdio>
#include <memory>

#include "common/words.h"

namespace odh::runtime {
namespace {

constexpr std::size_t kTail = 1500;

void require_success(int status, const std::string& task, const sdk::Process& process,
                     const std::string& cause) {
  require(status == 0,
          "cannot " + task + ": " +
              (cause.empty() ? process.argv[0] + " exited with " + std::to_string(status) : cause));
}

}  // namespace

void answer_probe(const sdk::RuntimeCall& call, const std::function<json::object()>& examine) {
  json::object found;
  try {
    found = examine();
    found["works"] = true;
  } catch (const Unavailable& problem) {
    found = {{"detail", problem.reason}, {"fix", problem.fix}};
  }
  call.answer(json::serialize(found));
}

void run_client(const sdk::Host& host, const sdk::RuntimeCall& call, const std::string& task,
                sdk::Process process) {
  std::string said;
  process.on_err = [&](std::string_view text) {
    call.say(text);
    said += text;
    if (said.size() > 4 * kTail) said.erase(0, said.size() - 2 * kTail);
  };
  process.on_out = [&, also = process.on_out](std::string_view text) {
    process.on_err(text);
    if (also) also(text);
  };
  const int status = sdk::run(host, process, call.cancel());
  require_success(status, task, process, last_error(said));
}

std::string ask_client(const sdk::Host& host, const odh_cancel* cancel, const std::string& task,
                       sdk::Process process) {
  std::string out, said;
  process.on_out = [&](std::string_view text) { out += text; };
  process.on_err = [&](std::string_view text) { said += text; };
  const int status = sdk::run(host, process, cancel);
  require_success(status, task, process, last_lines(said));
  return out;
}

Strings without_variables(Strings env, const Strings& names) {
  std::erase_if(env,
                [&](auto& entry) { return is_among(entry.substr(0, entry.find('=')), names); });
  return env;
}

Strings with_variables(Strings env, const Variables& changes) {
  for (const auto& [name, value] : changes) {
    env = without_variables(std::move(env), {name});
    env.push_back(name + "=" + value);
  }
  return env;
}

std::string read_text(const std::string& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "re"));
  std::string text;
  char buffer[4096];
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    text.append(buffer, std::fread(buffer, 1, sizeof buffer, file.get()));
  }
  return text;
}

std::string last_lines(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  if (text.size() > kTail) text.remove_prefix(text.size() - kTail);
  std::string lines;
  for (int count = 0; count < 6 && !text.empty(); ++count) {
    const std::size_t start = text.find_last_of("\r\n") + 1;
    lines.insert(0, std::string(text.substr(start)) + (count == 0 ? "" : "\n"));
    text = text.substr(0, start);
    text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  }
  return lines;
}

std::string last_error(std::string_view text) {
  const std::string lines = "\n" + last_lines(text);
  const std::size_t start = std::max(lines.rfind("\nError") + 1, lines.rfind("\nERROR") + 1);
  return lines.substr(start > 0 ? start : lines.rfind('\n') + 1);
}

}  // namespace odh::runtime
