find_package(Catch2 REQUIRED)

# One program per layer, so that a change rebuilds and reruns little.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ddbcap_library ddbcap_headers Catch2::Catch2)
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
             DDBCAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DDBCAP_BINARY="$<TARGET_FILE:ddbcap>")
target_compile_options(test_support PUBLIC -O0)

foreach(layer input import load metering traffic capacity pricing analysis report cli)
  file(GLOB files CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(files)
    add_executable(test_${layer} ${files})
    target_link_libraries(test_${layer} PRIVATE test_support)
    add_test(NAME ${layer} COMMAND test_${layer})
  endif()
endforeach()
