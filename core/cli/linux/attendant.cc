#include "cli/linux/attendant.h"

#include <csignal>
#include <cstdio>

#include "base/exec.h"
#include "cli/containers.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "environments/overview.h"
#include "review/comparison.h"

namespace odh::cli {

using Verdict = approvals::Decision::Verdict;

Attendant::Attendant(const Invocation& call, Services& services)
    : context{call.locations,
              services.database,
              services.plugins,
              services.approvals,
              std::make_shared<const config::Config>(load_config(call)),
              call.env},
      call_(call) {
  context.progress = {
      [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); },
      cancelled_.get_token()};
}

void Attendant::cancel_on_signals() {
  sigset_t signals = only_signal(SIGINT);
  for (const int signal : {SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, cancelled = cancelled_] {
    int signal = 0;
    ::sigwait(&signals, &signal);
    cancelled.request_stop();
    ::sigwait(&signals, &signal);
    std::_Exit(128 + signal);
  }).detach();
}

environments::Site Attendant::site() const {
  const std::string folder = folder_given(call_, "DIR");
  environments::Site site(context, environments::checkout_around(context, folder));
  if (call_.has("--name")) site.record.config_name = call_.value("--name");
  return site;
}

std::string describe(const environments::Review& review) {
  return "The container's settings in " + printable(review.request.project) +
         " act on this machine:\n" + review::describe(review.changes);
}

int Attendant::report(const environments::Blocked& blocked, const environments::Site& site) const {
  const environments::Review& review = blocked.review();
  const bool asks = review.decision.verdict == Verdict::ask;
  if (call_.json) {
    print_json(to_json(review));
  } else if (!review.changes.empty()) {
    print_lines(describe(review));
  }
  std::fflush(stdout);
  for (const std::string& notice : review.notices) site.say(notice);
  site.say(std::string("odh: ") + blocked.what() + (asks ? ". To approve these settings:" : "."));
  if (asks)
    site.say("  odh approve " + shell_quote(site.checkout.folder) + " --fingerprint " +
             review.request.fingerprint);
  return asks ? kNeedsApproval : 1;
}

std::string notice_lines(const Json& environment) {
  std::string lines;
  for (const Json& notice : environment.at("notices").as_array()) {
    lines +=
        "  ! " + notice.at("subject").as_string() + ": " + notice.at("text").as_string() + "\n";
  }
  return lines;
}

void Attendant::report(const environments::Site& site, bool with_files) const {
  const Json now = environments::describe(site, with_files);
  if (call_.json) return print_json(now);
  print_lines(printable(site.record.folder) + " is " + now.at("state").as_string() + ".\n" +
              notice_lines(now));
}

}  // namespace odh::cli
