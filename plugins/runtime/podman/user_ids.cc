#include "podman/user_ids.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "common/words.h"
#include "engine/api.h"
#include "engine/operations.h"

namespace odh::runtime {
namespace {

bool is_number(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

/// A tar archive of it, or "". The API reads files only of containers.
std::string archived_passwd(const Engine& engine, const std::string& image) {
  constexpr std::size_t kLargest = 1 << 20;
  const json::object wanted{{"Image", image}, {"Cmd", to_json(Strings{"none"})}};
  Exchange made(engine, "POST", "/containers/create", wanted, Exchange::Mode::to_the_end);
  const std::string id = text_of(made.expect("read the image's users").value(), "Id");
  std::string archive;
  {
    Exchange file(engine, "GET", "/containers/" + id + "/archive?path=/etc/passwd", {},
                  Exchange::Mode::to_the_end);
    for (std::string part;
         file.status() == 200 && archive.size() < kLargest && !(part = file.next()).empty();)
      archive += part;
  }
  remove_container(engine, id, true);
  return archive;
}

}  // namespace

UserIds ids_in_image(const Engine& engine, const std::string& image, const std::string& user) {
  const std::string name = user.substr(0, user.find(':'));
  const std::string group = user.substr(std::min(name.size() + 1, user.size()));
  if (is_number(name) && is_number(group)) return {name, group};
  // The archive's own bytes end in a NUL, so they make no line look like an account.
  Strings lines, fields;
  boost::split(lines, archived_passwd(engine, image), [](char c) { return c == '\n' || c == 0; });
  for (const std::string& line : lines) {
    boost::split(fields, line, boost::is_any_of(":"));
    if (fields.size() > 3 && (fields[0] == name || fields[2] == name) && is_number(fields[2]) &&
        is_number(fields[3])) {
      return {fields[2], is_number(group) ? group : fields[3]};
    }
  }
  require(is_number(name),
          "the image has no user " + in_quotes(name) + ". Correct remoteUser or containerUser.");
  return {name, "0"};
}

}  // namespace odh::runtime
