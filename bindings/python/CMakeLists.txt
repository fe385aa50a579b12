# tokload._core: the library, its binding and the command, in one module. pyproject.toml builds it.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(nanobind CONFIG REQUIRED)

tokload_glob(sources "${CMAKE_CURRENT_SOURCE_DIR}" src/*.cpp CONFIGURE_DEPENDS)
nanobind_add_module(tokload_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN tokload ${sources})
target_link_libraries(tokload_python PRIVATE tokload_command tokload::static Python::NumPy)
target_compile_definitions(tokload_python PRIVATE NPY_NO_DEPRECATED_API=NPY_2_0_API_VERSION)
tokload_enable_warnings(tokload_python)
set_target_properties(tokload_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ON
                                                UNITY_BUILD_BATCH_SIZE 0)
# Only this file includes the library's insides, which are slow to compile.
set_source_files_properties(src/insides.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Exported, the standard library's templates could be replaced by those of another module.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(tokload_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

install(TARGETS tokload_python LIBRARY DESTINATION tokload COMPONENT python)

# A wheel holds the code of nanobind, of its robin_map and of what was fetched, so it carries their
# licences. That of robin_map is the comment that opens its header.
if(SKBUILD_METADATA_DIR)
  tokload_glob(licence_of_nanobind "${nanobind_DIR}/../.." nanobind-*.dist-info/licenses/LICENSE)
  file(READ "${nanobind_DIR}/../ext/robin_map/include/tsl/robin_map.h" header)
  string(FIND "${header}" "#ifndef" comment_size)
  string(SUBSTRING "${header}" 0 ${comment_size} comment)
  set(licence_of_robin_map "${CMAKE_CURRENT_BINARY_DIR}/robin_map/LICENSE")
  file(WRITE "${licence_of_robin_map}" "${comment}")
  foreach(name IN ITEMS nanobind robin_map simdjson cli11)
    FetchContent_GetProperties(${name} SOURCE_DIR fetched)
    if(fetched)
      set(licence_of_${name} "${fetched}/LICENSE")
    endif()
    unset(fetched)
    install(FILES ${licence_of_${name}} DESTINATION "${SKBUILD_METADATA_DIR}/licenses/${name}"
            COMPONENT python)
  endforeach()
endif()
