#include "environments/checkout_folders.h"

namespace odh::environments {

Strings checkout_folders(const Site& site) {
  Strings folders = {site.checkout.root};
  Registry registry = site.context.registry();
  for (const Project& project : registry.projects()) folders.push_back(project.path);
  for (const Record& record : registry.all())
    folders.insert(folders.end(), {record.folder, record.project});
  return folders;
}

}  // namespace odh::environments
