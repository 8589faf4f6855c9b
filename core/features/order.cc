#include "features/order.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "devcontainer/values.h"
#include "features/collation.h"

namespace odh::features {
namespace {

using devcontainer::text_at;
using devcontainer::texts_at;

/// In any version, and under a name that it has had before or since.
bool is_meant(const Feature& feature, const Reference& wanted) {
  const Reference& own = feature.reference;
  if (own.kind != wanted.kind) return false;
  if (own.place == wanted.place) return true;
  Strings names = texts_at(feature.metadata, "legacyIds");
  names.push_back(text_at(feature.metadata, "currentId"));
  return own.kind == Reference::Kind::oci && parent_of(own.place) == parent_of(wanted.place) &&
         contains(names, name_of(wanted.place));
}

std::vector<Reference> references_in(const Strings& texts, const std::string& folder) {
  std::vector<Reference> references;
  for (const std::string& text : texts) {
    try {
      references.push_back(parse_reference(text, folder));
    } catch (const UsageError&) {
      // No feature of the plan can have such a name, so it orders nothing.
      continue;
    }
  }
  return references;
}

struct Node {
  Feature feature;
  std::size_t rank;  ///< Its place in `first`.
  Strings key;
  std::vector<Reference> after;
};

Strings sort_key(const Feature& feature) {
  const Reference& reference = feature.reference;
  const std::string values = values_key(feature.values);
  if (reference.kind == Reference::Kind::oci) {
    return {collation_key(parent_of(reference.place)), collation_key(name_of(reference.place)),
            collation_key(reference.tag), values, feature.digest};
  }
  return {collation_key(reference.place), values};
}

bool must_wait(const Node& node, const Node& other) {
  if (contains(node.feature.needs, other.feature.identity)) return true;
  return node.feature.reference.place != other.feature.reference.place &&
         std::ranges::any_of(node.after, [&](auto& one) { return is_meant(other.feature, one); });
}

}  // namespace

std::string values_key(const Json& values) {
  if (!values.is_object()) return (values.is_bool() ? "a" : "c") + collation_key(values.dump());
  std::set<std::string> members;
  for (const auto& [name, value] : values.as_object()) {
    members.insert(collation_key(name) + '\0' + collation_key(value.dump()));
  }
  return "b" + std::string(members.size(), '1') + '0' + join({members.begin(), members.end()}, " ");
}

std::vector<Feature> in_install_order(std::vector<Feature> features, const Strings& first,
                                      const std::string& folder) {
  const std::vector<Reference> ranked = references_in(first, folder);
  std::vector<Node> waiting;
  for (Feature& feature : features) {
    const auto place =
        std::ranges::find_if(ranked, [&](auto& one) { return is_meant(feature, one); });
    Node node{.rank = static_cast<std::size_t>(place - ranked.begin()),
              .key = sort_key(feature),
              .after = references_in(texts_at(feature.metadata, "installsAfter"), folder)};
    node.feature = std::move(feature);
    waiting.push_back(std::move(node));
  }
  std::ranges::sort(waiting, {}, &Node::key);

  std::vector<Feature> order;
  while (!waiting.empty()) {
    std::map<std::size_t, Strings> ready;
    Strings names;
    for (const Node& node : waiting) {
      names.push_back(printable(node.feature.written));
      if (std::ranges::none_of(waiting, [&](auto& other) { return must_wait(node, other); })) {
        ready[node.rank].push_back(node.feature.identity);
      }
    }
    if (ready.empty()) {
      throw UsageError("these features wait for each other, through dependsOn or installsAfter: " +
                       join(names, ", ") + ". Break the cycle.");
    }
    const auto in_round = [&](const Node& node) {
      return contains(ready.begin()->second, node.feature.identity);
    };
    for (const Node& node : waiting) {
      if (in_round(node)) order.push_back(node.feature);
    }
    std::erase_if(waiting, in_round);
  }
  return order;
}

}  // namespace odh::features
