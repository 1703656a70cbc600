# Sets DDBCAP_LIBRARIES (what must be linked) and the target ddbcap_headers (header-only libraries).
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt 8 REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
find_path(BEAST_INCLUDE_DIR boost/beast/http.hpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LINKED REQUIRED yaml-cpp absl_time absl_strings libutf8proc zlib)

add_library(ddbcap_headers INTERFACE)
target_link_libraries(ddbcap_headers INTERFACE CLI11::CLI11 nlohmann_json::nlohmann_json)
if(fmt_VERSION MATCHES "^9[.]")
  set(DDBCAP_FMT_SOURCE cmake/fmt_once.cpp)
  target_include_directories(ddbcap_headers SYSTEM INTERFACE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  target_link_libraries(ddbcap_headers INTERFACE fmt::fmt-header-only)
endif()
target_include_directories(ddbcap_headers SYSTEM INTERFACE ${RAPIDJSON_INCLUDE_DIR} ${BEAST_INCLUDE_DIR}
                           ${LINKED_INCLUDE_DIRS})

# By name, so that -static takes the archives; as a group, since Abseil's depend on one another.
list(TRANSFORM LINKED_STATIC_LIBRARIES PREPEND -l OUTPUT_VARIABLE archives)
list(TRANSFORM LINKED_STATIC_LIBRARY_DIRS PREPEND -L OUTPUT_VARIABLE archive_folders)
list(JOIN archives "," archives)
set(archives ${archive_folders} "-Wl,--start-group,${archives},--end-group")

# A static program starts in a third of the time, but not every system ships the archives for it.
if(DDBCAP_STATIC STREQUAL "AUTO")
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES -static ${archives})
  check_cxx_source_compiles("int main() {}" DDBCAP_HAVE_ARCHIVES)
  unset(CMAKE_REQUIRED_LIBRARIES)
  set(DDBCAP_STATIC "${DDBCAP_HAVE_ARCHIVES}")
endif()

if(DDBCAP_STATIC)
  set(DDBCAP_LIBRARIES ${archives} Threads::Threads)
else()
  set(DDBCAP_LIBRARIES ${LINKED_LINK_LIBRARIES} ${LINKED_LDFLAGS_OTHER} Threads::Threads)
endif()
