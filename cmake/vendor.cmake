# Writes a folder that builds alone: tokload as single headers, its adapters, simdjson's two files
# and both licences. Files of the same names are replaced, and no others are touched.
#
#   cmake -DOUTPUT=FOLDER [-DSIMDJSON=FROM] [-DSIMDJSON_SHA256=HASH] -P cmake/vendor.cmake
#
# FROM is a checkout of simdjson, or the path or URL of its source archive. The default is the
# pinned release, on GitHub. An archive must have that release's checksum, or else HASH.
cmake_minimum_required(VERSION 3.16)
include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/glob.cmake")

if(NOT OUTPUT)
  message(FATAL_ERROR "Name the folder to write: cmake -DOUTPUT=vendor -P ${CMAKE_CURRENT_LIST_FILE}")
endif()
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
get_filename_component(folder "${OUTPUT}" ABSOLUTE)
set(scratch "${folder}/simdjson.partial")

function(fail)
  file(REMOVE_RECURSE "${scratch}")
  message(FATAL_ERROR ${ARGV})
endfunction()

# Sets `result` to the top folder of the archive at this path or URL, unpacked in `scratch`.
function(unpack result from)
  file(MAKE_DIRECTORY "${scratch}/unpacked")
  get_filename_component(archive "${from}" ABSOLUTE)
  if(from MATCHES "://")
    message(STATUS "Fetching ${from}")
    set(archive "${scratch}/archive")
    file(DOWNLOAD "${from}" "${archive}" TLS_VERIFY ON INACTIVITY_TIMEOUT 60 STATUS status)
    list(POP_FRONT status code)
    if(NOT code EQUAL 0)
      fail("Cannot fetch ${from}: ${status}. Give a copy of simdjson with -DSIMDJSON=PATH.")
    endif()
  elseif(NOT EXISTS "${archive}")
    fail("${from} does not exist.")
  endif()

  file(SHA256 "${archive}" found)
  string(TOLOWER "${SIMDJSON_SHA256}" expected)
  if(NOT found STREQUAL expected)
    fail("${from} has the SHA-256 ${found}, and not ${expected}.")
  endif()
  execute_process(COMMAND "${CMAKE_COMMAND}" -E tar xf "${archive}"
                  WORKING_DIRECTORY "${scratch}/unpacked" RESULT_VARIABLE code)
  if(NOT code EQUAL 0)
    fail("Cannot unpack ${from}.")
  endif()
  tokload_glob(top "${scratch}/unpacked" *)
  set(${result} "${top}" PARENT_SCOPE)
endfunction()

if(NOT SIMDJSON)
  set(SIMDJSON "${tokload_simdjson_url}")
endif()
if(NOT SIMDJSON_SHA256)
  set(SIMDJSON_SHA256 ${tokload_simdjson_sha256})
endif()
get_filename_component(simdjson "${SIMDJSON}" ABSOLUTE)
if(NOT IS_DIRECTORY "${simdjson}")
  unpack(simdjson "${SIMDJSON}")
endif()
foreach(name IN ITEMS singleheader/simdjson.h singleheader/simdjson.cpp LICENSE)
  if(NOT EXISTS "${simdjson}/${name}")
    fail("${SIMDJSON} is not simdjson's source: it has no ${name}.")
  endif()
endforeach()

# An installed simdjson is a system header, which gives no warnings. These pragmas do the same here.
function(copy_with_pragmas name pragmas)
  file(READ "${simdjson}/singleheader/${name}" code)
  file(WRITE "${folder}/${name}" "/* Added by tokload's vendor.cmake. The rest is unchanged. */\n"
                                 "#if defined(__GNUC__)\n${pragmas}#endif\n${code}")
endfunction()
copy_with_pragmas(simdjson.h "#pragma GCC system_header\n")
set(pragmas "")
foreach(warning IN ITEMS double-promotion format-nonliteral null-dereference shadow sign-conversion)
  string(APPEND pragmas "#pragma GCC diagnostic ignored \"-W${warning}\"\n")
endforeach()
copy_with_pragmas(simdjson.cpp "${pragmas}")
configure_file("${simdjson}/LICENSE" "${folder}/simdjson.LICENSE" COPYONLY)
file(REMOVE_RECURSE "${scratch}")

configure_file("${root}/LICENSE" "${folder}/tokload/LICENSE" COPYONLY)
tokload_glob(adapters "${root}/adapters" *.h* RELATIVE "${root}")
foreach(name IN LISTS adapters)
  configure_file("${root}/${name}" "${folder}/tokload/${name}" COPYONLY)
endforeach()
set(OUTPUT "${folder}/tokload")
include("${CMAKE_CURRENT_LIST_DIR}/single_header.cmake")
