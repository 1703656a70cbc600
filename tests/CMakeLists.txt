find_package(Catch2 REQUIRED)

add_library(test_support STATIC)
ddbcap_compile_folder(test_support support)
# It holds all of Catch2 2, which is slow to compile and never changes.
set_property(SOURCE support/main.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ddbcap_library ddbcap_headers Catch2::Catch2)
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
             DDBCAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DDBCAP_BINARY="$<TARGET_FILE:ddbcap>")
target_compile_options(test_support PUBLIC -O0 -Wno-c2y-extensions) # clang flags the __COUNTER__ in Catch2

# One program per folder, so that a change rebuilds and reruns little.
ddbcap_find_folders(folders */*_test.cpp)
foreach(folder ${folders})
  add_executable(test_${folder})
  ddbcap_compile_folder(test_${folder} ${folder})
  target_link_libraries(test_${folder} PRIVATE test_support)
  add_test(NAME ${folder} COMMAND test_${folder})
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

# Not built by default, but listed, so that clang-tidy knows how they compile.
file(GLOB elsewhere CONFIGURE_DEPENDS fuzz/*.cpp ${PROJECT_SOURCE_DIR}/examples/library/*.cpp)
add_library(linted_only OBJECT EXCLUDE_FROM_ALL ${elsewhere})
target_include_directories(linted_only PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(linted_only PRIVATE ddbcap_library)

if(DDBCAP_FUZZ)
  add_library(fuzz_entry OBJECT fuzz/entry.cpp)
  target_include_directories(fuzz_entry PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(fuzz_entry PUBLIC ddbcap_library -fsanitize=fuzzer)
  list(FILTER elsewhere INCLUDE REGEX "_fuzz[.]cpp$")
  foreach(file ${elsewhere})
    cmake_path(GET file STEM name)
    add_executable(${name} ${file})
    target_link_libraries(${name} PRIVATE fuzz_entry)
  endforeach()
endif()
