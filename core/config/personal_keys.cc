#include "config/personal_keys.h"

#include <algorithm>

#include "config/masking.h"
#include "config/personal_rules.h"
#include "config/rules.h"
#include "config/setting.h"

namespace odh::config {
namespace {

using enum Key::Shape;

template <std::string Personal::* member>
void store_text(Config& config, const Setting& setting) {
  config.personal.*member = setting.value.as_string();
}

template <Strings Personal::* member>
void store_texts(Config& config, const Setting& setting) {
  config.personal.*member = setting.value.as_strings();
}

void store_features(Config& config, const Setting& setting) {
  Json::Object& features = config.personal.features = {};
  for (const Json& item : setting.value.as_array()) {
    auto feature = rules::feature_in(item.as_string());
    std::erase_if(features, [&](const auto& it) { return it.first == feature.first; });
    features.push_back(std::move(feature));
  }
}

void store_ports(Config& config, const Setting& setting) {
  config.personal.host_ports = ports_in(setting);
}

template <char separator>
std::string mask_each(const std::string& text) {
  return mask_words(text, separator);
}

}  // namespace

const std::vector<Key>& personal_keys() {
  static const std::vector<Key> keys = {{.name = "environments.provider_keys",
                                         .shape = list,
                                         .fallback = Json::Array{},
                                         .rule = rules::exact_variable,
                                         .store = store_texts<&Personal::provider_keys>},
                                        {.name = "environments.host_ports",
                                         .type = Key::Type::integer,
                                         .shape = list,
                                         .fallback = Json::Array{},
                                         .least = 1,
                                         .most = 65535,
                                         .store = store_ports},
                                        {.name = "environments.features",
                                         .shape = list,
                                         .fallback = Json::Array{},
                                         .rule = rules::feature,
                                         .store = store_features,
                                         .as_list = rules::features_as_list,
                                         .mask = rules::masked_feature},
                                        {.name = "environments.mounts",
                                         .shape = list,
                                         .fallback = Json::Array{},
                                         .rule = rules::mount,
                                         .store = store_texts<&Personal::mounts>,
                                         .as_list = rules::mounts_as_list,
                                         .mask = mask_each<','>,
                                         .is_one_item = rules::starts_with_field},
                                        {.name = "environments.dotfiles",
                                         .fallback = "",
                                         .rule = rules::dotfiles,
                                         .store = store_text<&Personal::dotfiles>,
                                         .mask = mask_each<' '>},
                                        {.name = "environments.dotfiles_install",
                                         .fallback = "",
                                         .rule = rules::command,
                                         .store = store_text<&Personal::dotfiles_install>,
                                         .mask = mask_each<' '>},
                                        {.name = "environments.setup",
                                         .shape = one_or_list,
                                         .fallback = Json::Array{},
                                         .rule = rules::command,
                                         .store = store_texts<&Personal::setup>,
                                         .mask = mask_each<' '>,
                                         .is_one_item = [](std::string_view) { return true; }}};
  return keys;
}

const Key& project_path_key() {
  static const Key key = {.name = "path",
                          .fallback = "",
                          .rule = rules::optional_path,
                          .store = store_text<&Personal::path>};
  return key;
}

}  // namespace odh::config
