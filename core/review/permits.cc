#include "review/permits.h"

#include "base/text.h"
#include "policy/glob.h"

namespace odh::review {
namespace {

struct Sentence {
  std::string_view key, values, text;  ///< The first two are globs, several with "|" between them.
};

/// The first that matches counts.
constexpr Sentence kSentences[] = {
    {"privileged", "*",
     "A container gets every device and capability, and so can take over this machine."},
    {"engineSocket", "*",
     "A container can command the container engine, and so can take over this machine."},
    {"initializeCommand", "*",
     "Runs this on your machine, as you and outside any container, at every start."},
    {"compose.provider", "*",
     "Runs this program on your machine, as you and outside any container."},
    {"hostFile", "*",
     "A command or flag on your machine runs or reads this file, with exactly this content."},
    {"hostVariable", "* in Compose",
     "The Compose files can pass on this variable of yours, if it is set."},
    {"hostVariable", "* in [./]*",
     "That file passes this variable of yours to a container, if it is set."},
    {"hostVariable", "* in runArgs|* in build.*",
     "These flags can pass this variable of yours, which may be a secret, to the container or its "
     "build."},
    {"hostVariable", "* in *", "That setting reads this variable of yours, which may be a secret."},
    {"hostVariable", "*",
     "The container or its build can read this variable of yours, which may be a secret."},
    {"hostNamespace", "network",
     "A container uses this machine's network, and reaches every service on its loopback. It may "
     "capture your sign-in to odh there, and so control the dashboard and other environments."},
    {"hostNamespace", "pid", "A container sees this machine's processes, and can signal them."},
    {"hostNamespace", "*", "A container shares this namespace with your machine."},
    {"link", "*", "This path goes through a link that an agent can edit, and really leads there."},
    {"mounts|workspaceMount", "*type=tmpfs*",
     "Gives the container a folder in this machine's memory."},
    {"mounts|workspaceMount", "*type=bind*",
     "The container can read this path of your machine, and change it unless the mount is "
     "read-only."},
    {"mounts|workspaceMount", "*",
     "The container can use this volume, which may be another project's or show a folder of your "
     "machine."},
    {"workspaceFolder", "*", "Other settings here use this as ${containerWorkspaceFolder}."},
    {"capAdd", "ALL|SYS_ADMIN|SYS_MODULE|SYS_RAWIO|DAC_READ_SEARCH",
     "A container gets a kernel capability with which it can break out."},
    {"capAdd", "SYS_PTRACE",
     "Programs in a container can inspect and control other processes that they see, as debuggers "
     "do."},
    {"capAdd", "*", "A container gets a kernel capability that is usually withheld."},
    {"securityOpt", "no-new-privileges|no-new-privileges=true",
     "Programs in a container cannot gain privileges."},
    {"securityOpt", "*",
     "Replaces or turns off one of the filters between a container and the kernel."},
    {"appPort", "127.0.0.1:*",
     "Programs on this machine can connect to this port of the container. Unlike forwardPorts, "
     "it lets your browser's cookies for odh through."},
    {"appPort", "*",
     "Publishes a port of the container, to other machines too unless it names loopback. Unlike "
     "forwardPorts, it lets your browser's cookies for odh through."},
    {"hostRequirements", "gpu:*",
     "The container can use this machine's graphics cards and their driver."},
    {"*.order", "*", "In another order, these could mean something else."},
    {"runArgs", "-v*|--volume=*|--mount=*",
     "The container can use this volume or path of your machine."},
    {"runArgs", "-[pP]*|--publish*",
     "Publishes ports of the container, to other machines too unless it names loopback. Unlike "
     "forwardPorts, it lets your browser's cookies for odh through."},
    {"runArgs", "--device*|--gpus*", "The container can use these devices of your machine."},
    {"runArgs", "--net*",
     "Chooses which networks, and so which services, the container can reach."},
    {"runArgs", "-e*|--env*",
     "Passes variables to the container; one without a value is taken from yours."},
    {"runArgs", "*",
     "Goes to the engine as it is, and can change how far the container is confined."},
    {"build.options", "*",
     "Goes to the builder as it is, and can give the build your files, secrets or network."},
    {"build.context", "* (outside the repository)",
     "The build can copy anything from this folder, which is not part of the repository."},
    {"build.context", "*", "The build can copy anything from this folder."},
    {"build.dockerfile", "*", "The build reads and follows this file of your machine."},
    {"build.cacheFrom", "*",
     "The builder takes layers from this folder of yours, or from this registry with your login."},
    {"dockerfile", "ADD *",
     "The builder may fetch this from your machine's network. A variable in it can be given any "
     "value."},
    {"dockerfile", "RUN --mount=*",
     "The build can read and change a cache that it shares with other projects."},
    {"dockerfile", "RUN *",
     "A step of the build may use your machine's network or devices, or run unconfined."},
    {"dockerfile", "<<*",
     "odh cannot tell where this here-document ends, and so what the Dockerfile does after it."},
    {"dockerfile", "odd space: *",
     "Builders differ on what this line's unusual white space means, so it may hide a step."},
    {"dockerfile", "*", "A program that the repository chose directs the build."},
    {"image", "*${*",
     "The name of the image holds a variable of yours, which its registry gets to see."},
    {"image", "*",
     "May be an image that was built for some project on this machine, or one of its files."},
    {"feature", "*",
     "odh has not seen this feature. It fetches it from there, and asks again if it adds any of "
     "these settings."},
    {"dockerComposeFile", "*", "Compose merges these files, in this order."},
    {"service", "*", "The agent works in this service, with all that the service is given."},
    {"runServices", "*", "Starts this service too."},
    {"compose.file", "*",
     "Starts what this file describes, with all the access to your machine that it gives."},
    {"compose.variables", "*",
     "The Compose files take these variables from this file, with exactly their present values."},
    {"compose.path", "* (writable)*",
     "A container or its build can read and change this path of your machine."},
    {"compose.path", "*", "This path of your machine is read for a container or its build."},
    {"compose.setting", "*: ports",
     "Publishes ports of the service, to other machines too unless they name loopback. Unlike "
     "forwardPorts, it lets your browser's cookies for odh through."},
    {"compose.setting", "*: device*|*: gpus|*: deploy",
     "The service may use devices of your machine."},
    {"compose.setting", "*: network_mode|*: extra_hosts|*: external_links",
     "Changes which networks and hosts the service can reach."},
    {"compose.setting", "*: volumes_from",
     "The service gets all that another container has mounted."},
    {"compose.setting", "*: restart", "The engine may start the service again by itself."},
    {"compose.setting", "*: build.tags",
     "The build replaces any image of that name, for other projects too."},
    {"compose.setting", "*: name|*: external|*: container_name",
     "Uses a name that other projects on this engine may use too."},
    {"compose.setting", "*: driver*",
     "The driver can attach folders, shares or networks of your machine."},
    {"compose.setting", "*",
     "This setting can act outside the project's containers: see it in the Compose file."},
};

bool matches(std::string_view globs, std::string_view text) {
  for (const std::string_view glob : split(globs, '|')) {
    if (policy::glob_matches(glob, text)) return true;
  }
  return false;
}

}  // namespace

std::string permits(const approvals::Change& change) {
  if (change.key == "hostFile" && change.value.find('\n') == std::string::npos) {
    return "A command or flag on your machine runs or reads this file. It may hold secrets, so it "
           "is not shown: read it before you approve.";
  }
  for (const Sentence& sentence : kSentences) {
    if (matches(sentence.key, change.key) && matches(sentence.values, change.value)) {
      return std::string(sentence.text);
    }
  }
  return "odh does not know this setting, and so cannot tell that it is harmless.";
}

}  // namespace odh::review
