# Writes tokload.hpp as one file, with the other public headers beside it.
#
#   cmake [-DOUTPUT=FOLDER] -P cmake/single_header.cmake      the default is build/single/tokload
cmake_minimum_required(VERSION 3.16)
include("${CMAKE_CURRENT_LIST_DIR}/glob.cmake")

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(NOT OUTPUT)
  set(OUTPUT "${root}/build/single/tokload")
endif()

# In this order, each comes after those that it includes.
tokload_glob(public "${root}/include/tokload" *.hpp RELATIVE "${root}/include/tokload")
list(REMOVE_ITEM public tokload.hpp version.hpp)
set(public tokload.hpp ${public} tokload.h)

# Appends `name` to `text`, with each header that is not yet in `seen` in place of its #include.
function(expand name)
  file(READ "${root}/include/tokload/${name}" rest)
  string(REPLACE "#pragma once\n" "" rest "${rest}")
  string(MAKE_C_IDENTIFIER "TOKLOAD_INCLUDED_${name}" guard)
  string(TOUPPER "${guard}" guard)
  # tokload.h has a guard of its own, which leaves out its last lines.
  if(name MATCHES "hpp$")
    set(rest "#ifndef ${guard}\n#define ${guard}\n${rest}#endif\n")
  endif()

  while(rest MATCHES "#include \"tokload/([^\"]+)\"[^\n]*\n")
    set(header "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    string(APPEND text "${before}")
    if(header IN_LIST seen)
      continue()
    endif()
    if(NOT header MATCHES "\\.inc$") # Such a file does its work each time.
      list(APPEND seen ${header})
    endif()
    if(header IN_LIST public)
      string(APPEND text "#include \"${header}\"\n")
      list(APPEND seen ${inside_${header}})
    else()
      expand(${header})
    endif()
  endwhile()
  set(text "${text}${rest}" PARENT_SCOPE)
  set(seen ${seen} PARENT_SCOPE)
endfunction()

file(READ "${root}/LICENSE" licence)
foreach(name IN LISTS public)
  set(text "/* Generated from tokload's headers by cmake/single_header.cmake.\n\n${licence}*/\n")
  set(seen ${name})
  expand(${name})
  set(inside_${name} ${seen})
  file(WRITE "${OUTPUT}/${name}" "${text}")
  message(STATUS "Wrote ${OUTPUT}/${name}")
endforeach()
