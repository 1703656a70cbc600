# These folders are compiled and linted file by file, until the private names of their files are distinct.
foreach(target src_analysis src_report src_traffic src_capacity src_pricing
               src_commands_diff src_commands_check src_commands_calibrate test_analysis)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  endif()
endforeach()
