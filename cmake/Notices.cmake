# Writes the notices of what is linked in. The texts are those of the libraries that this system has,
# so they match the versions in the binary.
function(write_notices output prefixes)
  set(text "ddbcap is built with the software below. Where the C library is linked statically, its licence lets
you relink ddbcap with another version of it: build ddbcap from its source, which is under the MIT licence.\n")
  string(REPEAT "=" 78 rule)
  # The name, the licence, then the packages that may carry its text.
  foreach(entry
          "CLI11;BSD-3-Clause;libcli11-dev;cli11"
          "nlohmann/json;MIT;nlohmann-json3-dev;nlohmann-json"
          "yaml-cpp;MIT;libyaml-cpp-dev;yaml-cpp"
          "fmt;MIT;libfmt-dev;fmt"
          "RapidJSON;MIT;rapidjson-dev;rapidjson"
          "Boost.Beast and Boost.Asio;BSL-1.0;libboost1.81-dev;boost"
          "Abseil;Apache-2.0;libabsl-dev;abseil-cpp"
          "utf8proc;MIT and Unicode;libutf8proc-dev;utf8proc"
          "zlib;Zlib;zlib1g-dev;zlib"
          "GNU C Library;LGPL-2.1-or-later;libc6;glibc"
          "libstdc++ and libgcc;GPL-3.0-or-later with the GCC Runtime Library Exception;libstdc++6;libgcc")
    list(POP_FRONT entry name licence)
    string(APPEND text "\n${rule}\n${name} (${licence})\n${rule}\n\n")
    set(patterns "")
    foreach(prefix IN LISTS prefixes)
      foreach(package IN LISTS entry)
        list(APPEND patterns "${prefix}/share/doc/${package}/copyright" "${prefix}/share/licenses/${package}/*")
      endforeach()
    endforeach()
    file(GLOB files LIST_DIRECTORIES false ${patterns})
    if(NOT files)
      message(WARNING "This system has no licence text for ${name}. Add it to NOTICES before you pass the binary on.")
      string(APPEND text "The text was not found on the system that built this copy.\n")
    endif()
    foreach(file IN LISTS files)
      file(READ "${file}" notice)
      string(APPEND text "${notice}")
    endforeach()
  endforeach()

  # Debian's notices point at these and do not repeat them, but the tarball goes to other systems.
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9]+-[0-9]+([.][0-9]+)?" common "${text}")
  list(REMOVE_DUPLICATES common)
  foreach(file IN LISTS common)
    if(EXISTS "${file}")
      file(READ "${file}" notice)
      string(APPEND text "\n${rule}\n${file}\n${rule}\n\n${notice}")
    endif()
  endforeach()
  file(WRITE "${output}" "${text}")
endfunction()
