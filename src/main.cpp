#include "cli/cli.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // Series of minutes are made and freed all the time. Handing each back to the system costs a tenth of a
  // run.
  constexpr int k_kept_bytes = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, k_kept_bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * k_kept_bytes);
#endif
  return ddbcap::run(argc, argv);
}
