#include "plans/user_ids.h"

#include "plans/flags.h"

namespace odh::plans {
namespace {

/// Every line ends in a separator, as they are joined to keep the build's output short.
constexpr std::string_view kChangeIds = R"sh(
set -e;
user=$1 uid=$2 gid=$3 passwd=$4/passwd group=$4/group;
old_uid= old_gid= home= owner= group_owner=;
while IFS=: read -r name _ id main _ folder _ || [ -n "$name" ]; do
  if [ "$name" = "$user" ]; then old_uid=$id old_gid=$main home=$folder;
  elif [ "$id" = "$uid" ]; then owner=$name; fi;
done <"$passwd";
while IFS=: read -r name _ id _ || [ -n "$name" ]; do
  if [ "$id" = "$gid" ]; then group_owner=$name; fi;
done <"$group";
if [ -z "$old_uid" ]; then echo "$user is not in $passwd, and keeps their ids."; exit; fi;
if [ -n "$owner" ] && [ "$old_uid" != "$uid" ]; then
  echo "$owner has the id $uid, so $user keeps theirs."; exit;
fi;
if [ -n "$group_owner" ]; then gid=$old_gid; fi;
if [ "$old_uid:$old_gid" = "$uid:$gid" ]; then exit; fi;
users=$(while IFS=: read -r name secret id main rest || [ -n "$name" ]; do
  if [ "$name" = "$user" ]; then id=$uid main=$gid; fi;
  [ -z "$name" ] || printf '%s\n' "$name:$secret:$id:$main:$rest";
done <"$passwd");
groups=$(while IFS=: read -r name secret id rest || [ -n "$name" ]; do
  if [ "$id" = "$old_gid" ] && [ "$id" != 0 ]; then id=$gid; fi;
  [ -z "$name" ] || printf '%s\n' "$name:$secret:$id:$rest";
done <"$group");
printf '%s\n' "$users" >"$passwd";
printf '%s\n' "$groups" >"$group";
if [ "$home" != / ] && [ -d "$home" ]; then chown -R "$uid:$gid" "$home"; fi;
)sh";

}  // namespace

Strings id_change_command(const std::string& user, std::uint32_t user_id, std::uint32_t group_id,
                          const std::string& etc) {
  Strings lines;
  for (const std::string_view line : split(kChangeIds, '\n')) lines.emplace_back(trim(line));
  return {"/bin/sh",
          "-c",
          join(lines, " "),
          "sh",
          user,
          std::to_string(user_id),
          std::to_string(group_id),
          etc};
}

std::string user_in(const Strings& run_arguments) {
  std::string user;
  for (const Flag& flag : run_flags(run_arguments)) {
    if (flag.name == "user") user = flag.value.real;
  }
  return user;
}

}  // namespace odh::plans
