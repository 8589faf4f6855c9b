#include "devcontainer/shapes.h"

#include <algorithm>
#include <span>

#include "devcontainer/names.h"
#include "devcontainer/values.h"

namespace odh::devcontainer {
namespace {

constexpr std::size_t kMostSettings = 1000;

using Test = bool (*)(const Json&);

bool text(const Json& value) {
  return value.is_string();
}
bool flag(const Json& value) {
  return value.is_bool();
}
bool object(const Json& value) {
  return value.is_object();
}
bool number(const Json& value) {
  return value.is_number();
}
bool null(const Json& value) {
  return value.is_null();
}
bool port(const Json& value) {
  return value.is_int() && value.as_int() >= 0 && value.as_int() <= 65535;
}
template <Test... tests>
bool any(const Json& value) {
  return (tests(value) || ...);
}
template <Test test>
bool list(const Json& value) {
  return value.is_array() && std::ranges::all_of(value.as_array(), test);
}
template <Test test>
bool map(const Json& value) {
  return value.is_object() &&
         std::ranges::all_of(value.as_object(), test, &Json::Object::value_type::second);
}

constexpr Test scalar = any<text, flag, number>;
constexpr Test texts = any<text, list<text>>;

bool few_texts(const Json& value) {
  return list<text>(value) && value.as_array().size() <= 200;
}

bool probe(const Json& value) {
  return contains({"none", "loginShell", "interactiveShell", "loginInteractiveShell"},
                  text_of(value));
}

struct Shape {
  const char* keys;  ///< With spaces between them.
  Test fits;
  const char* expected;
};

constexpr Shape kSettings[] = {
    {"$schema name image dockerFile context service workspaceFolder workspaceMount containerUser "
     "remoteUser waitFor shutdownAction entrypoint",
     text, "text"},
    {"init privileged overrideCommand updateRemoteUserUID", flag, "true or false, without quotes"},
    {"runArgs runServices capAdd securityOpt overrideFeatureInstallOrder extensions", list<text>,
     "a list of texts"},
    {"dockerComposeFile", texts, "a path or a list of paths"},
    {"build customizations portsAttributes otherPortsAttributes hostRequirements secrets settings",
     object, "an object"},
    {"containerEnv", map<scalar>, "an object whose values are text"},
    {"remoteEnv", map<any<scalar, null>>, "an object whose values are text or null"},
    {"mounts", list<any<text, object>>, "a list of texts or objects"},
    {"forwardPorts", list<any<port, text>>, "a list of ports or \"host:port\" texts"},
    {"appPort devPort", any<port, text, list<any<port, text>>>, "a port, a text or a list of them"},
    {"features dependsOn", map<any<scalar, map<scalar>>>,
     "an object that gives each feature an object of options, each text, true or false"},
    {"initializeCommand onCreateCommand updateContentCommand postCreateCommand postStartCommand "
     "postAttachCommand",
     any<texts, map<texts>>, "a text, a list of texts, or an object of those"},
    {"userEnvProbe", probe, "none, loginShell, interactiveShell or loginInteractiveShell"},
};
constexpr Shape kBuild[] = {
    {"dockerfile context target", text, "text"},
    {"args", map<scalar>, "an object whose values are text"},
    {"cacheFrom", texts, "a text or a list of texts"},
    {"options", list<text>, "a list of texts"},
};
constexpr Shape kRequirements[] = {
    {"cpus", number, "a number"},
    {"memory storage", any<text, number>, "a size such as \"4gb\""},
    {"gpu", any<flag, text, object>, "true, false, \"optional\" or an object"},
};
constexpr Shape kFeature[] = {
    {"id currentId version", text, "text"},
    {"options", map<object>, "an object of objects"},
    {"installsAfter legacyIds", few_texts, "a list of at most 200 texts"},
};

template <bool (*is_valid)(std::string_view)>
bool spelled(const Json& value) {
  return is_valid(text_of(value));
}
bool empty(const Json& value) {
  return text_of(value).empty();
}
bool word(const Json& value) {
  return is_made_of(text_of(value), "._-") && !text_of(value).starts_with('-');
}
bool line(const Json& value) {
  return !has_control_character(text_of(value));
}
bool named(const Json& value) {
  return std::ranges::all_of(value.as_object(), is_variable_name, &Json::Object::value_type::first);
}
bool published(const Json& value) {
  return is_made_of(text_of(value), ".:/-[]");
}
bool absolute(const Json& value) {
  return text_of(value).starts_with('/') && line(value);
}

constexpr Shape kTexts[] = {
    {"image", spelled<is_image_name>, "an image's name, such as \"debian:12\""},
    {"containerUser remoteUser", any<empty, spelled<is_user_name>>, "a user's name or number"},
    {"service target", any<empty, word>, "a name of letters, digits, \".\", \"_\" and \"-\""},
    {"runServices capAdd", list<word>, "a list of names, one to an item"},
    {"securityOpt", list<line>, "free of line breaks"},
    {"containerEnv remoteEnv args", named, "an object whose keys are names of variables"},
    {"appPort", any<published, list<published>>, "ports such as 80 or \"127.0.0.1:8080:80\""},
    {"workspaceFolder", any<empty, absolute>, "an absolute path"},
};

const Shape* shape_of(std::string_view key, std::span<const Shape> shapes) {
  for (const Shape& shape : shapes) {
    if (std::ranges::count(split(shape.keys, ' '), key) > 0) return &shape;
  }
  return nullptr;
}

void check(const Json::Object& members, std::span<const Shape> shapes, const std::string& origin) {
  for (const auto& [key, value] : members) {
    const Shape* const shape = shape_of(key, shapes);
    if (shape && !value.is_null() && !shape->fits(value)) {
      refuse_at(origin, value.line(), "\"" + key + "\" must be " + shape->expected + ".");
    }
  }
}

/// It would cut an argument short, so that less runs than was reviewed.
bool has_nul(const Json& value) {
  if (value.is_array()) return std::ranges::any_of(value.as_array(), has_nul);
  if (value.is_string()) return value.as_string().find('\0') != std::string::npos;
  return value.is_object() && std::ranges::any_of(value.as_object(), [](const auto& member) {
           return has_nul(member.first) || has_nul(member.second);
         });
}

}  // namespace

void refuse_at(const std::string& origin, int line, const std::string& problem) {
  throw UsageError(printable(origin) + (line > 0 ? ":" + std::to_string(line) : "") + ": " +
                   problem);
}

bool is_setting(std::string_view key) {
  return shape_of(key, kSettings) && key != "dependsOn" && key != "entrypoint";
}

void check_types(const Json& settings, const std::string& origin) {
  if (!settings.is_object()) refuse_at(origin, settings.line(), "it must be an object, in { }.");
  if (settings.as_object().size() > kMostSettings)
    refuse_at(origin, settings.line(), "it has more than 1000 settings. Remove the unknown ones.");
  check(settings.as_object(), kSettings, origin);
  check(members_at(settings, "build"), kBuild, origin);
  check(members_at(settings, "hostRequirements"), kRequirements, origin);
  for (const auto& [key, value] : settings.as_object()) {
    if (key != "customizations" && key != "settings" && has_nul(value)) {
      refuse_at(origin, value.line(), "\"" + printable(key) + "\" holds \\u0000. Remove that.");
    }
  }
}

void check_feature_types(const Json& metadata, const std::string& origin) {
  check_types(metadata, origin);
  check(metadata.as_object(), kFeature, origin);
  const Json variables = picked(metadata, {"containerEnv"});
  check(variables.as_object(), kTexts, origin);
  constexpr Shape kInDockerfile[] = {{"containerEnv", map<line>, "free of line breaks"}};
  check(variables.as_object(), kInDockerfile, origin);
}

void check_texts(const Json& settings, const std::string& origin) {
  // A key that means nothing where it stands has no checked type.
  Json known = settings;
  for (const char* key : {"args", "target"}) {
    put(known, key, value_at(value_at(settings, "build"), key));
  }
  check(known.as_object(), kTexts, origin);
}

}  // namespace odh::devcontainer
