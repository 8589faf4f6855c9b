#include "compose/real_compose.h"

namespace odh::testing {
namespace {

using SameAsCompose = ComposeTest;

TEST_F(SameAsCompose, ReplacesVariablesInEveryForm) {
  env.set("SET", "a $b ${SET}");
  env.set("EMPTY", "");
  env.set("BOTH", "host");
  write(".env", "BOTH=file\nPORT=8080\nFLAG=true\n");
  write("compose.yml", R"(
services:
  app:
    image: x
    init: ${FLAG}
    ports: ["127.0.0.1:${PORT}:80"]
    command: [$SET, "${SET}x", $$SET, "$$$SET", "a$", "$ 1", "${NONE}", "${BOTH}", "${EMPTY:-d}",
      "${EMPTY-d}", "${NONE-d}", "${SET:+r}", "${EMPTY:+r}", "${EMPTY+r}", "${NONE+r}",
      "${NONE:-${PORT:-${X:?no}}}", "${SET:?no}", "${NONE:-a}-${NONE:-b}", "${NONE:-{x}}",
      "${COMPOSE_PROJECT_NAME}"]
    environment: [SET, NONE, PORT, A=$PORT]
  other: {image: x, environment: {SET: , NONE: , PORT: }}
)");
  expect_as_compose();
}

TEST_F(SameAsCompose, ReadsFilesOfVariables) {
  env.set("HOST", "from host");
  write(".env", "TOP=top\n");
  write("a.env", "\xef\xbb\xbf# note\r\nexport A=1\r\nB = two words # note\r\nHOST\r\nNONE\r\n" +
                     std::string(R"(
C="line\nbreak \"quoted\" \\ \$A $A ${TOP}" # note
D='single $A \n \' end'
E: colon
F="two
lines"
G=a#b
H=
I=back\slash\
J="ends in \\"
K=$HOST$$
)"));
  write("b.env", "A=again $A\n");
  write("raw.env", "R=\"$A\" # kept\n");
  write("compose.yml", R"(
services:
  app:
    image: x
    environment: {G: wins}
    env_file: [a.env, b.env, {path: none.env, required: false}, {path: raw.env, format: raw}]
)");
  expect_as_compose();
}

TEST_F(SameAsCompose, ReadsYaml) {
  write("compose.yml", R"(
version: "3"
name: other
x-a: &a {image: x, user: a, tty: true}
x-b: &b {user: b, hostname: b}
services:
  app:
    <<: [*a, *b]
    tty: false
    cpus: 1.5
    ports: ["80:80", 81, 22:22]
    dns: [1.1.1.1]
    environment: {A: 010, B: yes, C: 3.10, D: "010", E: 1e3, F: 0x1F, G: "é\u2028\t😀", H: 1_000, I: 3d}
    command: |
      one
      two
---
services:
  app: {working_dir: /w}
)");
  write("more.yml", "services:\n  app:\n    ports: !override [90]\n    dns: !reset []\n");
  expect_as_compose({"compose.yml", "more.yml"});
}

TEST_F(SameAsCompose, StartsEachPathAtItsOwnFolder) {
  write("dev/compose.yml", R"(
include:
  - ../db/compose.yml
  - {path: [../web/a.yml, ../web/b.yml], project_directory: .., env_file: ../web/vars}
services:
  app:
    extends: {file: ../shared/base.yml, service: top}
    volumes: ["..:/w:cached", "~/x:/x:ro", "data:/data", /anonymous, "../../../../../../opt:/opt",
      {type: bind, source: plain, target: /p}]
    secrets: [key]
volumes:
  data: {driver: local, driver_opts: {type: none, o: bind, device: ./bound}}
secrets:
  key: {file: ./key}
)");
  write("shared/base.yml", R"(
services:
  top: {extends: middle, volumes: ["./top:/top"]}
  middle: {extends: {file: deep/base.yml, service: low}}
  unused: {image: x, env_file: missing}
)");
  write("shared/deep/base.yml", "services: {low: {image: x, volumes: ['./low:/low']}}");
  write("db/.env", "DIR=files");
  write("db/compose.yml",
        "include: [more/c.yml]\nservices: {db: {image: x, volumes: ['./$DIR:/d']}}");
  write("db/more/c.yml", "services: {more: {image: x, volumes: ['./$DIR:/d']}}");
  write("web/vars", "TAG=2");
  write("web/a.yml", "services: {web: {image: 'x:$TAG', volumes: ['./site:/s']}}");
  write("web/b.yml", "services: {web: {user: me}}");
  write("other/over.yml", "services: {app: {volumes: ['./over:/over']}}");
  expect_as_compose({"dev/compose.yml", "other/over.yml"});
}

}  // namespace
}  // namespace odh::testing
