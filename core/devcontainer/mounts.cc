#include "devcontainer/mounts.h"

#include <algorithm>
#include <set>

#include "devcontainer/names.h"

namespace odh::devcontainer {
namespace {

[[noreturn]] void refuse(const std::string& why) {
  throw UsageError("a mount " + why);
}

/// One line of CSV: a field in quotes may hold commas, and "" for a quote.
Strings fields_of(std::string_view text) {
  Strings fields(1);
  bool quoted = false, closed = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (quoted && next == '"' && text.substr(at + 1).starts_with('"')) {
      fields.back() += text[at++];
    } else if (quoted && next == '"') {
      quoted = false;
      closed = true;
    } else if (!quoted && next == ',') {
      fields.emplace_back();
      closed = false;
    } else if (!quoted && !closed && next == '"' && fields.back().empty()) {
      quoted = true;
    } else if (!quoted && (closed || next == '"')) {
      refuse("has a quote inside a field. Put the whole field in quotes.");
    } else {
      fields.back() += next;
    }
  }
  if (quoted) refuse("has a quote that is not closed. Close it.");
  return fields;
}

std::string usual_name(std::string_view written) {
  std::string name = to_lower(trim(written));
  if (name == "src") return "source";
  if (name == "dst" || name == "dest" || name == "destination") return "target";
  return name;
}

Mount from_text(std::string_view text) {
  Mount mount;
  std::set<std::string> seen;
  for (const std::string& field : fields_of(text)) {
    if (trim(field).empty()) continue;
    if (field.find("${", field.rfind('}') + 1) != field.npos) {
      refuse("has a variable that does not end within its field. Close it before the comma.");
    }
    const std::size_t equals = std::min(field.find('='), field.size());
    const std::string name = usual_name(std::string_view(field).substr(0, equals));
    std::string* const place = name == "type"     ? &mount.type
                               : name == "source" ? &mount.source
                               : name == "target" ? &mount.target
                                                  : nullptr;
    if (!place) {
      mount.options.push_back(name + field.substr(equals));
    } else if (equals == field.size() || !seen.insert(name).second) {
      refuse("must give its " + name + " once, as " + name + "=VALUE.");
    } else {
      *place = field.substr(equals + 1);
    }
  }
  return mount;
}

Mount from_object(const Json& object) {
  const auto text = [&](const std::string& key) {
    const Json* const value = object.find(key);
    if (value && !value->is_string()) refuse("must have text as its " + key + ".");
    return value ? value->as_string() : "";
  };
  return {text("type"), text("source"), text("target")};
}

}  // namespace

Mount parse_mount(const Json& written) {
  if (!written.is_string() && !written.is_object()) refuse("must be text or an object.");
  Mount mount = written.is_string() ? from_text(written.as_string()) : from_object(written);
  mount.type = mount.type.empty() ? "volume" : to_lower(mount.type);
  return mount;
}

Mount checked_mount(const Json& written, const Variables& variables) {
  Mount mount = parse_mount(written);
  Strings fields = mount.options;
  fields.insert(fields.end(), {mount.source, mount.target});
  if (host_variables_in(fields) != host_variables_in(written)) {
    refuse("can have a variable only within the value of one field, and not as its type.");
  }
  mount.source = variables.replace(mount.source);
  mount.target = variables.replace(mount.target);
  for (std::string& option : mount.options) option = variables.replace(option);
  if (!contains({"bind", "volume", "tmpfs"}, mount.type)) {
    refuse("must have the type bind, volume or tmpfs.");
  }
  if (!mount.target.starts_with('/')) refuse("needs a target that is an absolute path.");
  if (mount.type == "bind" && mount.source.empty()) {
    refuse("of the type bind needs a source. If that is a variable, set it.");
  }
  // Some engines take a volume with a path for its name as a bind mount.
  if (mount.type != "bind" && (mount.source.find('/') != std::string::npos ||
                               mount.source.starts_with('.') || mount.source.starts_with('~'))) {
    refuse("with a path as its source needs type=bind.");
  }
  if (has_control_character(mount.source + mount.target + join(mount.options, ""))) {
    refuse("has a control character. Remove it.");
  }
  return mount;
}

}  // namespace odh::devcontainer
