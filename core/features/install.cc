#include "features/install.h"

#include <filesystem>

#include "base/files.h"
#include "devcontainer/names.h"
#include "devcontainer/values.h"

namespace odh::features {
namespace {

using namespace devcontainer;

constexpr const char* kPrelude = R"sh(set -e
home_of() {
  { getent passwd "${1%%:*}" || cat /etc/passwd; } 2>/dev/null |
    while IFS=: read -r name _ id _ _ home _ || [ -n "$name" ]; do
      case ${1%%:*} in "$name" | "$id") echo "$home"; break ;; esac
    done
}
here=${0%/*}
chmod 0711 "$here"
chmod -R 0755 "$here/files"
cd "$here/files"
)sh";

std::string variable_for(std::string_view option) {
  std::string name;
  for (const char next : option) {
    name += is_made_of({&next, 1}, "") ? static_cast<char>(std::toupper(next)) : '_';
  }
  const std::size_t start = std::min(name.find_first_not_of("0123456789_"), name.size());
  return start > 0 || name.empty() ? "_" + name.substr(start) : name;
}

std::map<std::string, std::string> variables_of(const Feature& feature) {
  std::map<std::string, std::string> variables;
  for (const auto& [name, option] : members_at(feature.metadata, "options")) {
    if (option.find("default")) variables[variable_for(name)] = text_at(option, "default");
  }
  if (feature.values.is_object()) {
    for (const auto& [name, value] : feature.values.as_object()) {
      variables[variable_for(name)] = text_of(value);
    }
  } else if (!feature.values.is_bool() && value_at(feature.metadata, "options").find("version")) {
    variables["VERSION"] = text_of(feature.values);
  }
  return variables;
}

/// "$" stays live, since features extend PATH this way.
std::string in_double_quotes(std::string_view value) {
  std::string quoted = "\"";
  for (const char next : value) {
    if (next == '"' || next == '\\') quoted += '\\';
    quoted += next;
  }
  return quoted + '"';
}

}  // namespace

std::string install_script(const Feature& feature, const Users& users) {
  const std::string title = printable(feature.written + " " + text_at(feature.metadata, "version"));
  std::string script = kPrelude;
  script += "printf 'Installing %s\\n' " + shell_quote(title) + "\n(\n";
  for (const auto& [name, user] :
       {std::pair{"_CONTAINER_USER", users.container}, {"_REMOTE_USER", users.remote}}) {
    script += std::string("export ") + name + "=" + shell_quote(user) + "\n";
    script += std::string("export ") + name + "_HOME=\"$(home_of \"$" + name + "\")\"\n";
  }
  for (const auto& [name, value] : variables_of(feature)) {
    script += "export " + name + "=" + shell_quote(value) + "\n";
  }
  script += "exec ./install.sh\n) || {\nprintf 'The install.sh of %s failed.\\n' " +
            shell_quote(title) + " >&2\nexit 1\n}\n";
  return script + "cd /\nrm -rf \"$here\"\n";
}

std::string install_steps(const std::vector<Feature>& features) {
  std::string steps;
  for (std::size_t at = 0; at < features.size(); ++at) {
    for (const auto& [name, value] : members_at(features[at].metadata, "containerEnv")) {
      steps += "ENV " + name + "=" + in_double_quotes(text_of(value)) + "\n";
    }
    const std::string inside = "/tmp/odh-feature-" + std::to_string(at);
    steps += "COPY " + std::to_string(at) + " " + inside + "\n";
    steps += "RUN " + Json(Strings{"/bin/sh", inside + "/run.sh"}).dump() + "\n";
  }
  return steps;
}

void write_context(const std::string& folder, const std::vector<Feature>& features,
                   const Users& users) {
  namespace fs = std::filesystem;
  for (std::size_t at = 0; at < features.size(); ++at) {
    const Feature& feature = features[at];
    if (resolve_path(feature.folder + "/install.sh").type != FileType::file) {
      throw UsageError("the feature \"" + printable(feature.written) +
                       "\" has no install.sh, and every feature needs one.");
    }
    const std::string own = folder + "/" + std::to_string(at);
    make_folders(own);
    replace_file(own + "/run.sh", install_script(feature, users));
    std::error_code error;
    fs::copy(feature.folder, own + "/files",
             fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
    if (error) throw SystemError("cannot copy a feature to " + own, error.value());
  }
}

}  // namespace odh::features
