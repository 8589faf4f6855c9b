#include "engine/build_arguments.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <odh/dockerfile.hpp>
#include <random>

#include "common/words.h"

namespace odh::runtime {
namespace {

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
  const sdk::dockerfile::Head head = sdk::dockerfile::head_of(dockerfile);
  sdk::dockerfile::Lines lines(dockerfile);
  std::string result;
  const auto copy_through = [&](int last) {
    while (lines.number() < last) result.append(lines.next_as_written()) += '\n';
  };
  copy_through(head.lines);
  result += preamble;

  // The preamble declares them all, but FROM must see only those that the Dockerfile does.
  Variables undeclared = declarations;
  std::erase_if(undeclared, [](const auto& it) { return is_platform(it.first); });
  sdk::dockerfile::Reader reader(dockerfile, head.dialect);
  for (bool in_stage = false; const auto instruction = reader.next();) {
    const std::string& keyword = instruction->name;
    Strings words = instruction->words;
    for (std::string& word : words) {
      if (keyword == "from" || (keyword == "arg" && !in_stage)) hide_uses(word, undeclared, unset);
      const auto found = declarations.find(word.substr(0, word.find('=')));
      if (keyword != "arg" || found == declarations.end()) continue;
      // In a stage, an argument without a default takes the one from before the first FROM.
      word = in_stage ? found->first : found->second;
      if (!in_stage) undeclared.erase(found->first);
    }
    if (words != instruction->words) {
      copy_through(instruction->line - 1);
      for (lines.next(); lines.number() < reader.line(); lines.next()) result += '\n';
      result += boost::to_upper_copy(keyword) + " " + boost::join(words, " ") + "\n";
    }
    copy_through(reader.line());
    if (keyword != "from") continue;
    in_stage = true;
    for (const auto& [name, declaration] : declarations) {
      if (is_proxy(name)) result += "ARG " + name + "\n";
    }
  }
  copy_through(reader.line());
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
