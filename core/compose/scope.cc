#include "compose/scope.h"

#include <algorithm>

#include "base/error.h"

namespace odh::compose {
namespace {

constexpr std::size_t kLongest = 1 << 20;
constexpr int kDeepest = 32;

std::string_view name_at(std::string_view text) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  if (text.empty() || (text[0] >= '0' && text[0] <= '9')) return {};
  return text.substr(0, text.find_first_not_of(kLetters));
}

/// `text` starts with "{".
std::size_t closing_brace(std::string_view text) {
  int open = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '{') ++open;
    if (text[at] == '}' && --open == 0) return at;
  }
  return text.rfind('}');
}

[[noreturn]] void refuse_form() {
  throw UsageError("a \"${\" starts no valid variable. Write ${NAME}, or $$ for a dollar sign.");
}

}  // namespace

std::optional<Text> Scope::find_in_files(const std::string& name) const {
  for (const auto& file : files_) {
    const auto found = file->values.find(name);
    if (found == file->values.end()) continue;
    reads_->bytes.spend(std::max(found->second.real.size(), found->second.shown.size()));
    if (!file->name.empty()) reads_->files[file->name][name] = found->second.shown;
    return found->second;
  }
  return std::nullopt;
}

std::optional<Text> Scope::find(const Text& name) const {
  const std::string shown = "${" + name.shown + "}";
  if (const auto fixed = fixed_.find(name.real); fixed != fixed_.end()) {
    reads_->bytes.spend(fixed->second.size());
    return Text{fixed->second, shown};
  }
  // Both are recorded whichever wins, so that the record is the same on every machine.
  const std::string value = reads_->host[name.shown] = host_->get(name.real);
  reads_->bytes.spend(value.size());
  reads_->readers.emplace(name.shown, reader);
  std::optional<Text> from_file = find_in_files(name.real);
  const bool is_set =
      std::ranges::any_of(*host_, [&](const auto& entry) { return entry.first == name.real; });
  if (is_set) return Text{value, shown};
  return from_file;
}

Text Scope::expand_braces(std::string_view inner, bool is_used, int depth) const {
  const std::string name(name_at(inner));
  if (name.empty()) refuse_form();
  if (depth >= kDeepest) throw UsageError("variables are nested more than 32 deep. Simplify them.");
  const std::optional<Text> value = find(Text::plain(name));
  inner.remove_prefix(name.size());
  if (inner.empty()) return value.value_or(Text{});

  const bool empty_is_unset = inner.starts_with(':');
  inner.remove_prefix(empty_is_unset ? 1 : 0);
  if (inner.find_first_of("-+?") != 0) refuse_form();
  const bool is_set = value && !(empty_is_unset && value->real.empty());
  const bool takes_other = is_set == (inner[0] == '+');
  Text other = expand(inner.substr(1), is_used && takes_other, depth + 1);
  if (!takes_other) return is_set ? *value : Text{};
  if (inner[0] == '?' && is_used) {
    throw UsageError("the variable " + name + " is required (" + printable(other.shown) +
                     "). Set it, or add it to .env.");
  }
  return other;
}

Text Scope::expand(std::string_view text, bool is_used, int depth) const {
  Text result;
  const auto add = [&](const Text& part) {
    result.real += part.real;
    result.shown += part.shown;
    if (std::max(result.real.size(), result.shown.size()) > kLongest) {
      throw UsageError("a value is longer than 1 MiB with its variables replaced. Shorten it.");
    }
  };
  for (std::size_t dollar; (dollar = text.find('$')) != text.npos;) {
    add(Text::plain(std::string(text.substr(0, dollar))));
    text.remove_prefix(dollar + 1);
    if (text.starts_with('{')) {
      const std::size_t end = closing_brace(text);
      if (end == text.npos) refuse_form();
      add(expand_braces(text.substr(1, end - 1), is_used, depth));
      text.remove_prefix(end + 1);
    } else if (const std::string_view name = name_at(text); !name.empty()) {
      add(expand_braces(name, is_used, depth));
      text.remove_prefix(name.size());
    } else {
      add(Text::plain("$"));
      text.remove_prefix(text.starts_with('$') ? 1 : 0);
    }
  }
  add(Text::plain(std::string(text)));
  return result;
}

}  // namespace odh::compose
