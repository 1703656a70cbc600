#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace ddbcap::test {

// A new empty folder, which is the current one for as long as this lives.
class ScratchFolder {
public:
  ScratchFolder() {
    std::string name = (std::filesystem::temp_directory_path() / "ddbcap-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    m_path = std::filesystem::canonical(name);
    std::filesystem::current_path(m_path);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path(m_earlier, ignored);
    std::filesystem::remove_all(m_path, ignored);
  }

  std::string path(const std::string& name) const { return (m_path / name).string(); }

  void write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories((m_path / name).parent_path());
    std::ofstream(m_path / name, std::ios::binary) << bytes;
  }

  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(m_path / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

private:
  std::filesystem::path m_earlier = std::filesystem::current_path();
  std::filesystem::path m_path;
};

}  // namespace ddbcap::test
