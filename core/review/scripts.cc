#include "review/scripts.h"

#include <algorithm>
#include <climits>

#include "base/path.h"
#include "devcontainer/values.h"
#include "review/programs.h"
#include "review/shell_words.h"

namespace odh::review {
namespace {

constexpr std::size_t kMostFolders = 64, kBytesInStep = 256;
constexpr int kDeepestNesting = 6;

class Scripts {
 public:
  Scripts(Findings& findings, std::string written, ScriptBudgets& budgets)
      : findings_(findings),
        budgets_(budgets),
        written_(std::move(written)),
        folders_{findings.plan.checkout.folder, findings.plan.checkout.root} {}

  void follow(const SimpleCommand& command, int depth) {
    const Strings& words = command.words;
    const Arguments use = words.empty() ? Arguments::read : arguments_of(name_of(words[0]));
    for (const std::string& word : command.outputs) name(word, Arguments::written, depth);
    for (const std::string& word : command.inputs) name(word, use, depth);
    // A variable for the script itself counts where it is used.
    for (const std::string& word : command.assignments) {
      name(word, words.empty() ? Arguments::ignored : Arguments::read, depth);
    }
    for (std::size_t at = 0; at < words.size(); ++at) {
      Arguments role = at == 0 ? Arguments::run : use;
      if (role == Arguments::last_written) {
        role = at + 1 == words.size() ? Arguments::written : Arguments::read;
      }
      // A program without a folder is the host's own.
      if (at == 0 && words[0].find_first_of("/$ ") == std::string::npos) continue;
      name(words[at], role, depth);
      if (words[0] == "run-parts") name(words[at] + "/*", Arguments::run, depth);
      if (at > 0 && words[at - 1] == "-m") name(words[at] + ".py", Arguments::run, depth);
      if (words[0] == "node") name(words[at] + "{.js,/index.js}", Arguments::read, depth);
    }
    if (use != Arguments::read) return;
    follow_inline_programs(words);
    bool runs_package = false;
    for (const std::string& word : words) {
      for (const std::string& pattern : implied_by(name_of(word))) {
        find(pattern, Arguments::read);
        runs_package |= pattern == "package.json";
      }
    }
    if (runs_package) follow_package_scripts(words);
  }

 private:
  void step(const std::string& text) { budgets_.steps.spend(1 + text.size() / kBytesInStep); }

  /// What a program imports that has no file: after -c, -e or -m, or in a here-document.
  void follow_inline_programs(const Strings& words) {
    const auto follow_imports = [&](const std::string& kind, const std::string& program) {
      for (const std::string& module : modules_named_in(kind, program))
        find(module, Arguments::read);
    };
    if (words.size() > 1 && contains({"import", "from"}, words[0])) {
      follow_imports(".py", join(words, " "));
    }
    std::string kind;
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (!kind.empty()) follow_imports(kind, words[at]);
      if (kind == ".py" && words[at - 1] == "-m") {
        follow_imports(kind, "import " + words[at] + " " + words[at] + ".__main__");
      }
      if (name_of(words[at]).starts_with("python")) kind = ".py";
      if (name_of(words[at]) == "node") kind = ".js";
    }
  }

  void follow_package_scripts(const Strings& words) {
    constexpr std::size_t kDeepestCalls = 100;
    host_command_budget(kDeepestCalls, "100 package scripts that run each other").spend(calls_++);
    for (const std::string& key : package_scripts_for(words)) {
      while (const auto script = package_scripts_.extract(key)) follow(script.mapped(), 0);
    }
    --calls_;
  }

