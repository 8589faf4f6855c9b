// Shell scripts, .env files, Compose's and the dev container's variables, and text for review.
#include "agents/search_output.h"
#include "compose/dotenv.h"
#include "devcontainer/variables.h"
#include "review/line_diff.h"
#include "review/shell_words.h"
#include "review/visible.h"
#include "setup/codex_limits.h"
#include "setup/shell_words.h"
#include "target.h"

namespace odh::fuzz {
namespace {

const Environment kHost(Strings{"A=secret", "EMPTY="});

void check_script(std::string_view input) {
  for (const review::SimpleCommand& command : review::commands_in(input)) {
    for (const std::string& word : command.words) {
      review::substitutions_in(word);
      review::patterns_for(review::with_variable(word, "A", "$A"));
    }
  }
  setup::simple_commands(input);
  const Strings words = {"echo", std::string(input)};
  const std::string script = "echo " + shell_quote(input);
  expect(setup::shell_words(script) == std::vector(1, words), "a quoted word is one word");
  // The review skips empty words, and ends a quote with its line.
  if (input.empty() || input.find('\n') != input.npos) return;
  const auto commands = review::commands_in(script);
  expect(commands.size() == 1 && commands[0].words == words, "the review sees that word");
}

auto dotenv(std::string_view text, bool raw) {
  compose::Reads reads;
  compose::Scope scope(kHost, {}, reads);
  scope.open(".env");
  return unless<UsageError>([&] { return compose::read_dotenv(text, raw, scope); });
}

void check_variables(std::string_view input) {
  for (const bool raw : {false, true}) {
    const auto variables = dotenv(input, raw);
    expect(!variables || dotenv(compose::to_dotenv(*variables), false) == variables,
           "a .env file reads back");
  }
  compose::Reads reads;
  const compose::Scope scope(kHost, {}, reads);
  const std::string text(input);
  expect(scope.expand(compose::escaped(text)).real == text, "escaped text stays as it is");
  if (text.find('s') != text.npos) return;
  const auto expanded = unless<UsageError>([&] { return scope.expand(input); });
  expect(!expanded || expanded->shown.find("secret") == text.npos, "no host's value is shown");
  const std::string replaced = devcontainer::Variables{kHost, "/w", "/c", "id"}.replace(input);
  expect(
      replaced.find("secret") == text.npos || contains(devcontainer::host_variables_in(text), "A"),
      "each variable that is read is named");
  devcontainer::with_container_env(input, {{"A", "x"}});
}

void check_display(std::string_view input) {
  const std::string shown = review::visible(input);
  expect(printable(shown) == shown, "visible text is safe for a terminal");
  const std::size_t half = input.size() / 2;
  review::line_diff(input.substr(0, half), input.substr(half));
  agents::filter_grep_output(input, [](const std::string& path) { return path.size() % 2 == 0; });
}

const Format kFormats[] = {
    {"words", 's', check_script},
    {"words", 'v', check_variables},
    {"words", 'd', check_display},
};

}  // namespace
}  // namespace odh::fuzz
