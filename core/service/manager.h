#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/spawn.h"
#include "service/job.h"

namespace odh::service {

struct State {
  enum class Phase : std::uint8_t { unknown, stopped, failed, starting, running };
  Phase phase = Phase::unknown;
  std::int64_t pid = 0;
};

/// The user's systemd or launchd. Its functions throw Error if that cannot be reached.
class Manager {
 public:
  /// Throws Error on a system that has neither.
  static std::unique_ptr<Manager> of(const Environment& env, System system = kSystem);
  virtual ~Manager() = default;

  /// Writes the job's file, and starts or restarts it now and at each login.
  void install(const Job& job) const;
  /// Stops it and removes its file. False if there was none.
  bool uninstall() const;
  bool is_installed() const;

  virtual State state() const = 0;
  virtual std::string name() const = 0;
  virtual std::string file() const = 0;
  virtual std::string log_command() const = 0;
  /// Those of these variables that the manager would not give the job.
  virtual Strings lacking(const Strings& names) const = 0;
  /// The command that hands it the caller's values of them.
  virtual std::string import_command(const Strings& names) const = 0;

 protected:
  Manager(Environment env, std::string client) : env_(std::move(env)), client_(std::move(client)) {}

  virtual std::string text_of(const Job& job) const = 0;
  virtual void start() const = 0;
  virtual void stop() const = 0;
  /// Once the file is gone.
  virtual void forget() const {}

  /// Runs the manager's command-line client.
  Captured ask(const Strings& arguments) const;
  /// The same, which must succeed. Returns its output.
  std::string order(const Strings& arguments) const;
  const Environment& env() const { return env_; }

 private:
  Environment env_;
  std::string client_;
};

std::unique_ptr<Manager> systemd(const Environment& env);
std::unique_ptr<Manager> launchd(const Environment& env);

/// What follows `start` on the first line that has it, less blanks; "" if none has.
std::string field_of(const std::string& output, std::string_view start);

}  // namespace odh::service
