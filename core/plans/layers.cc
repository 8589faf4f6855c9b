#include "plans/layers.h"

#include "base/path.h"
#include "devcontainer/documents.h"
#include "devcontainer/lifecycle.h"
#include "devcontainer/merge.h"
#include "devcontainer/mounts.h"
#include "devcontainer/shapes.h"
#include "devcontainer/values.h"
#include "plans/checkout_files.h"

namespace odh::plans {
namespace {

using namespace devcontainer;

std::string label_origin(const std::string& image) {
  return std::string("the ") + kMetadataLabel + " label of " + image;
}

std::string origin_of(const Layer& layer, const Plan& plan) {
  if (layer.kind == Layer::Kind::image) return label_origin(layer.name);
  if (layer.kind == Layer::Kind::mounts) return layer.name;
  return layer.kind == Layer::Kind::feature ? layer.name + "/devcontainer-feature.json"
                                            : plan.config_file;
}

/// Without `variables`, as written.
Json merged_with(const Plan& plan, const Variables* variables) {
  Json::Array entries;
  for (const Layer& layer : plan.layers) {
    entries.push_back(variables ? variables->replace(layer.written) : layer.written);
  }
  const Json config = std::move(entries.back());
  entries.pop_back();
  return merge(entries, config);
}

Json with_origins(Json merged, const Plan& plan) {
  Json origins;
  for (const char* setting : kContainerCommands) {
    Strings names;
    for (const Layer& layer : plan.layers) {
      if (text_at(layer.written, setting).empty()) continue;
      names.push_back(layer.kind == Layer::Kind::image ? "the image" : layer.name);
    }
    put(origins, setting, names);
  }
  put(merged, kOrigins, std::move(origins));
  return merged;
}

void add_mount(Plan& plan, const Json& written, const std::string& origin) {
  Mount mount;
  try {
    mount = checked_mount(written, plan.variables);
  } catch (const UsageError& error) {
    refuse_at(origin, written.line(), error.what());
  }
  if (mount.type == "bind") {
    mount.source = real_path(anchored(mount.source, plan.checkout.folder),
                             origin + ":" + std::to_string(written.line()));
  }
  mount.target = absolute_path(mount.target, "/");
  std::erase_if(plan.mounts, [&](const auto& earlier) { return earlier.target == mount.target; });
  plan.mounts.push_back({mount.type, mount.source, mount.target, mount.options});
}

void settle_mounts(Plan& plan) {
  plan.mounts.clear();
  const Json* const own = plan.layers.back().written.find("workspaceMount");
  if (!plan.compose && !own) {
    plan.mounts.push_back({"bind", plan.checkout.root, usual_mount_point(plan.checkout)});
  } else if (!plan.compose && !own->as_string().empty()) {
    add_mount(plan, *own, plan.config_file);
  }
  std::size_t count = 0;
  // The user's come last, and so replace any with the same target.
  for (const bool personal : {false, true}) {
    for (const Layer& layer : plan.layers) {
      if (layer.is_personal != personal) continue;
      require_few_mounts(count += items_at(layer.written, "mounts").size());
      for (const Json& mount : items_at(layer.written, "mounts")) {
        add_mount(plan, mount, origin_of(layer, plan));
      }
    }
  }
}

void add_layers(std::vector<Layer>& layers, const std::vector<Feature>& features, bool personal) {
  for (const Feature& feature : features) {
    if (feature.folder.empty()) continue;
    layers.push_back(
        {Layer::Kind::feature, feature.written, settings_of_feature(feature.metadata), personal});
  }
}

}  // namespace

void require_few_mounts(std::size_t count) {
  if (count <= kMostMounts) return;
  throw UsageError("the environment has more than " + std::to_string(kMostMounts) +
                   " mounts. Mount a folder that holds several of them.");
}

Strings published_ports(const Json& app_port) {
  Strings ports;
  if (app_port.is_null()) return ports;
  for (const Json& item : one_or_many(app_port)) {
    const std::string port = text_of(item);
    ports.push_back(item.is_int() ? "127.0.0.1:" + port + ":" + port : port);
  }
  return ports;
}

std::string usual_mount_point(const checkouts::Checkout& checkout) {
  return join_path("/workspaces", name_of(checkout.root));
}

std::string container_folder(const checkouts::Checkout& checkout, const Json& config,
                             Variables variables) {
  variables.container_folder =
      config.find("dockerComposeFile")
          ? "/"
          : absolute_path(relative_to(checkout.folder, checkout.root), usual_mount_point(checkout));
  const std::string own = variables.replace(text_at(config, "workspaceFolder"));
  return own.empty() ? variables.container_folder : own;
}

void settle_layers(Plan& plan) {
  std::vector<Layer> layers;
  if (plan.base_image && plan.base_image->labels.contains(kMetadataLabel)) {
    const std::string& label = plan.base_image->labels.at(kMetadataLabel);
    for (Json& entry : parse_label(label, label_origin(plan.base_written))) {
      layers.push_back({Layer::Kind::image, plan.base_written, std::move(entry)});
    }
  }
  plan.notices = ignored_settings(plan.layers.back().written, plan.layers.back().name);
  for (std::string& notice : plan.compose ? ignored_build_settings(*plan.compose) : Strings{}) {
    plan.notices.push_back(std::move(notice));
  }
  for (const Feature& feature : missing_features(plan)) plan.notices.push_back(feature.failure());
  add_layers(layers, plan.features, false);
  add_layers(layers, plan.personal_features, true);
  if (!plan.additions.mounts.empty()) {
    layers.push_back({Layer::Kind::mounts, plan.additions.file,
                      Json::Object{{"mounts", plan.additions.mounts}}, true});
  }
  Json::Array written;
  for (const Layer& layer : layers) written.push_back(layer.written);
  // In one go, so that one limit holds for what the variables of all stand for.
  const Json replaced = plan.variables.replace(Json(std::move(written)));
  for (std::size_t at = 0; at < layers.size(); ++at) {
    check_texts(replaced.as_array()[at], origin_of(layers[at], plan));
  }
  layers.push_back(plan.layers.back());
  plan.layers = std::move(layers);
  plan.merged = with_origins(merged_with(plan, &plan.variables), plan);
  settle_mounts(plan);
}

Json label_of(const Plan& plan) {
  Json::Array entries;
  for (const Layer& layer : plan.layers) {
    if (layer.kind == Layer::Kind::mounts) continue;
    Json& entry = entries.emplace_back(layer.written);
    if (layer.kind == Layer::Kind::feature) put(entry, "id", layer.name);
    if (layer.kind == Layer::Kind::config) entry = mergeable_settings(entry);
  }
  return entries;
}

Json merged_as_written(const Plan& plan) {
  return with_origins(merged_with(plan, nullptr), plan);
}

Json merged_unread(const Plan& plan) {
  Variables unread = plan.variables;
  unread.reads_host = false;
  unread.container_folder = container_folder(plan.checkout, plan.layers.back().written, unread);
  return merged_with(plan, &unread);
}

}  // namespace odh::plans
