#include "input/git_files.hpp"

#include "input/diagnostics.hpp"
#include "model/parallel.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace ddbcap {
namespace {

namespace fs = std::filesystem;

void git(const std::string& folder, std::vector<std::string> arguments) {
  for (const char* setting : {"user.name=Test", "user.email=test@example.com", "commit.gpgsign=false",
                              "core.autocrlf=false", "core.hooksPath=/dev/null"}) {
    arguments.insert(arguments.begin(), {"-c", setting});
  }
  GitProcess process(folder, arguments);
  const bool succeeded = process.finish().has_value();
  INFO(process.complaint());
  REQUIRE(succeeded);
}

void commit(const std::string& folder = "repo") {
  git(folder, {"add", "--all"});
  git(folder, {"commit", "--quiet", "--message", "a step"});
}

// repo/app/w.yaml holds "old" at the tag `base`, "new" at HEAD and "edited" on the disk.
struct Repository : test::ScratchFolder {
  Repository() {
    write("repo/app/w.yaml", "old");
    write("repo/shared.csv", "1,2");
    git("repo", {"init", "--quiet"});
    commit();
    git("repo", {"tag", "--annotate", "--message", "the base", "base"});
    write("repo/app/w.yaml", "new");
    commit();
    write("repo/app/w.yaml", "edited");
  }
};

class Variable {
public:
  Variable(const char* name, const std::string& value) : m_name(name) {
    if (const char* earlier = std::getenv(name)) m_earlier = earlier;
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { m_earlier ? setenv(m_name, m_earlier->c_str(), 1) : unsetenv(m_name); }

private:
  const char* m_name;
  std::optional<std::string> m_earlier;
};

std::string refusal(const std::string& ref, const std::string& workload) {
  try {
    GitFiles(ref, repository_of(workload)).read(workload);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST_CASE_METHOD(Repository, "git: files are as they were at the commit, and the work tree stays as it is") {
  const std::string index = read("repo/.git/index");
  const GitFiles base("base", repository_of("repo/app/w.yaml"));
  CHECK(base.read("repo/app/w.yaml") == "old");
  CHECK(base.read(path("repo/app/../shared.csv")) == "1,2");
  CHECK(base.gone().empty());
  CHECK(base.list("repo") == std::vector<std::string>{"app/", "shared.csv"});
  CHECK(GitFiles("HEAD", repository_of(path("repo/app/w.yaml"))).read("repo/app/w.yaml") == "new");
  CHECK(read("repo/app/w.yaml") == "edited");
  CHECK(read("repo/.git/index") == index);
}

TEST_CASE_METHOD(Repository, "git: what the commit lacks is absent, and what is outside is refused") {
  write("repo/later/w.yaml", "later");
  write("repo-two/outside.csv", "outside");
  fs::current_path("repo/later");
  const GitFiles base("base", repository_of("w.yaml"));
  CHECK(!base.read("w.yaml"));
  CHECK(!base.read("../shared.csv/below"));
  CHECK(base.read("../shared.csv") == "1,2");
  CHECK(!base.may_read("../../repo-two/outside.csv"));
  CHECK_THROWS_AS(base.read("../../repo-two/outside.csv"), InputError);
  CHECK_THROWS_AS(base.read("../app"), InputError);
}

TEST_CASE_METHOD(Repository, "git: symbolic links lead where they led at the commit") {
  write("outside/x.csv", "outside");
  fs::create_symlink("../shared.csv", "repo/app/file");
  fs::create_symlink("app", "repo/folder");
  fs::create_symlink(path("repo/app"), "repo/absolute");
  fs::create_symlink("../outside", "repo/out");
  fs::create_symlink("nowhere", "repo/dangling");
  fs::create_symlink("loop", "repo/loop");
  fs::create_symlink("repo", "entrance");
  commit();
  fs::remove("repo/folder");
  write("repo/app/w.yaml", "edited again");
  const GitFiles files("HEAD", repository_of("entrance/app/w.yaml"));
  CHECK(files.read("repo/folder/file") == "1,2");
  CHECK(files.read("repo/absolute/w.yaml") == "edited");
  CHECK(files.read("entrance/app/w.yaml") == "edited");
  CHECK_THROWS_AS(files.read("repo/out/x.csv"), InputError);
  CHECK(!files.read("repo/dangling"));
  CHECK_THROWS_AS(files.read("repo/loop"), InputError);
}

TEST_CASE_METHOD(Repository, "git: any name and any bytes, from many threads") {
  const auto name = [](std::size_t i) { return "repo/many/-a b\n\"*" + std::to_string(i); };
  const auto bytes = [](std::size_t i) {
    return std::string(i * 500, static_cast<char>(i)) + std::string(i % 2, '\0');
  };
  constexpr std::size_t k_files = 200;
  for (std::size_t i = 0; i < k_files; ++i) write(name(i), bytes(i));
  commit();
  fs::remove_all("repo/many");
  const GitFiles files("HEAD", repository_of(name(0)));
  std::vector<int> same(k_files);
  for_each_index(k_files, [&](std::size_t i) { same[i] = files.read(name(i)) == bytes(i) ? 1 : 0; });
  CHECK(same == std::vector<int>(k_files, 1));
}

TEST_CASE_METHOD(Repository, "git: a linked work tree, also with a hook's environment") {
  git("repo", {"worktree", "add", "--quiet", "--detach", "../linked", "base"});
  fs::current_path("linked");
  const Variable folder("GIT_DIR", ".git");
  const Variable tree("GIT_WORK_TREE", ".");
  const Variable index("GIT_INDEX_FILE", ".git/index");
  CHECK(GitFiles("HEAD", repository_of("app/w.yaml")).read("app/w.yaml") == "old");
  CHECK(repository_path(path("linked/app/w.yaml")) == "app/w.yaml");
}

TEST_CASE_METHOD(Repository, "git: a submodule is read at the commit that was recorded for it") {
  write("repo/module/table.tf", "recorded");
  git("repo/module", {"init", "--quiet"});
  commit("repo/module");
  commit();
  write("repo/module/table.tf", "moved on");
  commit("repo/module");
  CHECK(GitFiles("HEAD", repository_of("repo/app/w.yaml")).read("repo/module/table.tf") == "recorded");
}

TEST_CASE_METHOD(Repository, "git: a renamed file's earlier path can be read") {
  git("repo", {"mv", "shared.csv", "app/moved.csv"});
  fs::current_path("repo/app");
  const GitFiles base("base", repository_of("w.yaml"));
  CHECK(base.gone() == std::map<std::string, std::string>{{"../shared.csv", "moved.csv"}});
  CHECK(base.read("../shared.csv") == "1,2");
}

TEST_CASE_METHOD(Repository, "git: what cannot be compared is an error with its remedy") {
  for (const char* ref : {"nope", "", "--all", "--output=made", "^HEAD", "base..HEAD", "HEAD:app",
                          "0123456789012345678901234567890123456789"}) {
    CHECK_HAS(refusal(ref, "repo/app/w.yaml"), "git fetch");
  }
  CHECK(!fs::exists("repo/made"));

  git(".", {"clone", "--quiet", "--depth=1", "file://" + path("repo"), "shallow"});
  CHECK_HAS(refusal("HEAD~1", "shallow/app/w.yaml"), "git fetch --unshallow");

  const Variable ceiling("GIT_CEILING_DIRECTORIES", path(""));
  write("plain/w.yaml", "");
  CHECK_HAS(refusal("HEAD", "plain/w.yaml"), "not in a git repository");
  CHECK_HAS(refusal("HEAD", "-"), "standard input");

  const Variable no_programs("PATH", path("plain"));
  CHECK_HAS(refusal("HEAD", "repo/app/w.yaml"), "install git");
}

TEST_CASE_METHOD(Repository, "git: content that the clone has lost is an error, not a new file") {
  const std::string id = GitProcess("repo", {"rev-parse", "base:app/w.yaml"}).finish().value();
  REQUIRE(fs::remove("repo/.git/objects/" + id.substr(0, 2) + "/" + id.substr(2, id.size() - 3)));
  CHECK_HAS(refusal("base", "repo/app/w.yaml"), "fetch the commit");
}

TEST_CASE_METHOD(Repository, "git: annotations name files from the top of the repository") {
  fs::current_path("repo/app");
  CHECK(repository_path("w.yaml") == "app/w.yaml");
  CHECK(repository_path("../shared.csv") == "shared.csv");
  CHECK(repository_path("<stdin>") == "<stdin>");
  CHECK(repository_path("/dev/null") == "/dev/null");
}

}  // namespace
}  // namespace ddbcap
