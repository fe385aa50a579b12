# tokload_glob(RESULT FOLDER PATTERN [RECURSE] [RELATIVE BASE] [CONFIGURE_DEPENDS])
#
# As file(GLOB), which would also read brackets in the folder's own path as a pattern, and find
# nothing.
function(tokload_glob result folder pattern)
  string(REGEX REPLACE "[][*?]" "[\\0]" folder "${folder}")
  cmake_parse_arguments(PARSE_ARGV 3 arg RECURSE "" "")
  set(mode GLOB)
  if(arg_RECURSE)
    set(mode GLOB_RECURSE)
  endif()
  file(${mode} found ${arg_UNPARSED_ARGUMENTS} "${folder}/${pattern}")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()
