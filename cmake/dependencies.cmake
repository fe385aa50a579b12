# A required package is used as installed. If it is absent or too old, a pinned release is fetched.
# Each is looked for in a macro, so that its targets are visible to the caller.
include(FetchContent)

# vendor.cmake takes the same release.
set(tokload_simdjson_url https://github.com/simdjson/simdjson/archive/v4.6.11.tar.gz)
set(tokload_simdjson_sha256 61d948fc24f0d793829ad658058e7597d064988a89b4607ea02e401a82df98ff)

function(tokload_fetch name url sha256)
  message(STATUS "tokload: ${name} is absent or too old; fetching ${url}")
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256})
  set(CMAKE_POSITION_INDEPENDENT_CODE ON) # It may end up in libtokload.
  FetchContent_MakeAvailable(${name})
  # Its warnings are not ours.
  get_target_property(includes ${name} INTERFACE_INCLUDE_DIRECTORIES)
  set_target_properties(${name} PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${includes}")
endfunction()

# Finds the first installed package of at least this version. Asking find_package for the version
# would turn down newer major releases, and importing an old one would take its targets' names. So
# a request that nothing meets lists the candidates first.
macro(tokload_find_at_least name minimum)
  set(tokload_hint "${${name}_DIR}")
  find_package(${name} 99999 CONFIG QUIET)
  foreach(tokload_version IN LISTS ${name}_CONSIDERED_VERSIONS)
    if(tokload_version VERSION_GREATER_EQUAL ${minimum})
      set(${name}_DIR "${tokload_hint}" CACHE PATH "The folder of ${name}'s CMake package" FORCE)
      find_package(${name} ${tokload_version} EXACT CONFIG QUIET)
      break()
    endif()
  endforeach()
endmacro()

# Provides the target NAME::NAME, unless the including project already has.
macro(tokload_require name minimum url sha256)
  if(NOT TARGET ${name}::${name})
    tokload_find_at_least(${name} ${minimum})
  endif()
  if(NOT TARGET ${name}::${name})
    tokload_fetch(${name} ${url} ${sha256})
  endif()
endmacro()

macro(tokload_require_simdjson)
  set(SIMDJSON_INSTALL ${TOKLOAD_INSTALL}) # If it is fetched, our package needs it too.
  tokload_require(simdjson 3.0 ${tokload_simdjson_url} ${tokload_simdjson_sha256})
endmacro()

macro(tokload_require_cli11)
  tokload_require(CLI11 2.1 https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
                  46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)
endmacro()

macro(tokload_require_catch2)
  tokload_require(Catch2 2.13.5 https://github.com/catchorg/Catch2/archive/v3.16.0.tar.gz
                  0957cae5821b17ce07f0833aaa52b5137643a8382203221f363a8303c109af34)
endmacro()

# Sets `result` to a target for an optional pkg-config module, or to nothing.
function(tokload_find_module result module)
  set(${result} "" PARENT_SCOPE)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(tokload_${module} QUIET IMPORTED_TARGET GLOBAL ${module})
  endif()
  if(TARGET PkgConfig::tokload_${module})
    # Older modules pass -std=c++11, which would overrule ours.
    list(FILTER tokload_${module}_CFLAGS_OTHER EXCLUDE REGEX "^-std=")
    set_target_properties(PkgConfig::tokload_${module} PROPERTIES
                          INTERFACE_COMPILE_OPTIONS "${tokload_${module}_CFLAGS_OTHER}")
    set(${result} PkgConfig::tokload_${module} PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to RE2's target, or to nothing. Debian 12 ships RE2 with no CMake package.
macro(tokload_find_re2 result)
  if(NOT TARGET re2::re2)
    find_package(re2 CONFIG QUIET)
  endif()
  if(TARGET re2::re2)
    set(${result} re2::re2)
  else()
    tokload_find_module(${result} re2)
  endif()
  if(NOT ${result})
    message(STATUS "tokload: RE2 is absent; rare patterns will run on the backtracker")
  endif()
endmacro()
