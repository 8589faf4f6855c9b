#include "features/order.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/path.h"
#include "devcontainer/values.h"
#include "features/collation.h"

namespace odh::features {
namespace {

using devcontainer::text_at;
using devcontainer::texts_at;

/// Its own, and those of the names that it has had before or since.
Strings places_of(const Feature& feature) {
  Strings places{feature.reference.place};
  if (feature.reference.kind != Reference::Kind::oci) return places;
  Strings names = texts_at(feature.metadata, "legacyIds");
  names.push_back(text_at(feature.metadata, "currentId"));
  for (const std::string& name : names) places.push_back(join_path(parent_of(places[0]), name));
  return places;
}

/// The features that a list of references means, in any version.
class Listed {
 public:
  Listed(const Strings& references, const std::string& folder) {
    for (const std::string& text : references) {
      try {
        positions_.emplace(parse_reference(text, folder).place, positions_.size());
      } catch (const UsageError&) {
        // No feature of the plan can have such a name, so it orders nothing.
        continue;
      }
    }
  }

  static constexpr std::size_t kAbsent = -1;
  std::size_t position_of(const Strings& places) const {
    std::size_t first = kAbsent;
    for (const std::string& place : places) {
      if (positions_.contains(place)) first = std::min(first, positions_.at(place));
    }
    return first;
  }

 private:
  std::map<std::string, std::size_t> positions_;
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

struct Node {
  const Feature* feature;
  Strings places;
  std::size_t rank;
  std::vector<const Node*> earlier;
  bool is_placed = false;
};

void link(std::vector<Node>& nodes, const std::string& folder) {
  for (Node& node : nodes) {
    const Listed after(texts_at(node.feature->metadata, "installsAfter"), folder);
    for (const Node& other : nodes) {
      if (contains(node.feature->needs, other.feature->identity) ||
          (other.places[0] != node.places[0] &&
           after.position_of(other.places) != Listed::kAbsent)) {
        node.earlier.push_back(&other);
      }
    }
  }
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
  std::ranges::sort(features, {}, sort_key);
  const Listed ranked(first, folder);
  std::vector<Node> nodes;
  for (const Feature& feature : features) {
    Strings places = places_of(feature);
    const std::size_t rank = ranked.position_of(places);
    nodes.push_back({&feature, std::move(places), rank});
  }
  link(nodes, folder);

  std::vector<Feature> order;
  while (order.size() < nodes.size()) {
    std::map<std::size_t, std::vector<Node*>> ready;
    Strings waiting;
    for (Node& node : nodes) {
      if (node.is_placed) continue;
      waiting.push_back(printable(node.feature->written));
      if (std::ranges::all_of(node.earlier, &Node::is_placed)) ready[node.rank].push_back(&node);
    }
    if (ready.empty()) {
      throw UsageError("these features wait for each other, through dependsOn or installsAfter: " +
                       join(waiting, ", ") + ". Break the cycle.");
    }
    for (Node* node : ready.begin()->second) {
      node->is_placed = true;
      order.push_back(*node->feature);
    }
  }
  return order;
}

}  // namespace odh::features
