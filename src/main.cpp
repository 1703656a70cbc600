#include "cli/cli.hpp"

int main(int argc, char** argv) {
  return ddbcap::run(argc, argv);
}
