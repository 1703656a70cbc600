# Builds a text file into a target, as `std::string_view ddbcap::NAME()`.
function(ddbcap_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  set(generated ${PROJECT_BINARY_DIR}/embedded/${name}.cpp)
  file(CONFIGURE OUTPUT ${generated} @ONLY CONTENT [[
#include <string_view>
namespace ddbcap {
std::string_view @name@() {
  using namespace std::string_view_literals;
  return R"embedded(@text@)embedded"sv;
}
}
]])
  target_sources(${target} PRIVATE ${generated})
  set_property(SOURCE ${generated} PROPERTY COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
