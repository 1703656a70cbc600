find_package(Catch2 REQUIRED)

# One program per layer, so that a change rebuilds and reruns little.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ddbcap_library ddbcap_headers Catch2::Catch2)
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
             DDBCAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DDBCAP_BINARY="$<TARGET_FILE:ddbcap>")
target_compile_options(test_support PUBLIC -O0)

foreach(layer model input import load metering traffic capacity pricing analysis report cli)
  file(GLOB files CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(files)
    add_executable(test_${layer} ${files})
    target_link_libraries(test_${layer} PRIVATE test_support)
    add_test(NAME ${layer} COMMAND test_${layer})
  endif()
endforeach()

# Each script takes the program as its argument, and exits with 77 where something that it needs is missing.
file(GLOB scripts CONFIGURE_DEPENDS scripts/*_test.sh scripts/*_test.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  string(REGEX REPLACE "_test$" "_script" name ${name})
  set(interpreter bash)
  if(script MATCHES "py$")
    set(interpreter python3 -B)
  endif()
  add_test(NAME ${name} COMMAND ${interpreter} ${script} $<TARGET_FILE:ddbcap> WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS script SKIP_RETURN_CODE 77)
endforeach()

# Not built here, but listed, so that clang-tidy knows how they compile.
file(GLOB elsewhere CONFIGURE_DEPENDS fuzz/*.cpp ${PROJECT_SOURCE_DIR}/examples/library/*.cpp)
if(elsewhere)
  add_library(linted_only OBJECT EXCLUDE_FROM_ALL ${elsewhere})
  target_include_directories(linted_only PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(linted_only PRIVATE ddbcap_library ddbcap_headers)
endif()
