#include "features/gather.h"

#include <algorithm>
#include <deque>
#include <future>

#include "base/files.h"
#include "base/path.h"
#include "devcontainer/budget.h"
#include "devcontainer/documents.h"
#include "devcontainer/shapes.h"
#include "devcontainer/values.h"
#include "features/local.h"
#include "features/order.h"

namespace odh::features {
namespace {

using namespace devcontainer;

constexpr std::size_t kMostFeatures = 200, kMostFetchesAtOnce = 8;

constexpr const char* kLocalRefusal =
    "together, the local features are over the limit of 128 MiB in 10000 files. Have their "
    "install.sh download the rest.";

struct Wish {
  std::string written;
  Json options, values;
  int line;  ///< Of the config's feature that it comes from.
  bool may_be_local = true;
};

bool is_local(const Feature& feature) {
  return feature.reference.kind == Reference::Kind::local;
}

std::string identity_of(const Feature& found, const Json& values) {
  const Reference& reference = found.reference;
  const bool by_content = reference.kind == Reference::Kind::oci && !found.digest.empty();
  return (by_content ? found.digest : reference.place + " " + reference.tag + reference.digest) +
         " " + values_key(values);
}

Budget metadata_budget() {
  return {2 << 20,
          "the features' devcontainer-feature.json files have more than 2 MiB together. Use fewer "
          "features."};
}

Json metadata_of(const Feature& feature, Budget& bytes) {
  const std::string origin = feature.written + "/devcontainer-feature.json";
  const std::string path = feature.folder + "/devcontainer-feature.json";
  if (resolve_path(path).type != FileType::file) {
    refuse_at(origin, 0, "there is no such file, and every feature needs one.");
  }
  constexpr std::int64_t kLargest = 1 << 20;
  if (stamp_of(path).size > kLargest) refuse_at(origin, 0, "it has more than 1 MiB. Shorten it.");
  const std::string text = read_file(path, kLargest).value_or("");
  bytes.spend(text.size());
  return parse_feature(text, origin);
}

/// Finds each reference's files once.
class Finder {
 public:
  explicit Finder(const Supply& supply) : supply_(supply) {}

  void find(const std::vector<Wish>& wishes) {
    std::deque<std::future<void>> fetches;
    std::vector<Feature*> added;
    for (const Wish& wish : wishes) {
      if (fetches.size() == kMostFetchesAtOnce) {
        fetches.front().get();
        fetches.pop_front();
      }
      try {
        const Reference reference = reference_of(wish);
        if (found_.contains(wish.written)) continue;
        Feature& feature = found_[wish.written] = {.written = wish.written, .reference = reference};
        added.push_back(&feature);
        if (auto fetch = start(feature); fetch.valid()) fetches.push_back(std::move(fetch));
      } catch (const UsageError& error) {
        refuse_at(supply_.config_file, wish.line, error.what());
      }
    }
    for (auto& fetch : fetches) fetch.get();
    for (Feature* feature : added) {
      if (!feature->folder.empty()) feature->metadata = metadata_of(*feature, metadata_bytes_);
    }
  }

  const Feature& at(const std::string& written) const { return found_.at(written); }

 private:
  Reference reference_of(const Wish& wish) const {
    Reference reference =
        parse_reference(wish.written, std::string(parent_of(supply_.config_file)));
    if (reference.kind == Reference::Kind::local && !wish.may_be_local) {
      throw UsageError("this feature depends on \"" + printable(wish.written) +
                       "\", but only a local feature can depend on a local one.");
    }
    return reference;
  }

  Cache::Entry copy_local(const Feature& feature) {
    Tree tree;
    try {
      tree = read_local(feature.reference.place, supply_.folder, supply_.root);
    } catch (const Error& error) {
      throw UsageError("the feature \"" + printable(feature.written) + "\": " + error.what());
    }
    local_bytes_.spend(tree.bytes());
    local_files_.spend(tree.count());
    return supply_.remote.cache.keep_local(tree);
  }

  /// Gives the feature its files, or starts to fetch them.
  std::future<void> start(Feature& feature) {
    const auto approved = std::ranges::find_if(supply_.approved, [&](const Feature& one) {
      return is_local(one) ? one.reference.place == feature.reference.place
                           : one.written == feature.written;
    });
    const bool is_approved = approved != supply_.approved.end();
    std::string pin = feature.reference.digest;
    if (pin.empty() && supply_.pins.contains(feature.written))
      pin = supply_.pins.at(feature.written);

    std::optional<Cache::Entry> entry;
    if (is_approved && !approved->folder.empty()) {
      entry = {approved->digest, approved->folder};
    } else if (is_local(feature)) {
      entry = copy_local(feature);
    } else {
      entry = supply_.remote.cached(feature.reference, pin);
      if (entry && pin.empty() && (entry->is_old || supply_.refresh)) entry.reset();
    }
    if (entry) {
      feature.digest = entry->digest;
      feature.folder = entry->folder;
      return {};
    }
    supply_.say("Fetching " + feature.written + "\n");
    return std::async(std::launch::async, &Remote::fetch, &supply_.remote, std::ref(feature), pin,
                      is_approved || supply_.is_personal);
  }

  const Supply& supply_;
  std::map<std::string, Feature> found_;
  Budget metadata_bytes_ = metadata_budget();
  Budget local_bytes_{Tree::kMostBytes, kLocalRefusal},
      local_files_{Tree::kMostEntries, kLocalRefusal};
};

}  // namespace

std::vector<Feature> gather(const Json& config, const Variables& variables, const Supply& supply) {
  std::vector<Wish> wishes;
  for (const auto& [written, options] : members_at(config, "features")) {
    wishes.push_back({written, options, variables.replace(options), options.line()});
  }
  Finder finder(supply);
  std::vector<Feature> features;
  Budget copies = metadata_budget();  // One feature can be installed with many options.
  while (!wishes.empty()) {
    if (features.size() + wishes.size() > kMostFeatures) {
      refuse_at(supply.config_file, wishes.back().line,
                "with their dependencies, there are more than " + std::to_string(kMostFeatures) +
                    " features. Use fewer.");
    }
    finder.find(wishes);
    for (const Wish& wish : std::exchange(wishes, {})) {
      Feature feature = finder.at(wish.written);
      feature.options = wish.options;
      feature.values = wish.values;
      feature.identity = identity_of(feature, wish.values);
      if (std::ranges::count(features, feature.identity, &Feature::identity) > 0) continue;
      copies.spend(feature.metadata.dump().size());
      // No variable is replaced here, or a feature could read the host's unseen.
      for (const auto& [written, options] : members_at(feature.metadata, "dependsOn")) {
        wishes.push_back({written, options, options, wish.line, is_local(feature)});
      }
      features.push_back(std::move(feature));
    }
  }
  for (Feature& feature : features) {
    for (const auto& [written, options] : members_at(feature.metadata, "dependsOn")) {
      feature.needs.push_back(identity_of(finder.at(written), options));
    }
  }
  return in_install_order(std::move(features),
                          texts_at(variables.replace(config), "overrideFeatureInstallOrder"),
                          std::string(parent_of(supply.config_file)));
}

}  // namespace odh::features
