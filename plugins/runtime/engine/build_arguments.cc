#include "engine/build_arguments.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <random>

#include "common/words.h"

namespace odh::runtime {
namespace {

using Line = Strings::const_iterator;

/// The builder reads these itself, and no Dockerfile can give them a value.
bool is_switch(const std::string& name) {
  return name.starts_with("BUILDKIT_") || name == "SOURCE_DATE_EPOCH";
}

/// These hold in every stage without being declared.
bool is_proxy(const std::string& name) {
  return is_among(boost::to_lower_copy(name),
                  {"http_proxy", "https_proxy", "ftp_proxy", "no_proxy", "all_proxy"});
}

/// FROM can use these without their being declared.
bool is_platform(const std::string& name) {
  return is_among(name, {"BUILDOS", "BUILDARCH", "BUILDVARIANT", "BUILDPLATFORM", "TARGETOS",
                         "TARGETARCH", "TARGETVARIANT", "TARGETPLATFORM"});
}

bool is_comment(const std::string& line) {
  const std::string text = boost::trim_copy(line);
  return text.empty() || text.starts_with('#');
}

/// Moves past the parser directives, which must stay first. Returns the escape character.
char skip_directives(Line& line, Line end) {
  char escape = '\\';
  for (; line != end; ++line) {
    const std::string text = boost::to_lower_copy(
        boost::erase_all_copy(boost::erase_all_copy(boost::trim_copy(*line), " "), "\t"));
    if (!is_among(text.substr(0, text.find('=') + 1), {"#syntax=", "#escape=", "#check="})) break;
    if (text == "#escape=`") escape = '`';
  }
  return escape;
}

/// Moves past one instruction, and returns it on one line.
std::string read_instruction(Line& line, Line end, char escape) {
  std::string text;
  for (; line != end; ++line) {
    if (is_comment(*line)) continue;
    const std::string part = boost::trim_right_copy(*line);
    if (!part.ends_with(escape)) return text + *line++;
    text += part.substr(0, part.size() - 1);
  }
  return text;
}

/// With their quotes.
Strings words_of(std::string_view text, char escape) {
  Strings words(1);
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\r')) {
      words.emplace_back();
      continue;
    }
    words.back() += c;
    if (c == escape && quote != '\'' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    }
  }
  std::erase(words, "");
  return words;
}

void skip_here_documents(const Strings& words, Line& line, Line end) {
  for (const std::string& word : words) {
    std::string name = boost::trim_left_copy_if(word, boost::is_digit());
    if (!name.starts_with("<<")) continue;
    const bool indented = name.starts_with("<<-");
    name.erase(0, indented ? 3 : 2);
    std::erase_if(name, [](char c) { return c == '"' || c == '\''; });
    const Line last = std::find_if(line, end, [&](std::string text) {
      if (text.ends_with('\r')) text.pop_back();
      if (indented) boost::trim_left_if(text, boost::is_any_of("\t"));
      return text == name;
    });
    if (!name.empty() && last != end) line = last + 1;
  }
}

/// Has each use of one of `names` read the variable `unset` in its place.
void hide_uses(std::string& word, const Variables& names, const std::string& unset) {
  for (std::size_t at = 0; (at = word.find('$', at)) != word.npos;) {
    at += word[at + 1] == '{' ? 2 : 1;
    std::size_t length = 0;
    while (is_made_of(word.substr(at + length, 1), "_")) ++length;
    if (names.contains(word.substr(at, length))) word.replace(at, length, unset);
  }
}

/// `declarations` has each argument's name with its new default.
std::string redeclare(std::string_view dockerfile, const Variables& declarations,
                      const std::string& preamble, const std::string& unset) {
  if (dockerfile.starts_with("\xEF\xBB\xBF")) dockerfile.remove_prefix(3);
  Strings lines;
  boost::split(lines, dockerfile, boost::is_any_of("\n"));
  Line line = lines.begin();
  const char escape = skip_directives(line, lines.end());
  std::string result;
  const auto copy_from = [&](Line first) {
    for (; first != line; ++first) result += *first + "\n";
  };
  copy_from(lines.begin());
  result += preamble;

  // The preamble declares them all, but FROM must see only those that the Dockerfile does.
  Variables undeclared = declarations;
  std::erase_if(undeclared, [](const auto& it) { return is_platform(it.first); });
  for (bool in_stage = false; line != lines.end();) {
    const Line first = line;
    const Strings written = words_of(read_instruction(line, lines.end(), escape), escape);
    const std::string keyword = written.empty() ? "" : boost::to_upper_copy(written[0]);
    Strings words = written;
    for (std::size_t at = 1; at < words.size(); ++at) {
      std::string& word = words[at];
      if (keyword == "FROM" || (keyword == "ARG" && !in_stage)) hide_uses(word, undeclared, unset);
      const auto found = declarations.find(word.substr(0, word.find('=')));
      if (keyword != "ARG" || found == declarations.end()) continue;
      // In a stage, an argument without a default takes the one from before the first FROM.
      word = in_stage ? found->first : found->second;
      if (!in_stage) undeclared.erase(found->first);
    }
    if (is_among(keyword, {"RUN", "COPY", "ADD", "ONBUILD"}))
      skip_here_documents(words, line, lines.end());
    if (words == written) {
      copy_from(first);
    } else {
      result += std::string(line - first - 1, '\n') + boost::join(words, " ") + "\n";
    }
    if (keyword != "FROM") continue;
    in_stage = true;
    for (const auto& [name, declaration] : declarations) {
      if (is_proxy(name)) result += "ARG " + name + "\n";
    }
  }
  return result;
}

}  // namespace

HiddenArguments hide_arguments(std::string_view dockerfile, const Variables& arguments) {
  HiddenArguments hidden;
  Variables declarations;
  std::string preamble;
  // A Dockerfile that knew these names could read a value under one, unseen by its review.
  std::random_device random;
  const std::string prefix = "ODH_" + std::to_string(random()) + std::to_string(random()) + "_";
  for (const auto& [name, value] : arguments) {
    require(is_made_of(name, "_.-") && !name.starts_with('-'),
            in_quotes(name) + " cannot name a build argument. Use letters, digits and _.");
    if (is_switch(name)) {
      hidden.flags.push_back("--build-arg=" + name + "=" + value);
      continue;
    }
    const std::string carrier = prefix + std::to_string(declarations.size());
    hidden.flags.push_back("--build-arg=" + carrier);
    hidden.variables[carrier] = value;
    declarations[name] = name + "=\"${" + carrier + "}\"";
    preamble += "ARG " + carrier + "\nARG " + declarations[name] + "\n";
  }
  hidden.dockerfile = declarations.empty()
                          ? std::string(dockerfile)
                          : redeclare(dockerfile, declarations, preamble, prefix + "UNSET");
  return hidden;
}

}  // namespace odh::runtime
