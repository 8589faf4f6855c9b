// What a Dockerfile can reach besides its context, with no flag to allow it.
#include <algorithm>

#include "devcontainer/names.h"
#include "review/dockerfile_words.h"
#include "review/parts.h"

namespace odh::review {
namespace {

constexpr const char* kUnknownImage = "dir:?";

bool is_usual_frontend(std::string_view image) {
  if (image.starts_with("docker.io/")) image.remove_prefix(10);
  return image.substr(0, image.find_first_of(":@")) == "docker/dockerfile" &&
         image.find('$') == image.npos;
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

/// The arguments that FROM can use, as far as a Dockerfile has been read.
class Declared {
 public:
  explicit Declared(const BuildArguments& given) : given_(given) {
    for (const std::string side : {"BUILD", "TARGET"}) {
      for (const char* part : {"OS", "ARCH", "PLATFORM"}) values_.set(side + part, "linux");
    }
  }

  bool is_complete = false;

  void declare(const std::string& word) {
    const std::string name = word.substr(0, word.find('='));
    if (is_complete || (name == word && !given_.contains(name))) return;
    values_.set(
        name, given_.contains(name) ? given_.at(name).real : filled(word.substr(name.size() + 1)));
  }

  /// What odh cannot work out, such as ${NAME#PREFIX}, is taken for a path of the host.
  std::string filled(const std::string& text) const {
    compose::Reads reads;
    try {
      if (text.find_first_of("\\`") != text.npos) return kUnknownImage;
      return compose::Scope(values_, {}, reads).expand(text).real;
    } catch (const UsageError&) {
      return kUnknownImage;
    }
  }

  Text image(const std::string& written) const {
    const bool has_secret = std::ranges::any_of(
        given_, [](const auto& argument) { return argument.second.real != argument.second.shown; });
    const std::string real = filled(written);
    if (real.find(kUnknownImage) != real.npos) return {kUnknownImage, written};
    return {real, has_secret ? written : real};
  }

 private:
  const BuildArguments& given_;
  Environment values_;
};

void examine_flag(Findings& findings, const std::string& verb, const std::string& flag) {
  for (const std::string_view field : split(flag, ',')) {
    const std::size_t from = to_lower(field).find("from=");
    if (from == field.npos) continue;
    const std::string image(field.substr(from + 5));
    const bool is_plain = image.find_first_of("$\\`") == image.npos;
    examine_image(findings, {is_plain ? image : kUnknownImage, image});
  }
  const bool is_safe = flag.starts_with("--mount=")
                           ? is_private_mount(flag)
                           : contains({"--network=none", "--network=default"}, flag);
  if (verb == "run" && !is_safe) findings.add("dockerfile", "RUN " + flag);
}

void examine_instruction(Findings& findings, const std::string& instruction, char escape,
                         Declared& declared) {
  Strings words = words_of(instruction);
  if (!words.empty() && to_lower(words[0]) == "onbuild") words.erase(words.begin());
  if (words.size() < 2) return;
  const std::string verb = to_lower(words[0]);
  std::size_t at = 1;
  for (; at < words.size() && words[at].starts_with("--"); ++at) {
    examine_flag(findings, verb, words[at]);
  }
  if (verb == "from" && at < words.size()) {
    examine_image(findings, declared.image(words[at]));
    declared.is_complete = true;
  }
  for (; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (verb == "arg") declared.declare(word);
    const bool is_source = at + 1 < words.size() || !is_last(word, instruction);
    if (verb == "add" && is_source && may_be_remote(word))
      findings.add("dockerfile", "ADD " + word);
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

void examine_dockerfile(Findings& findings, const std::string& text,
                        const BuildArguments& arguments) {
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
    Declared declared(arguments);
    for (const std::string& instruction : instructions_in(clean, escape)) {
      examine_instruction(findings, instruction, escape, declared);
    }
  }
}

}  // namespace odh::review
