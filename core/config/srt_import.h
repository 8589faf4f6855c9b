#pragma once

#include <functional>
#include <map>
#include <string>

#include "config/config.h"
#include "config/source.h"
#include "config/srt_glob.h"

// What the parts of the translation of srt's settings share.
namespace odh::config {

/// One key of srt's settings, on its way into a Config.
struct SrtKey {
  Config& config;
  const Source& source;
  Expansions& expansions;
  std::map<std::string, Setting>& added;  ///< To lay over `config`, by key.
  std::string name;                       ///< "filesystem.denyRead".
  const Json& value;

  /// Throws UsageError if the value is not a list.
  const Json::Array& items() const;
  /// Adds an entry, already in its normal form, to one of odh's lists.
  void add(const std::string& key, const Json& entry, const Json& item) const;
  void notice(const Json& item, const std::string& text) const;

  /// Calls `take` for each item. If that throws Error, a grant is left out with a notice...
  void each_grant(const std::function<void(const Json&)>& take) const;
  /// ...and a denial refuses the whole file.
  void each_denial(const std::function<void(const Json&)>& take) const;
};

void import_read_grants(const SrtKey& key);
void import_write_grants(const SrtKey& key);
void import_socket_grants(const SrtKey& key);
void import_read_denials(const SrtKey& key);
void import_write_denials(const SrtKey& key);

}  // namespace odh::config
