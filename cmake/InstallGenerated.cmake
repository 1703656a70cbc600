# Runs at install time, with the variables that Install.cmake sets. Installs the files that have no source.
cmake_policy(VERSION 4.4)
include(${CMAKE_CURRENT_LIST_DIR}/Notices.cmake)

function(install_generated folder name)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  file(INSTALL "${generated}/${name}" DESTINATION "${folder}" FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

macro(install_output folder name)
  execute_process(COMMAND "${program}" ${ARGN} OUTPUT_FILE "${generated}/${name}" COMMAND_ERROR_IS_FATAL ANY)
  install_generated("${folder}" ${name})
endmacro()

# Under /usr, Debian's zsh looks in a folder of its own.
set(zsh_folder site-functions)
if(CMAKE_INSTALL_PREFIX MATCHES "/usr$" AND EXISTS /etc/debian_version)
  set(zsh_folder vendor-completions)
endif()

file(MAKE_DIRECTORY "${generated}")
install_output("${manual_root}/man1" ddbcap.1 manual)
install_output("${data_root}/bash-completion/completions" ddbcap completion bash)
install_output("${data_root}/zsh/${zsh_folder}" _ddbcap completion zsh)
install_output("${data_root}/fish/vendor_completions.d" ddbcap.fish completion fish)
install_output("${data_root}/ddbcap" workload.schema.json schema)
write_notices("${generated}/NOTICES" "${prefixes}")
install_generated("${documents}" NOTICES)
file(REMOVE_RECURSE "${generated}") # after `sudo cmake --install`, only root could write there again
