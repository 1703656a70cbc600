#include "../ddbcap.hpp"  // for programs that were written for release 1.1
