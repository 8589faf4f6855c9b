// What a Dockerfile can reach besides its context, with no flag to allow it.
#include <algorithm>

#include "devcontainer/dockerfile_text.h"
#include "devcontainer/names.h"
#include "review/dockerfile_images.h"

namespace odh::review {
namespace {

using devcontainer::Instruction;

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

/// Without quotes, and without JSON's brackets and commas. It also splits at what is not ASCII,
/// since builders do at some of that.
Strings pieces_of(const std::string& arguments) {
  std::string plain = " ";
  bool is_list = false;
  for (const unsigned char c : arguments) {
    is_list = is_list || (c == '[' && plain.ends_with(' '));
    const bool separates = c <= ' ' || c > '~' || (is_list && (c == '[' || c == ']' || c == ','));
    if (c != '"' && c != '\'') plain += separates ? ' ' : static_cast<char>(c);
  }
  const auto pieces = split(plain, ' ');
  return {pieces.begin(), pieces.end()};
}

/// Whether nothing that a builder could take for an argument follows the piece.
bool is_last(std::string_view piece, std::string_view arguments) {
  const std::size_t at = arguments.rfind(piece);
  return at != arguments.npos &&
         contains({"", "\"", "\"]", "\" ]"}, arguments.substr(at + piece.size()));
}

/// With these, builders disagree on whether a line is a comment, goes on, or has one word or two.
bool has_odd_space(std::string_view line) {
  while (line.ends_with('\r')) line.remove_suffix(1);
  if (line.find_first_of("\v\f\r") != line.npos) return true;
  const std::u32string start = code_points(trim(line).substr(0, 4));
  return !start.empty() &&
         ((start[0] >= 0x2000 && start[0] <= 0x200a) ||
          start.find_first_of(U"\x85\xa0\x1680\x2028\x2029\x202f\x205f\x3000\xfeff") == 0);
}

/// A plain marker ends an instruction even for a reader that knows no here-documents. Another can
/// look like a comment or a line that goes on, and so hide what follows.
void examine_markers(Findings& findings, const Instruction& instruction) {
  std::vector<devcontainer::Marker> markers = markers_of(instruction);
  const std::string arguments = join(instruction.words, " ");
  // Builders may pair the quotes or split the words of these in another way.
  if (arguments.find("${") != arguments.npos ||
      std::ranges::any_of(arguments, [](unsigned char c) { return c > '~'; })) {
    for (std::size_t at = 0; (at = arguments.find("<<", at)) != arguments.npos;) {
      const std::size_t end = std::min(arguments.find_first_not_of('<', at), arguments.size());
      const std::size_t next = arguments.find("<<", end);
      const std::string rest = instruction.name + " " + arguments.substr(at, next - at);
      const auto found = markers_of(devcontainer::instructions_of(rest, {'\n', false}).at(0));
      markers.insert(markers.end(), found.begin(), found.end());
      at = end;
    }
  }
  for (const devcontainer::Marker& marker : markers) {
    // The shift in $((1 << 3)) looks like one too.
    const std::string word = marker.text.substr(0, marker.text.find_last_not_of(");") + 1);
    if (!devcontainer::is_made_of(word, "_")) findings.add("dockerfile", "<<" + marker.text);
  }
}

void examine_instruction(Findings& findings, Instruction instruction, DockerfileImages& images) {
  auto& [verb, words, line] = instruction;
  // To a builder, the I of ONBUILD has a third case. Its step may run in another Dockerfile.
  const bool is_deferred = verb.starts_with("onbu") && !words.empty();
  if (is_deferred) {
    verb = to_lower(words[0]);
    words.erase(words.begin());
  }
  examine_markers(findings, instruction);
  const std::string arguments = join(words, " ");
  const Strings pieces = pieces_of(arguments);
  std::size_t at = 0;
  for (; at < pieces.size() && pieces[at].starts_with("--"); ++at) {
    const std::string& flag = pieces[at];
    for (const std::string_view field : split(flag, ',')) {
      const std::size_t from = to_lower(field).find("from=");
      if (from == field.npos) continue;
      images.take_from(std::string(field.substr(from + 5)), !is_deferred,
                       !is_deferred && verb == "copy");
    }
    const bool is_safe = flag.starts_with("--mount=")
                             ? is_private_mount(flag)
                             : contains({"--network=none", "--network=default"}, flag);
    if (verb == "run" && !is_safe) findings.add("dockerfile", "RUN " + flag);
  }
  for (; verb == "add" && at < pieces.size(); ++at) {
    const bool is_source = at + 1 < pieces.size() || !is_last(pieces[at], arguments);
    if (is_source && may_be_remote(pieces[at])) findings.add("dockerfile", "ADD " + pieces[at]);
  }
  if (verb == "arg") {
    for (const std::string& word : words) images.declare(word);
  } else if (verb == "from") {
    // A builder may find the image inside a flag that is not plain.
    std::erase_if(words, [](const std::string& word) {
      return word.starts_with("--") && devcontainer::is_made_of(word, "-_=/.:+,${}\"'");
    });
    if (!words.empty() && words[0].starts_with("--")) findings.add("image", arguments);
    images.start_stage(words);
  }
}

}  // namespace

void examine_dockerfile(Findings& findings, const std::string& text,
                        const BuildArguments& arguments) {
  const std::string clean = compose::clean_text(text);
  for (const std::string_view line : split(clean, '\n')) {
    if (has_odd_space(line)) findings.add("dockerfile", "odd space: " + std::string(line));
    const std::string frontend = devcontainer::directive(line, "syntax");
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
  for (const devcontainer::Dialect& dialect : devcontainer::possible_dialects(clean)) {
    DockerfileImages images(findings, arguments);
    for (Instruction& instruction : devcontainer::instructions_of(clean, dialect)) {
      examine_instruction(findings, std::move(instruction), images);
    }
  }
}

}  // namespace odh::review
