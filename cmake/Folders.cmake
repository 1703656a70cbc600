# Sets `result` to the folders that hold a file matching one of the patterns, relative to the current one.
function(ddbcap_find_folders result)
  file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES folders)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

# Gives a target the sources of one folder, as one unit. Most of a file's time goes to the headers and templates
# that its neighbours use too. The price is that names in anonymous namespaces must differ across the folder.
function(ddbcap_compile_folder target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${DDBCAP_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()
