# libtokload, static and shared, from the one compilation that tokload::static makes.

set_target_properties(tokload_static PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# On Windows, tokload.lib is the DLL's import library.
if(NOT MSVC)
  set_target_properties(tokload_static PROPERTIES OUTPUT_NAME tokload)
endif()

# tokload::c_static is that archive for a project that may know nothing of C++.
set(tokload_cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER tokload_cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+.*|m)$")
add_library(tokload_c_static INTERFACE)
add_library(tokload::c_static ALIAS tokload_c_static)
target_include_directories(tokload_c_static INTERFACE
                           "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(tokload_c_static INTERFACE $<LINK_ONLY:tokload_static> ${tokload_cxx_runtime})

# tokload::c is the shared library, where the platform has them.
get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(NOT has_shared_libraries)
  add_library(tokload_c INTERFACE)
  target_link_libraries(tokload_c INTERFACE tokload_c_static)
else()
  add_library(tokload_c SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tokload_static>)
  add_dependencies(tokload_c tokload_static)
  target_include_directories(tokload_c INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(tokload_c PRIVATE $<BUILD_INTERFACE:tokload>)
  # Before 1.0, any minor release may change the ABI.
  set_target_properties(tokload_c PROPERTIES OUTPUT_NAME tokload LINKER_LANGUAGE CXX
                        VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

  # Hidden visibility alone would still export the standard library's templates.
  set(exports "${CMAKE_CURRENT_BINARY_DIR}/tokload_exports")
  set(c_header "${PROJECT_SOURCE_DIR}/include/tokload/tokload.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${c_header}")
  file(READ "${c_header}" declarations)
  string(REGEX MATCHALL "\nTOKLOAD_API [^(]+" functions "${declarations}")
  list(TRANSFORM functions REPLACE "^.*[ \n*]" "")
  if(APPLE)
    list(JOIN functions "\n_" lines)
    file(GENERATE OUTPUT "${exports}.txt" CONTENT "_${lines}\n")
    target_link_options(tokload_c PRIVATE "LINKER:-exported_symbols_list,${exports}.txt"
                        LINKER:-dead_strip)
  elseif(WIN32)
    list(JOIN functions "\n" lines)
    file(GENERATE OUTPUT "${exports}.def" CONTENT "EXPORTS\n${lines}\n")
    target_sources(tokload_c PRIVATE "${exports}.def")
  else()
    file(GENERATE OUTPUT "${exports}.map" CONTENT "{ global: tokload_*; local: *; };\n")
    target_link_options(tokload_c PRIVATE "LINKER:--version-script=${exports}.map"
                        LINKER:--gc-sections)
  endif()
  if(TOKLOAD_BUILD_LIBRARIES)
    set_target_properties(tokload_c PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
endif()
add_library(tokload::c ALIAS tokload_c)

if(TOKLOAD_BUILD_LIBRARIES)
  set_target_properties(tokload_static PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
