# What tokload's own compiled targets have in common.

function(tokload_enable_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${TOKLOAD_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion
                                             $<$<BOOL:${TOKLOAD_WERROR}>:-Werror>)
  endif()
endfunction()

# The headers are compiled with their users' flags, so they meet stricter ones. g++ looks for null
# pointers only when it optimizes.
function(tokload_enable_header_warnings target)
  tokload_enable_warnings(${target})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wshadow -Wsign-conversion -Wdouble-promotion
                                             -Wnull-dereference -Wformat=2)
  endif()
endfunction()

# tokload_add_program(NAME SOURCE...) links the library that is compiled once.
function(tokload_add_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE tokload::static)
  tokload_enable_warnings(${target})
endfunction()

# For sources that are nearly all third-party code, slow to compile and quick to run.
function(tokload_compile_quickly)
  if(NOT MSVC)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
  endif()
endfunction()
