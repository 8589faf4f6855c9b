#include "review/plans.h"

namespace odh::testing {
namespace {

using namespace ::testing;

class HostFiles : public PlanTest {
 protected:
  Strings effects_of_command(const Json& command) const {
    return effects(Json(Json::Object{{"initializeCommand", command}}).dump());
  }
  /// The names of the files that are part of the approval.
  Strings files_of(const Json& command) const {
    Strings names;
    for (const std::string& change : effects_of_command(command)) {
      if (change.starts_with("hostFile="))
        names.push_back(change.substr(9, change.find_first_of(" \n") - 9));
    }
    return names;
  }
};

TEST_F(HostFiles, AScriptIsFoundHoweverItIsCalled) {
  write("tools/init.sh", "echo hello\n");
  for (const Json& command : Json::Array{"tools/init.sh",
                                         "bash -e ./tools/init.sh",
                                         "true&&sh<tools/init.sh",
                                         "cd tools && ./init.sh",
                                         "sh '${localWorkspaceFolder}/tools/init.sh'",
                                         "sh -c \"A=1 tools/in'it'.sh --now\"",
                                         "echo \"$(tools/init.sh)\"",
                                         "cat tools/init.sh | sh",
                                         "for f in tools/*.sh; do $f; done",
                                         "\"$PWD\"/tools/init.sh",
                                         "run-parts tools",
                                         "A=$(sh tools/init.sh)",
                                         "echo \"`tools/init.sh`\"",
                                         "A=$(\ntools/init.sh\n)",
                                         "f() { $RUN; }; D=tools; RUN=\"sh $D/init.sh\"; f",
                                         "BASH_ENV=tools/init.sh bash",
                                         "if true; then . tools/$NAME.sh; fi",
                                         "sh ~/repo/tools/init.sh",
                                         "cd tools; sh init.sh",
                                         Strings{"sh", "tools/init.sh"},
                                         Json::Object{{"a", "true"}, {"b", "tools/init.sh"}}}) {
    EXPECT_THAT(effects_of_command(command), Contains("hostFile=./tools/init.sh\necho hello\n"))
        << command.dump();
  }
}

TEST_F(HostFiles, SoIsWhatItCallsInTurn) {
  write("tools/init.sh", ". \"$(dirname \"$0\")/lib.sh\"\npython3 $(dirname $0)/../py/main.py\n");
  write("tools/lib.sh", "# not tools/unused.sh\nmake -C sub\nnpm run prepare\n./tools/init.sh\n");
  write("tools/unused.sh");
  write("py/main.py", "import os\nfrom pkg.part import a\nopen('result.txt', 'w')\n");
  write("py/pkg/part.py");
  write("py/result.txt");
  write("sub/Makefile", "all:\n\t@./step\n");
  write("sub/step", "true\n");
  write("package.json",
        R"({"main": "app.js", "scripts": {"prepare": "node prepare", "start": "node app.js"}})");
  write("prepare.js", "require('./helper')\n");
  write("helper.js");
  write("app.js");
  EXPECT_THAT(files_of("sh tools/init.sh"),
              UnorderedElementsAre("./tools/init.sh", "./tools/lib.sh", "./py/main.py",
                                   "./py/pkg/part.py", "./sub/Makefile", "./sub/step",
                                   "./package.json", "./prepare.js", "./helper.js"));
}

TEST_F(HostFiles, AProgramWithoutAFileHasItsImportsFollowed) {
  write("json.py");
  write("unused.py");
  for (const char* command : {"python3 -c 'import json'", "env python -uc 'from json import a'",
                              "python3 - <<E\nimport os, json\nE", "python3 -m json"}) {
    EXPECT_THAT(files_of(command), ElementsAre("./json.py")) << command;
  }
  write("lib/index.js");
  EXPECT_THAT(files_of("node -e 'require(\"./lib\")'"), ElementsAre("./lib/index.js"));
}

TEST_F(HostFiles, APathThatOnlyNodeCanOpenIsFollowed) {
  write("init.js", "require('." + std::string(9000, '/') + "lib.js')\n");
  write("lib.js");
  EXPECT_THAT(files_of("node ." + std::string(9000, '/') + "init.js"),
              ElementsAre("./init.js", "./lib.js"));
}

TEST_F(HostFiles, BracesAndWildcardsAreFollowedUpToALimit) {
  for (const char* name : {"a/x.sh", "b/y.sh", "b/.z.sh", "c/x.sh"}) write(name);
  EXPECT_THAT(files_of("cat {a,{b,d}}/*.sh{,}"), ElementsAre("./a/x.sh", "./b/y.sh"));
  std::string braces = "cat ", wildcards = "cat ";
  for (int round = 0; round < 40; ++round) {
    braces += "{a,b}";
    wildcards += "*/../";
  }
  for (const std::string& command : {braces, wildcards + "none"}) {
    EXPECT_THAT(refusal("{\"initializeCommand\": \"" + command + "\"}"), HasSubstr("too much"));
  }
}

TEST_F(HostFiles, WhatACommandOnlyWritesDoesNotAskAgain) {
  const std::string command =
      "HERE=\"$(cd \"$(dirname \"$0\")\" && pwd)\"; LOG=$HERE/log; date >$(pwd)/log; date >> "
      "\"$LOG\" 2>errors; mkdir -p out && touch out/mark; [ -f .env ] || cp "
      "example .env";
  write("example", "A=1\n");
  const Strings before = effects_of_command(command);
  for (const char* name : {"log", "errors", "out/mark", ".env"}) write(name, "new");
  EXPECT_EQ(effects_of_command(command), before);
  link("log", "../.profile");
  EXPECT_THAT(effects_of_command(command), Contains("link=./log -> ~/.profile"));
}

TEST_F(HostFiles, DataAndFilesOutsideAreNeverShown) {
  write(".env", "PASSWORD=hunter2\nFROM_HOST\n");
  scratch.write("home/own.sh", "echo hunter2\n");
  link("near.sh", "../own.sh");
  write("profile.json", "{}\n");
  const std::string written = R"({"initializeCommand": ". ./.env; sh near.sh",
      "runArgs": ["--env-file", ".env", "--security-opt", "seccomp=profile.json"]})";
  const Strings before = effects(written);
  EXPECT_THAT(before, Each(Not(HasSubstr("hunter2"))));
  EXPECT_THAT(before, IsSupersetOf({"link=./near.sh -> ~/own.sh", "hostFile=./profile.json\n{}\n",
                                    "hostVariable=FROM_HOST in runArgs"}));
  write(".env", "PASSWORD=other\nFROM_HOST\n");
  EXPECT_NE(effects(written), before);
}

