tokload_glob(sources "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp CONFIGURE_DEPENDS)
tokload_add_program(tokload_fuzz ${sources})
target_include_directories(tokload_fuzz PRIVATE ..)
target_compile_definitions(tokload_fuzz PRIVATE
                           TOKLOAD_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
set_target_properties(tokload_fuzz PROPERTIES UNITY_BUILD ON)
target_link_options(tokload_fuzz PRIVATE -fsanitize=fuzzer)
target_compile_options(tokload_fuzz PRIVATE ${fuzzed_options})