  void follow(std::string_view script, int depth) {
    const std::vector<SimpleCommand> commands = commands_in(script);
    for (const SimpleCommand& command : commands) {
      for (const std::string& word : command.assignments) {
        variables_.emplace(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
      }
    }
    for (const SimpleCommand& command : commands) follow(command, depth);
  }

  void name(const std::string& word, Arguments use, int depth) {
    step(word);
    const bool is_read = use != Arguments::ignored && use != Arguments::written;
    if (depth < kDeepestNesting) {
      for (const std::string& script : substitutions_in(word)) follow(script, depth + 1);
      // It may be a script itself, as after `sh -c`.
      if (is_read && word.find_first_of(" \t\n;|&<>()\"'\\") != word.npos) follow(word, depth + 1);
    }
    if (use == Arguments::ignored) return;
    if (depth < kDeepestNesting && word.size() < PATH_MAX && word.find('$') != word.npos) {
      for (const auto& [variable, value] : std::set(variables_)) {
        step(word);
        // The filled word is paid for before it is made.
        if (word.find(variable) != word.npos)
          budgets_.steps.spend(value.size() * std::ranges::count(word, '$') / kBytesInStep);
        const std::string filled = with_variable(word, variable, value);
        if (filled != word && filled_.emplace(filled, use).second) name(filled, use, depth + 1);
      }
    }
    for (const std::string& pattern : patterns_for(word)) find(pattern, use);
  }

  void find(const std::string& pattern, Arguments use) {
    const std::string home = findings_.plan.variables.host.home();
    for (const std::string& folder : std::set(folders_)) {
      for (const std::string& path : budgets_.globs.matches_of(
               pattern.starts_with("~/") ? home + pattern.substr(1) : pattern, folder)) {
        visit(path, use);
      }
    }
  }

  void visit(const std::string& path, Arguments use) {
    step(path);
    if (path.size() >= 2 * std::size_t{PATH_MAX}) {
      // The kernel takes no such path from any folder, but Node tidies one before it opens it.
      if (const std::string tidy = absolute_path(path, "/");
          tidy.size() < 2 * std::size_t{PATH_MAX})
        visit(tidy, use);
      return;
    }
    const ResolvedPath resolved = resolve_path(path);
    const bool has_link = std::ranges::any_of(
        resolved.links, [&](const std::string& link) { return findings_.is_editable(link); });
    const bool is_pinned = use != Arguments::written && resolved.type == FileType::file &&
                           findings_.is_editable(resolved.real);
    if (resolved.type == FileType::folder && use != Arguments::written &&
        findings_.is_editable(resolved.real) && folders_.size() < kMostFolders) {
      folders_.insert(resolved.real);
    }
    const std::string absolute = absolute_path(path, "/");
    if ((!has_link && !is_pinned) || !seen_.emplace(absolute, use).second) return;
    budgets_.files.spend(1);
    const std::string shown = findings_.shown(absolute, written_);
    findings_.paths.push_back({HostPath::Use::script, shown, resolved, "a command for the host"});
    if (is_pinned) pin(resolved, shown, use == Arguments::run);
  }

  void pin(const ResolvedPath& file, const std::string& shown, bool is_run) {
    const std::string content = findings_.read(file, shown).value_or("");
    const Language language = language_of(file.real, content, is_run);
    findings_.add_file("hostFile", shown, content,
                       language != Language::data && findings_.is_in_checkout(file.real));
    if (language == Language::data) return;
    budgets_.bytes.spend(content.size());
    folders_.emplace(parent_of(file.real));
    if (language == Language::shell) follow(content, 0);
    if (language == Language::other) {
      for (const std::string& module : modules_named_in(file.real, content)) {
        find(module, Arguments::read);
      }
    }
    if (language != Language::package) return;
    try {
      const Json package = parse_json(content);
      for (const auto& [key, script] : devcontainer::members_at(package, "scripts")) {
        package_scripts_.emplace(key, canonical(script));
      }
    } catch (const JsonSyntaxError&) {
      follow(content, 0);
    }
  }

  Findings& findings_;
  ScriptBudgets& budgets_;
  std::string written_;
  std::set<std::string> folders_;  ///< Where a relative path may start.
  std::set<std::pair<std::string, Arguments>> seen_, filled_;
  /// With every value that each is given.
  std::set<std::pair<std::string, std::string>> variables_;
  std::multimap<std::string, std::string> package_scripts_;  ///< Those not followed yet.
  std::size_t calls_ = 0;  ///< The package scripts that are being followed.
};

}  // namespace

void add_scripts(Findings& findings, const Findings::Command& command, ScriptBudgets& budgets) {
  Scripts(findings, command.written, budgets).follow(SimpleCommand{command.argv}, 0);
}

}  // namespace odh::review
