// What a Dockerfile can reach besides its context, with no flag to allow it.
#include <algorithm>

#include "devcontainer/names.h"
#include "review/parts.h"

namespace odh::review {
namespace {

/// The value of a line such as "# syntax=VALUE"; "" if it is not that directive.
std::string directive(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with('#') && !line.starts_with("//")) return "";
  line.remove_prefix(line.starts_with('#') ? 1 : 2);
  const std::size_t equals = line.find('=');
  if (equals == line.npos || to_lower(trim(line.substr(0, equals))) != name) return "";
  return std::string(trim(line.substr(equals + 1)));
}

bool is_usual_frontend(std::string_view image) {
  if (image.starts_with("docker.io/")) image.remove_prefix(10);
  return image.substr(0, image.find_first_of(":@")) == "docker/dockerfile" &&
         image.find('$') == image.npos;
}

/// With continuation lines joined, and comments left out.
Strings instructions_in(const std::string& text, char escape) {
  Strings instructions(1);
  for (std::string_view line : split(text, '\n')) {
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    const bool goes_on = line.ends_with(escape);
    instructions.back() += line.substr(0, line.size() - goes_on);
    // Builders disagree on whether a doubled one continues the line.
    if (goes_on && line.ends_with(std::string(2, escape))) instructions.back() += '\n';
    if (!goes_on) instructions.emplace_back();
  }
  Strings readings;
  for (const std::string& instruction : instructions) {
    readings.push_back(compose::replace_all(instruction, "\n", ""));
    if (readings.back() == instruction) continue;
    for (const std::string_view part : split(instruction, '\n')) readings.emplace_back(part);
  }
  return readings;
}

/// Without quotes, and without JSON's brackets and commas. Builders also split at spaces that are
/// not ASCII.
Strings words_of(const std::string& instruction) {
  std::string plain;
  bool is_list = false;
  for (const char c : instruction) {
    is_list = is_list || (c == '[' && plain.ends_with(' '));
    const bool separates =
        c <= ' ' || (c & 0x80) || (is_list && (c == '[' || c == ']' || c == ','));
    if (c != '"' && c != '\'') plain += separates ? ' ' : c;
  }
  const auto words = split(plain, ' ');
  return {words.begin(), words.end()};
}

/// Whether nothing that a builder could take for an argument follows the word.
bool is_last(std::string_view word, std::string_view instruction) {
  const std::string_view text = trim(instruction);
  const std::size_t at = text.rfind(word);
  return at != text.npos && contains({"", "\"", "\"]", "\" ]"}, text.substr(at + word.size()));
}

bool may_be_remote(const std::string& source) {
  const std::string first = source.substr(0, source.find('/'));
  return first.find_first_of(":@$\\`") != first.npos || first == "github.com";
}

/// Secret and ssh mounts are empty unless a flag fills them.
bool is_private_mount(const std::string& flag) {
  return std::ranges::all_of(split(std::string_view(flag).substr(8), ','), [](auto field) {
    const std::string name = to_lower(field.substr(0, field.find('=')));
    if (name.find_first_of("$\\`") != name.npos) return false;
    return name != "type" ||
           contains({"type=bind", "type=tmpfs", "type=secret", "type=ssh"}, to_lower(field));
  });
}

/// With the build's arguments put in, as far as they are plain.
Text with_arguments(const std::string& image, const BuildArguments& arguments) {
  Environment values;
  for (const auto& [name, value] : arguments) values.set(name, value.real);
  compose::Reads reads;
  try {
    const std::string real = compose::Scope(values, {}, reads).expand(image).real;
    const bool is_private = std::ranges::any_of(arguments, [](const auto& argument) {
      return argument.second.real != argument.second.shown;
    });
    return {real, is_private ? image : real};
  } catch (const UsageError&) {
    return Text::plain(image);  // A form that only builders have, such as ${NAME#PREFIX}.
  }
}

void examine_instruction(Findings& findings, const std::string& instruction, char escape,
                         BuildArguments& arguments) {
  Strings words = words_of(instruction);
  if (!words.empty() && to_lower(words[0]) == "onbuild") words.erase(words.begin());
  if (words.size() < 2) return;
  const std::string verb = to_lower(words[0]);
  bool in_flags = true;
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string& word = words[at];
    const bool is_first = in_flags && !word.starts_with("--");
    in_flags = in_flags && !is_first;
    const std::size_t from = word.find("from=");
    if (in_flags && from != word.npos) {
      examine_image(findings, with_arguments(word.substr(from + 5, word.find(',', from) - from - 5),
                                             arguments));
    }
    if (verb == "from" && is_first) examine_image(findings, with_arguments(word, arguments));
    if (const std::size_t equals = word.find('='); verb == "arg" && equals != word.npos) {
      arguments.emplace(word.substr(0, equals), with_arguments(word.substr(equals + 1), arguments));
    }
    if (verb == "add" && !in_flags && may_be_remote(word) &&
        (at + 1 < words.size() || !is_last(word, instruction))) {
      findings.add("dockerfile", "ADD " + word);
    }
    const bool is_safe = word.starts_with("--mount=")
                             ? is_private_mount(word)
                             : contains({"--network=none", "--network=default"}, word);
    if (verb == "run" && in_flags && !is_safe) findings.add("dockerfile", "RUN " + word);
    // The end of such a here-document looks like a line that goes on, and would hide the next.
    if (word.find("<<") != word.npos && word.ends_with(escape)) findings.add("dockerfile", word);
  }
}

bool has_digest(std::string_view name) {
  int digits = 0;
  return std::ranges::any_of(name, [&](unsigned char c) {
    digits = std::isxdigit(c) ? digits + 1 : 0;
    return digits == 12;
  });
}

}  // namespace

void examine_image(Findings& findings, const Text& reference) {
  std::string_view name = reference.real;
  for (const std::string_view prefix : {"docker://", "localhost/", "docker.io/", "library/"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const bool is_built = (name.starts_with("odh-") || name.starts_with("vsc-")) && has_digest(name);
  if (is_built || devcontainer::names_a_file(reference.real))
    findings.add("image", reference.shown);
}

void examine_dockerfile(Findings& findings, const std::string& text, BuildArguments arguments) {
  const std::string clean = compose::clean_text(text);
  std::string escapes = "\\";
  for (const std::string_view line : split(clean, '\n')) {
    if (directive(line, "escape") == "`") escapes = "\\`";
    const std::string frontend = directive(line, "syntax");
    if (!frontend.empty() && !is_usual_frontend(frontend)) {
      findings.add("dockerfile", "# syntax=" + frontend);
    }
  }
  // JSON can name a frontend too.
  const std::size_t start = clean.starts_with("#!") ? clean.find('\n') + 1 : 0;
  if (trim(std::string_view(clean).substr(start)).starts_with('{'))
    findings.add("dockerfile", clean);
  const auto chosen = arguments.find("BUILDKIT_SYNTAX");
  if (chosen != arguments.end() && !is_usual_frontend(chosen->second.real)) {
    findings.add("dockerfile", "# syntax=" + chosen->second.shown);
  }
  for (const char escape : escapes) {
    for (const std::string& instruction : instructions_in(clean, escape)) {
      examine_instruction(findings, instruction, escape, arguments);
    }
  }
}

}  // namespace odh::review
