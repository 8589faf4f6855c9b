#include "devcontainer/mounts.h"

#include <gtest/gtest.h>

namespace odh::devcontainer {
namespace {

std::string shown(const Json& written) {
  const Mount mount = checked_mount(written, {Environment({"V=/a,type=tmpfs"}), "/x,\"y"});
  return join({mount.type, mount.source, mount.target, join(mount.options, "+")}, "|");
}

TEST(Mounts, ReadsBothForms) {
  EXPECT_EQ(shown("source=/a=b,target=/c,type=bind,consistency=cached"),
            "bind|/a=b|/c|consistency=cached");
  EXPECT_EQ(shown("Type=BIND, SRC=/a,dst=/c,ReadOnly,"), "bind|/a|/c|readonly");
  EXPECT_EQ(shown(R"(type=bind,"source=/a,""b",destination=/c)"), "bind|/a,\"b|/c|");
  EXPECT_EQ(shown("target=/c"), "volume||/c|");
  EXPECT_EQ(shown(parse_json(R"({"type": "bind", "source": "/a,ro", "target": "/c"})")),
            "bind|/a,ro|/c|");
}

TEST(Mounts, RefusesWhatIsAmbiguous) {
  for (const char* text : {"src=a,source=b,target=/c", "type=volume,type=bind,src=/a,target=/c",
                           "source=/a,target=/c", "source=..,target=/c", "type=bind,target=/c",
                           "type=glob,src=/a,target=/c", "src=a,target=c", "src=a\"b,target=/c",
                           "\"src=a,target=/c", "src=a,target=/c\n", "source,target=/c"}) {
    EXPECT_THROW(checked_mount(text, {}), UsageError) << text;
  }
}

TEST(Mounts, KeepsAVariablesValueInItsField) {
  EXPECT_EQ(shown("type=bind,src=${env:V},dst=/c"), "bind|/a,type=tmpfs|/c|");
  EXPECT_EQ(shown("type=bind,src=${localWorkspaceFolder},dst=/c"), "bind|/x,\"y|/c|");
  EXPECT_THROW(shown("type=bind,dst=/c,consistency=${,src=${env:V}"), UsageError);
  EXPECT_THROW(shown("type=bind,dst=/c,a=${devcontainerId:,src=/b,c=}"), UsageError);
  EXPECT_THROW(shown("src=a,dst=/c,${env:V}"), UsageError);
}

TEST(Mounts, ReadsOneWithItsVariables) {
  EXPECT_EQ(parse_mount("type=bind,src=${env:HOME}/a,dst=${containerWorkspaceFolder}").source,
            "${env:HOME}/a");
}

}  // namespace
}  // namespace odh::devcontainer
