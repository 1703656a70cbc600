#include "load/source_files.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "formats/definitions/stack.hpp"
#include "input/diagnostics.hpp"
#include "input/folders.hpp"

namespace ddbcap {
namespace {

class FileFinder {
public:
  FileFinder(Role role, const Files& files) : m_role(role), m_files(files) {}

  void add_folder(const std::string& top) {
    each_folder(top, m_files, [&](const std::string& folder, const std::vector<std::string>& names) {
      const std::string manifest = path_in(folder, "manifest.json");
      if (std::ranges::binary_search(names, "manifest.json") &&
          kind_of(manifest, to_utf8(m_files.bytes(manifest)).text) == FileKind::cdk_manifest) {
        m_paths.insert(manifest);
        return false;
      }
      for (const std::string& name : names) {
        if (may_be_input(name)) add_file(path_in(folder, name));
      }
      return true;
    });
  }

  void add_file(const std::string& path) {
    const std::string text = to_utf8(m_files.bytes(path)).text;
    const FileKind kind = kind_of(path, text);
    m_has_plan |= kind == FileKind::terraform_json;
    // A CSV file in a folder may be anything, so it is a series only where it is named.
    if (suits(kind, m_role) && kind != FileKind::csv) {
      if (m_paths.insert(path).second && !suits(kind, Role::source)) m_series.push_back(path);
    } else if (kind == FileKind::terraform_code || kind == FileKind::terraform_internal) {
      if (import::names_a_billed_resource(text)) m_terraform.push_back(path);
    } else if (kind == FileKind::lfs_pointer ||
               (kind != FileKind::workload && import::names_a_billed_resource(text))) {
      add_unread(path, "It seems to define tables, but in no form that ddbcap reads.",
                 "Name it under `sources` by itself, to see what is wrong with it.");
    } else if (path.ends_with(".json") && absl::StripAsciiWhitespace(text).empty()) {
      add_unread(path, "The file is empty, as it is when the command that writes it has failed.",
                 "Make it again, or remove it.");
    }
  }

  FoundFiles finish() {
    for (const std::string& path : m_has_plan ? std::vector<std::string>() : m_terraform) {
      add_unread(path, "It is Terraform's own file, and no plan in JSON was found with it.",
                 "Write one with `terraform show -json`, in the same folder.");
    }
    return {{m_paths.begin(), m_paths.end()}, std::move(m_unread), true, std::move(m_series)};
  }

private:
  void add_unread(const std::string& path, const char* cause, const char* remedy) {
    m_unread.push_back(unread_file(path, cause, remedy));
  }

  Role m_role;
  const Files& m_files;
  std::set<std::string> m_paths;
  std::vector<std::string> m_series;
  std::vector<std::string> m_terraform;
  bool m_has_plan = false;
  std::vector<Unread> m_unread;
};

}  // namespace

bool may_be_input(const std::string& name) {
  static const std::set<std::string> endings{".json", ".yaml", ".yml",    ".template",
                                             ".tf",   ".tofu", ".tfstate"};
  if (name.ends_with(".gz")) return may_be_input(name.substr(0, name.size() - 3));
  return name == "serverless.ts" || name == "serverless.js" ||
         endings.contains(absl::AsciiStrToLower(std::filesystem::path(name).extension().string()));
}

Unread unread_file(const std::string& path, std::string cause, std::string remedy) {
  return {std::filesystem::path(path).filename().string(), std::move(cause), std::move(remedy),
          start_of_file(path)};
}

FoundFiles find_files(const std::string& path, Role role, const Files& files, const Location& named_at) {
  const bool is_folder = files.list(path).has_value();
  if (!is_folder && (!is_glob(path) || files.read(path))) return {{path}};
  FileFinder finder(role, files);
  for (const std::string& match : is_folder ? std::vector{path} : paths_matching(path, files)) {
    if (files.list(match)) {
      finder.add_folder(match);
    } else {
      finder.add_file(match);
    }
  }
  FoundFiles found = finder.finish();
  if (!found.paths.empty()) return found;
  if (!found.unread.empty()) open_as(role, files, found.unread.front().at.path(), named_at);
  throw InputError(named_at,
                   quote(path) + (is_folder ? " holds" : " matches") + " no file that defines tables",
                   "check the path, and first make the files that are generated, as by `cdk synth`");
}

}  // namespace ddbcap
