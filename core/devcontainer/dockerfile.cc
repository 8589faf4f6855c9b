#include "devcontainer/dockerfile.h"

#include <optional>

#include "devcontainer/dockerfile_text.h"
#include "devcontainer/dockerfile_variables.h"
#include "devcontainer/names.h"
#include "devcontainer/shapes.h"

namespace odh::devcontainer {
namespace {

void declare(const Instruction& instruction, const Arguments& given, Arguments& declared) {
  for (const std::string& word : instruction.words) {
    const std::string name = word.substr(0, word.find('='));
    if (given.contains(name)) {
      declared[name] = given.at(name);
    } else if (name != word) {
      declared.insert_or_assign(name, expanded(word.substr(name.size() + 1), declared));
    }
  }
}

struct Root {
  BaseImage image;
  int line;
};

}  // namespace

BaseImage base_image_of(std::string_view dockerfile, const Arguments& arguments,
                        const std::string& target, const std::string& origin) {
  Arguments declared = platform_arguments();
  for (auto& [name, value] : declared) {
    if (arguments.contains(name)) value = arguments.at(name);
  }
  std::map<std::string, Root> stages;
  std::optional<Root> last;
  std::size_t count = 0;
  const Dialect dialect = sdk::dockerfile::head_of(dockerfile).dialect;
  for (Instruction& instruction : instructions_of(dockerfile, dialect)) {
    if (instruction.name == "arg" && !last) {
      require_few_arguments(count += instruction.words.size());
      declare(instruction, arguments, declared);
    }
    if (instruction.name != "from") continue;
    Strings& words = instruction.words;
    std::erase_if(words, [](const std::string& word) { return word.starts_with("--"); });
    if (words.empty()) refuse_at(origin, instruction.line, "FROM needs an image. Name one.");
    const std::string name = expanded(words[0], declared);
    const auto earlier = stages.find(to_lower(name));
    last = earlier == stages.end() ? Root{{name, words[0]}, instruction.line} : earlier->second;
    if (words.size() > 2) stages.insert_or_assign(to_lower(words[2]), *last);
  }
  if (!last) refuse_at(origin, 0, "it has no FROM line. Add one.");
  if (!target.empty() && !stages.contains(to_lower(target))) {
    refuse_at(origin, 0, "no stage has the name of the build's \"target\". Correct that.");
  }
  auto [image, line] = target.empty() ? *last : stages.at(to_lower(target));
  if (!is_image_name(image.name)) {
    refuse_at(origin, line,
              "FROM does not give an image's name. An ARG in it needs a value, and one of the "
              "forms $A, ${A}, ${A:-b} or ${A:+b}.");
  }
  if (image.name == "scratch") image.name.clear();
  return image;
}

}  // namespace odh::devcontainer
