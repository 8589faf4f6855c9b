#include "review/dockerfile_images.h"

#include <algorithm>

#include "base/number.h"
#include "devcontainer/names.h"

namespace odh::review {
namespace {

constexpr std::size_t kLongestWord = 1024, kMostUnknown = 64;

bool has_digest(std::string_view name) {
  int digits = 0;
  return std::ranges::any_of(name, [&](unsigned char c) {
    digits = std::isxdigit(c) ? digits + 1 : 0;
    return digits == 12;
  });
}

/// An engine takes the first digits of an id for that image, however few they are.
bool may_be_id(std::string_view name) {
  if (name.starts_with("sha256:")) name.remove_prefix(7);
  name.remove_prefix(name.rfind('@') + 1);
  return !name.empty() && name.find_first_not_of("0123456789abcdef") == name.npos;
}

/// Whether all builders take it for one word, and for the same.
bool is_plain(const std::string& word) {
  return word.size() <= kLongestWord && word.find("$$") == word.npos &&
         std::ranges::none_of(word,
                              [](unsigned char c) { return c == '\\' || c == '`' || c > '~'; });
}

}  // namespace

void examine_image(Findings& findings, const Text& reference) {
  std::string_view name = reference.real;
  for (const std::string_view prefix : {"docker://", "localhost/", "docker.io/", "library/"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const bool is_built = (name.starts_with("odh-") || name.starts_with("vsc-")) && has_digest(name);
  if (is_built || may_be_id(reference.real) || devcontainer::names_a_file(reference.real))
    findings.add("image", reference.shown);
}

std::optional<std::string> DockerfileImages::Scope::filled(const std::string& word) const {
  const auto has = [&](const std::string& part) { return word.find(part) != word.npos; };
  if (!is_plain(word) || (has("$") && std::ranges::any_of(unknown, has))) return std::nullopt;
  std::string value = devcontainer::expanded(word, values);
  if (value.find('$') != value.npos || value.size() > kLongestWord) return std::nullopt;
  return value;
}

DockerfileImages::DockerfileImages(Findings& findings, const BuildArguments& given)
    : findings_(findings), given_(given) {
  devcontainer::require_few_arguments(given.size());
  for (const auto& [name, value] : given) has_secret_ |= value.real != value.shown;
  for (devcontainer::Arguments values : {{}, devcontainer::platform_arguments()}) {
    scopes_.insert(scopes_.end(), {{values, false, {}}, {values, true, {}}});
    // Some arguments hold without an ARG, and which depends on the builder.
    for (const auto& [name, value] : given) values[name] = value.real;
    scopes_.insert(scopes_.end(), {{values, false, {}}, {values, true, {}}});
  }
}

void DockerfileImages::declare(const std::string& word) {
  if (stage_) return;
  devcontainer::require_few_arguments(++declared_);
  const std::string name = word.substr(0, word.find('='));
  // The name may be a variable itself, or the word may be several.
  const bool sets_any = !devcontainer::is_made_of(name, "_.-") ||
                        (!is_plain(word) && std::ranges::count(word, '=') > 1);
  for (Scope& scope : scopes_) {
    if (sets_any || scope.unknown.size() > kMostUnknown) {
      scope.unknown = {"$"};
    } else if (given_.contains(name)) {
      scope.values[name] = given_.at(name).real;
    } else if (name != word && !(scope.keeps_first && scope.values.contains(name))) {
      const auto value = scope.filled(word.substr(name.size() + 1));
      scope.values[name] = value.value_or("");
      if (!value) scope.unknown.insert(name);
    }
  }
}

void DockerfileImages::start_stage(const Strings& words) {
  // Python in a here-document. No builder takes it.
  if (words.empty() || (words.size() > 2 && words[1] == "import")) return;
  if (stage_) earlier_stages_.insert(*stage_);
  stage_ = words.size() == 3 ? words[2] : "";
  for (const Scope& scope : scopes_) {
    const auto name = scope.filled(words[0]);
    if (!name) {
      findings_.add("image", words[0]);
    } else if (!may_be_id(*name) || !earlier_stages_.contains(*name)) {
      examine_image(findings_, {*name, has_secret_ ? words[0] : *name});
    }
  }
}

void DockerfileImages::take_from(const std::string& source, bool by_name, bool by_number) {
  if (source.find_first_of("$\\`") != source.npos) return findings_.add("image", source);
  const auto number = static_cast<std::size_t>(parse_integer(source).value_or(-1));
  const bool is_stage =
      (by_name && earlier_stages_.contains(source)) ||
      (by_number && number < earlier_stages_.size() && source == std::to_string(number));
  if (!is_stage || !may_be_id(source)) examine_image(findings_, {source, source});
}

}  // namespace odh::review