TEST_F(HostFiles, AFileOfVariablesCountsByItsBareNames) {
  const std::string written = R"({"runArgs": ["--env-file", "vars"]})";
  const Strings absent = effects(written);
  write("vars", "A=1\n");
  EXPECT_EQ(effects(written), absent);
  write("vars", "A=1\nFROM_HOST\n");
  EXPECT_THAT(effects(written), ElementsAre("hostVariable=FROM_HOST in runArgs", absent.at(0)));
}

TEST_F(HostFiles, BuildFlagsNameFilesAndVariables) {
  use_dockerfile("FROM x\n");
  write("key", "hunter2");
  EXPECT_THAT(
      effects(R"({"build": {"dockerfile": "Dockerfile", "cacheFrom": "type=local,src=c",
      "options": ["--secret", "id=a,src=key", "--secret=id=b,env=B", "--build-arg", "C"]}})"),
      AllOf(IsSupersetOf({"hostVariable=B in build.options", "hostVariable=C in build.options",
                          "build.cacheFrom=type=local,src=c", "build.options=--build-arg=C"}),
            Contains(StartsWith("hostFile=./key (sha256:"))));
}

TEST_F(HostFiles, BytesThatAreNotTextStillTellTwoScriptsApart) {
  write("a.sh", "echo \xff\n");
  const approvals::Changes first =
      review::examine(plan_of(R"({"initializeCommand": "sh a.sh"})"), config).changes;
  EXPECT_EQ(approvals::changes_from(parse_json(approvals::to_json(first).dump())), first);
  write("a.sh", "echo \xfe\n");
  EXPECT_NE(review::examine(plan_of(R"({"initializeCommand": "sh a.sh"})"), config).changes, first);
}

}  // namespace
}  // namespace odh::testing
