#include "environments/inputs.h"

#include "compose/documents.h"
#include "plans/flags.h"

namespace odh::environments {

void use_reviewed_inputs(runtimes::Workload& workload, const review::Inputs& inputs,
                         compose::Stage& stage) {
  if (inputs.empty()) return;
  const auto reviewed = [&](const std::string& kind, const std::string& path) {
    const auto found = inputs.find({kind, path});
    if (found == inputs.end()) return path;
    const review::Input& input = found->second;
    if (!input.is_editable) return input.path.real;
    if (input.content) return stage.file({path, input.shown}, *input.content);
    throw UsageError("the file of " + printable(input.shown) +
                     " does not exist. Create it, or have initializeCommand do so.");
  };
  const auto with_profile = [&](const std::string& option) {
    constexpr std::size_t kValue = compose::kSeccompValue;
    if (!compose::names_seccomp_profile(option)) return option;
    return option.substr(0, kValue) + reviewed("seccomp", option.substr(kValue));
  };

  for (std::string& option : workload.security_options) option = with_profile(option);
  const Strings written = workload.engine_arguments;
  for (const plans::Flag& flag : plans::run_flags(written)) {
    std::string& word = workload.engine_arguments[flag.word];
    // A word that can be read in two ways is replaced once.
    if (word != written[flag.word]) continue;
    const std::string& value = flag.value.real;
    word.replace(word.size() - value.size(), value.size(),
                 flag.name == "security-opt" ? with_profile(value) : reviewed(flag.name, value));
  }
  if (!workload.services) return;
  for (Json* service : compose::children(compose::member(workload.services->model, "services"))) {
    for (Json* option : compose::children(compose::member(*service, "security_opt"))) {
      *option = compose::escaped(with_profile(compose::plain(*option).as_string()));
    }
  }
}

}  // namespace odh::environments
