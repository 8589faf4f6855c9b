#include "checkouts/exchange.h"

#include "base/error.h"
#include "checkouts/course.h"
#include "checkouts/intake.h"

namespace odh::checkouts {
namespace {

/// How many refs one environment can add to the host.
constexpr std::size_t kMostRefs = 2000;
/// Where the environment finds the user's side of a branch that has diverged.
constexpr std::string_view kHostSide = "refs/host/";

}  // namespace

Exchange::Exchange(const Loan& loan, Ledger& ledger, const Strings& covered, HostGit& git,
                   const RunInside& run, AwayRepository* away)
    : loan_(loan),
      ledger_(ledger),
      covered_(covered),
      git_(git),
      inside_git_(loan, run),
      away_(away),
      host_(loan.host()),
      inside_(away ? away->read() : Side(loan.inside())) {}

bool Exchange::run() {
  if (std::string now = host_.dir.common().read("shallow", 16 << 20); now != ledger_.shallow) {
    now.empty() ? inside_.dir.own().remove("shallow") : inside_.dir.own().write("shallow", now);
    ledger_.shallow = std::move(now);
  }
  if (host_.head == inside_.head && host_.head != ledger_.head) {
    ledger_.head = host_.head;
    ledger_.users.erase("HEAD");
  }
  admit();
  plan();
  // If both have switched, the user's choice stands.
  const bool user_switched = host_.head != ledger_.head;
  move_others(host_, home_);
  move_head(host_, inside_, home_, !user_switched && inside_.head != ledger_.head);
  drop_stale_staging();
  move_others(inside_, in_);
  move_head(inside_, host_, in_, user_switched);
  keep_what_is_held();
  update_pins();
  return host_.changed || inside_.changed;
}

void Exchange::admit() {
  std::size_t added = ledger_.users.size() + ledger_.kept.size() + ledger_.set_aside.size();
  Refs fresh;
  for (const auto& [name, id] : work_in(inside_.dir, inside_.refs, inside_.head)) {
    const bool is_head = name == "HEAD";
    if (is_head ? id == ledger_.head || !inside_.operation.empty()
                : id == value_of(ledger_.base, name) || id == value_of(host_.refs, name)) {
      continue;
    }
    work_[name] = id;
    const bool is_new = !is_head && !host_.refs.contains(name) && !ledger_.kept.contains(name);
    if (is_new && ++added > kMostRefs) {
      waiting_[name] = "an environment can add only " + std::to_string(kMostRefs) + " refs";
    } else if (id != value_of(host_.refs, value_of(ledger_.kept, name))) {
      fresh[name] = id;
    }
  }
  take_in(fresh, away_ && !fresh.empty() ? away_->known_of(host_) : host_.refs, loan_, git_,
          inside_git_, ledger_.refused);
  for (const auto& [name, id] : fresh) {
    if (!ledger_.refused.contains(id)) continue;
    waiting_[name] = ledger_.refused[id];
    failed_ = true;
  }
}

void Exchange::plan() {
  std::set<std::string> names;
  for (const Refs* refs : {&host_.refs, &inside_.refs, &ledger_.base}) {
    for (const auto& [name, id] : *refs) {
      if (is_lent(name) && !waiting_.contains(name)) names.insert(names.end(), name);
    }
  }
  for (const std::string& name : names) {
    Tips tips{value_of(host_.refs, name), value_of(inside_.refs, name),
              value_of(ledger_.base, name)};
    tips.users = ledger_.users.contains(name) ? ledger_.users[name] : tips.base;
    if (tips.host == tips.inside && tips.host != tips.base) {
      assign(ledger_.base, name, tips.host);
      ledger_.users.erase(name);
    }
    if (name.starts_with(kRemotes)) {
      if (tips.host != tips.base && tips.host != tips.inside) in_[name] = tips.host;
      continue;
    }
    const Course course = course_of(tips, [&](const std::string& older, const std::string& newer) {
      return name.starts_with(kBranches) && git_.is_ancestor(older, newer);
    });
    if (course == Course::home) home_[name] = tips.inside;
    if (course == Course::in) in_[name] = tips.host;
    if (course == Course::rewrites) held_[name] = "it would replace work of yours";
    if (course == Course::diverged) held_[name] = "it has diverged from yours";
    if (!name.starts_with(kBranches)) continue;
    const std::string side = std::string(kHostSide) + short_name(name);
    if (!collides(side, inside_.refs)) inside_.set(side, held_.contains(name) ? tips.host : "");
  }
}

void Exchange::move_others(Side& to, const Refs& moves) {
  // A renamed branch must have its new name before it can lose the old one.
  for (const bool removing : {false, true}) {
    for (const auto& [name, id] : moves) {
      if (id.empty() != removing || name == to.head) continue;
      try {
        if (to.in_use.contains(name)) {
          hold(to, name, "it is checked out in another worktree, or being rebased");
        } else if (&to == &host_ && removing && !is_merged(name)) {
          ledger_.users.erase(name);  // From now on it is the user's to remove.
        } else {
          if (&to == &host_ && !removing) {
            std::string known = host_.refs.contains(name) ? host_.refs[name] : host_.commit();
            if (known.empty()) known = loan_.empty_tree();
            if (git_.run({"cat-file", "-e", id + "^{tree}"}).status == 0)
              refuse_new_submodules(git_.additions(known, id));
          }
          move(to, name, id);
        }
      } catch (const Error& error) {
        hold(to, name, error.what());
      }
    }
  }
}

bool Exchange::is_merged(const std::string& name) {
  if (name.starts_with(kTags)) return true;
  Strings others;
  for (const auto& [other, id] : host_.refs) {
    if (other != name && other.starts_with(kBranches)) others.push_back(id);
  }
  return git_.reaches(others, host_.refs[name]);
}

void Exchange::move(Side& to, const std::string& name, const std::string& id) {
  const std::string before = value_of(to.refs, name), base = value_of(ledger_.base, name);
  const bool homeward = &to == &host_;
  if (homeward && before.empty() && is_misleading(name, host_.refs)) {
    throw Error("git could take its name for something else. Rename it");
  }
  to.set(name, id);
  assign(ledger_.base, name, id);
  if (!homeward || id.empty()) {
    ledger_.users.erase(name);
  } else if (before != base || !ledger_.users.contains(name)) {
    ledger_.users[name] = before;
  }
  if (name.starts_with(kBranches) && !base.empty() && !id.empty())
    passed_.push_back({base, id, homeward});
}

void Exchange::hold(const Side& to, const std::string& name, const std::string& why) {
  if (&to == &host_) held_[name] = why;
}

}  // namespace odh::checkouts
