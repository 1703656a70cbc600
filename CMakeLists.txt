cmake_minimum_required(VERSION 4.4)
project(ddbcap VERSION 1.1.0 LANGUAGES CXX
        DESCRIPTION "Capacity and cost planner for Amazon DynamoDB")

set(DDBCAP_STATIC OFF CACHE STRING "Link the program statically: ON, OFF, or AUTO for where the system allows")
option(DDBCAP_TESTS "Build the tests" ON)
option(DDBCAP_UNITY "Compile each folder as one unit" ON)
option(DDBCAP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(DDBCAP_FUZZ "Build the libFuzzer targets, with clang and both sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "ddbcap needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}. See docs/install.md.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # there are none, and scanning turns unity builds off
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Folders.cmake)

# Warnings are errors with the compilers that CI uses. A newer one's new warning must not stop a user's build.
if("${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 16|Clang 22)[.]")
  set(strict -Werror)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow ${strict}
                    -Wno-sign-conversion -Wno-missing-field-initializers
                    -Wno-cpp # Debian's Abseil includes <ciso646>, which warns
                    -ffp-contract=off) # fused multiply-add would change figures between processors
if(DDBCAP_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
if(DDBCAP_SANITIZE OR DDBCAP_FUZZ)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    add_compile_options(-fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/sanitizer-exceptions.txt)
  endif()
endif()

add_library(ddbcap_library STATIC ${DDBCAP_FMT_SOURCE})
add_library(ddbcap::ddbcap ALIAS ddbcap_library)
set_target_properties(ddbcap_library PROPERTIES OUTPUT_NAME ddbcap EXPORT_NAME ddbcap)
target_compile_features(ddbcap_library INTERFACE cxx_std_20) # all that the installed header needs
target_include_directories(ddbcap_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                                 $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ddbcap_library PRIVATE $<BUILD_INTERFACE:ddbcap_headers> ${DDBCAP_LIBRARIES})

# Each folder is a target, such as src_formats_items. Options go on the target, since CMake takes a file with
# options of its own out of the unit.
ddbcap_find_folders(folders src/*/*.cpp src/*/*/*.cpp)
foreach(folder ${folders})
  string(REPLACE / _ target ${folder})
  add_library(${target} OBJECT)
  ddbcap_compile_folder(${target} ${folder})
  target_include_directories(${target} PRIVATE src)
  target_link_libraries(${target} PRIVATE ddbcap_headers Threads::Threads)
  target_sources(ddbcap_library PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()

target_include_directories(src_library PRIVATE include)
target_compile_definitions(src_model PRIVATE DDBCAP_VERSION="${PROJECT_VERSION}")
# The loops over a month of minutes gain from vectorising, which GCC holds back at -O2.
foreach(target src_capacity src_traffic)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O3>)
endforeach()

ddbcap_embed(ddbcap_library built_in_prices_csv pricing/prices.csv)
# The page's Content-Security-Policy admits its style and script by their hashes.
foreach(kind css js)
  ddbcap_embed(ddbcap_library page_${kind} src/render/page.${kind})
  file(READ src/render/page.${kind} text)
  string(SHA256 hash "${text}")
  string(TOUPPER DDBCAP_PAGE_${kind}_SHA256 macro)
  target_compile_definitions(src_render PRIVATE ${macro}="${hash}")
endforeach()

add_executable(ddbcap src/main.cpp)
target_link_libraries(ddbcap PRIVATE ddbcap_library)
if(DDBCAP_STATIC)
  target_link_options(ddbcap PRIVATE -static)
endif()

include(cmake/Install.cmake)

if(DDBCAP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

