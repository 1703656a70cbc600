#pragma once

#include <filesystem>
#include <set>

#include "input/earlier_files.hpp"

namespace ddbcap {

// Another checkout's files, generated ones too. It stands for the top of the repository that the current
// folder is in, or else for the current folder.
class CheckoutFiles : public EarlierFiles {
public:
  // Throws InputError when there is no such folder, or it is this checkout.
  CheckoutFiles(std::string folder, const DiskFiles& disk);

  std::optional<std::string> read(const std::string& path) const override;
  std::optional<std::vector<std::string>> list(const std::string& path) const override;
  bool may_read(const std::string& path) const override;
  std::map<std::string, std::string> gone() const override;
  std::vector<std::string> touched(bool (*is_wanted)(const std::string& name)) const override;
  bool lacks_generated_files() const override { return false; }
  void require_may_be_new(const std::string& path) const override;
  InputError out_of_reach(const std::string& path) const override;
  std::string when() const override { return "in " + quote(m_name); }

private:
  std::set<std::string> files_in(const std::filesystem::path& top) const;
  std::filesystem::path counterpart(const std::string& path) const;

  std::string m_name;
  const DiskFiles& m_disk;
  std::filesystem::path m_there;
  std::filesystem::path m_here;
};

}  // namespace ddbcap
