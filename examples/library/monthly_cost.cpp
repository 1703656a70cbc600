// Prints what a workload costs each month on the recommended settings.
#include <ddbcap/ddbcap.hpp>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: monthly_cost WORKLOAD\n";
    return 2;
  }
  try {
    const ddbcap::DiskFiles files;
    const auto loaded = ddbcap::load_workload(argv[1], files);
    const auto book = ddbcap::book_for(loaded, files);
    const auto result = ddbcap::estimate(loaded.workload, book);
    std::cout << ddbcap::show(result.option(ddbcap::OptionKind::recommended)->bill.total) << '\n';
  } catch (const ddbcap::InputError& error) {
    std::cerr << error.what();
    return 2;
  }
}
