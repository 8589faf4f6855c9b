#include "plans/flags.h"

#include <algorithm>
#include <map>
#include <set>

namespace odh::plans {
namespace {

using compose::Text;

constexpr std::size_t kMostLetters = 16;

bool is_switch(const std::string& name, bool for_build) {
  static const auto names = split(
      "privileged init rm rmi read-only read-only-tmpfs tty interactive detach quiet publish-all "
      "no-healthcheck oom-kill-disable sig-proxy use-api-socket disable-content-trust env-host "
      "http-proxy no-hosts replace rootfs passwd tls-verify unsetenv-all no-cache force-rm "
      "compress squash load push layers help",
      ' ');
  return std::ranges::count(names, name) > 0 || (for_build && name == "pull");
}

/// Each use adds to the others, in any order.
bool adds_up(const std::string& name) {
  return contains({"cap-add", "cap-drop", "volume", "mount", "publish", "device", "add-host",
                   "group-add", "label", "env", "tmpfs", "expose"},
                  name);
}

std::string long_name(char letter, bool for_build) {
  static const std::map<char, std::string> names{
      {'v', "volume"}, {'e', "env"},    {'p', "publish"}, {'P', "publish-all"},
      {'t', "tty"},    {'d', "detach"}, {'q', "quiet"},   {'i', "interactive"},
      {'f', "file"},   {'o', "output"}, {'l', "label"},   {'w', "workdir"},
      {'u', "user"},   {'m', "memory"}};
  if (for_build && letter == 't') return "tag";
  return names.contains(letter) ? names.at(letter) : std::string{letter};
}

Text from(const Text& word, std::size_t start) {
  const bool lines_up = word.shown.starts_with(word.real.substr(0, start));
  return {word.real.substr(start), word.shown.substr(lines_up ? start : 0)};
}

/// The flags in one word, such as "--name=value" or "-itv/a:/b".
std::vector<Flag> flags_in(const Text& word, bool for_build) {
  const std::string& text = word.real;
  if (!text.starts_with('-') || text == "-" || text == "--") return {{"", word, true}};
  if (text.starts_with("--")) {
    const std::size_t equals = text.find('=');
    std::string name = text.substr(2, equals - 2);
    if (name == "net") name = "network";
    return {equals == text.npos ? Flag{name} : Flag{name, from(word, equals + 1), true}};
  }
  std::vector<Flag> flags;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (at > kMostLetters)
      throw UsageError("a word joins more than 16 one-letter flags. Split it.");
    Flag& flag = flags.emplace_back(Flag{long_name(text[at], for_build)});
    const bool has_equals = text[at + 1] == '=';
    if (at + 1 == text.size() || (is_switch(flag.name, for_build) && !has_equals)) continue;
    flag.value = from(word, at + 1 + has_equals);
    flag.has_value = true;
    break;
  }
  return flags;
}

}  // namespace

Flags parse_flags(const std::vector<Text>& words, bool for_build) {
  Flags result;
  std::set<std::string> seen;
  for (std::size_t at = 0; at < words.size(); ++at) {
    std::vector<Flag> flags = flags_in(words[at], for_build);
    std::string written = words[at].shown;
    for (Flag& flag : flags) flag.word = at;
    Flag& last = flags.back();
    if (!last.has_value && !is_switch(last.name, for_build)) {
      const bool has_next = at + 1 < words.size();
      if (has_next) last.value = words[at + 1];
      last.has_value = has_next;
      last.word += has_next;
      if (has_next && !last.value.real.starts_with('-')) {
        written += (written.starts_with("--") ? "=" : " ") + words[++at].shown;
      } else {
        result.order_matters = true;
      }
    }
    for (Flag& flag : flags) {
      flag.written = written;
      if (flag.name.empty() || (!seen.insert(flag.name).second && !adds_up(flag.name))) {
        result.order_matters = true;
      }
      result.flags.push_back(std::move(flag));
    }
  }
  return result;
}

std::vector<Flag> run_flags(const Strings& words) {
  std::vector<Text> texts;
  texts.reserve(words.size());
  for (const std::string& word : words) texts.push_back(Text::plain(word));
  return parse_flags(texts, false).flags;
}

Strings platform_in(const Strings& build_options) {
  std::vector<compose::Text> words;
  words.reserve(build_options.size());
  for (const std::string& word : build_options) words.push_back({word, word});
  Strings chosen;
  for (const Flag& flag : parse_flags(words, true).flags) {
    if (flag.name == "platform") chosen.push_back("--platform=" + flag.value.real);
  }
  return chosen;
}

}  // namespace odh::plans
