#include "review/plans.h"

namespace odh::testing {
namespace {

using namespace ::testing;

class Dockerfiles : public PlanTest {
 protected:
  Strings found_in(const std::string& text, const std::string& arguments = "{}") {
    use_dockerfile(text);
    return effects(R"({"build": {"dockerfile": "Dockerfile", "args": )" + arguments + "}}");
  }
};

TEST_F(Dockerfiles, AskOnlyForWhatReachesPastItsContext) {
  EXPECT_THAT(
      found_in(
          "# syntax=docker/dockerfile:1\nARG V=1\nFROM x:$V AS a\nADD --chown=a:b ./$A f.tar /a:b\n"
          "RUN --mount=type=secret,id=a --network=none git remote \\\n add a http://a.test b\n"
          "FROM y\nCOPY --from=a / /\n# ADD http://a.test /\n"),
      IsEmpty());
  const std::pair<std::string, std::string> cases[] = {
      {"\xef\xbb\xbf#  SYNTAX = a.test/front\r\n", "dockerfile=# syntax=a.test/front"},
      {"a\\\r\n# note\r\ndd \"http://a.test\" /", "dockerfile=ADD http://a.test"},
      {"# escape=`\nADD `\n http://a.test /", "dockerfile=ADD http://a.test"},
      {"ONBUILD ADD [\"$URL\",\"/\"]", "dockerfile=ADD $URL"},
      {"RUN a \\\\\nADD \\\n http://a.test /", "dockerfile=ADD http://a.test"},
      {"RUN --mount=type=cache,target=/c a", "dockerfile=RUN --mount=type=cache,target=/c"},
      {"RUN --mount=type=$T a", "dockerfile=RUN --mount=type=$T"},
      {"ADD http://a.test \u00e9", "dockerfile=ADD http://a.test"},
      {"RUN --network=host a", "dockerfile=RUN --network=host"},
      {"COPY --from=dir:/opt / /", "image=dir:/opt"},
      {"ARG A=dir:/opt\nFROM $A", "image=dir:/opt"},
      {"ARG A=x\nARG A=dir:/opt\nFROM x\nARG A=x\nFROM $A", "image=dir:/opt"},
      {"ARG A=xdir:/opt\nFROM ${A#x}", "image=${A#x}"},
      {"COPY --from=$A / /", "image=$A"},
      {"FROM --platform=a oci-archive:/a.tar", "image=oci-archive:/a.tar"},
  };
  for (const auto& [text, change] : cases) EXPECT_THAT(found_in(text), Contains(change)) << text;
}

TEST_F(Dockerfiles, AnythingThatMayBeAnImagesIdAsks) {
  for (const std::string name : {"505", "sha256:505", "x@505"}) {
    EXPECT_THAT(effects("{\"image\": \"" + name + "\"}"), ElementsAre("image=" + name));
  }
  EXPECT_THAT(effects(R"({"image": "505:latest"})"), IsEmpty());
  for (const char* text :
       {"FROM 505", "FROM x\nCOPY --from=505 / /", "FROM x\nRUN --mount=from=505,target=/m a",
        "FROM x AS 505\nCOPY --from=505 / /", "FROM x AS 505\nFROM y\nONBUILD COPY --from=505 / /",
        "FROM x\nRUN <<E\nE \nFROM y AS 505\nE\nFROM 505", "FROM 5${TARGETARCH}05",
        "ARG A=505\nARG A=x\nFROM $A", "ARG A='505' B=\"x A=y\"\nFROM $A"}) {
    EXPECT_THAT(found_in(text), ElementsAre("image=505")) << text;
  }
  EXPECT_THAT(found_in("FROM x AS db\nFROM db\nCOPY --from=0 / /\nCOPY --from=db / /\n"
                       "RUN python <<END\nfrom abc import ABC\nEND\n"),
              IsEmpty());
}

TEST_F(Dockerfiles, AnArgumentCountsWhetherOrNotItIsDeclared) {
  EXPECT_THAT(found_in("FROM ${IMG:-x}", R"({"IMG": "y"})"), IsEmpty());
  EXPECT_THAT(found_in("FROM ${IMG:-x}", R"({"IMG": "505"})"), ElementsAre("image=505"));
  EXPECT_THAT(found_in("FROM ${IMG:-505}", R"({"IMG": "y"})"), ElementsAre("image=505"));
  EXPECT_THAT(found_in("FROM $TARGETOS", R"({"TARGETOS": "505"})"), ElementsAre("image=505"));
  EXPECT_THAT(found_in("ARG N=A\nARG $N=505\nFROM ${A:-x}"), ElementsAre("image=${A:-x}"));
  EXPECT_THAT(found_in("ARG A=${B#x}\nFROM ${A:+x:}505"), ElementsAre("image=${A:+x:}505"));
}

TEST_F(Dockerfiles, NoLineCanHideTheNext) {
  const std::pair<std::string, std::string> cases[] = {
      {"COPY <<#x /f\nfoo \\\n#x", "<<#x"},
      {"RUN 3<<-'#x'\nfoo \\\n#x", "<<#x"},
      {"RUN cat << \"#x\"\nfoo \\\n#x", "<<#x"},
      {"COPY <<\" \" /f\nfoo \\\n ", "<< "},
      {"COPY <<'' /f\nfoo \\\n", "<<"},
      {"COPY <<'x\\' /f\nx\\", "<<x\\"},
      {"RUN ${A:-'}\u00a0<<#x\nfoo \\\n#x", "<<#x"},
      {"COPY <<END /f\nfoo \\\nEND", "ADD http://a.test"},
      {"\u00a0# note \\", "odd space: \u00a0# note \\"},
      {"RUN a \\\r ", "odd space: RUN a \\\r "}};
  for (const auto& [text, change] : cases) {
    EXPECT_THAT(found_in("FROM x\n" + text + "\nADD http://a.test /got\n"),
                Contains("dockerfile=" + change))
        << text;
  }
  EXPECT_THAT(
      found_in("FROM --platform=$BUILDPLATFORM x\r\nRUN <<-\"END_1\" cat >${F}\r\n\tEND_1\r\n"
               "RUN echo $((1 << 3)) 'a << \"#\"' <<<#b\n# \u00a0\nRUN cat <<\\E\nE\n"),
      IsEmpty());
}

}  // namespace
}  // namespace odh::testing
