#include "model/version.hpp"

namespace ddbcap {

const char* version() {
  return DDBCAP_VERSION;
}

}  // namespace ddbcap
