enable_language(C)

add_executable(tokload_c_tests allocation_failure.cpp tour.c)
set_target_properties(tokload_c_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(tokload_c_tests PRIVATE tokload::c_static)
tokload_enable_warnings(tokload_c_tests)
# MinGW's runtime allocates to register a thread's destructors, and drops them if that fails.
if(NOT MINGW)
  add_test(NAME c_api COMMAND tokload_c_tests "${PROJECT_SOURCE_DIR}/examples/tokenizer")
endif()
# That program neither checks, repairs nor converts, so it must not have linked their code.
if(CMAKE_NM)
  add_test(NAME c_api_without_mend COMMAND "${CMAKE_NM}" $<TARGET_FILE:tokload_c_tests>)
  set_tests_properties(c_api_without_mend PROPERTIES PASS_REGULAR_EXPRESSION tokload_encode
                       FAIL_REGULAR_EXPRESSION "tokload_check|6repairE")
endif()

# The example, on the shared library. Linked as C++, to get the same sanitizers.
add_executable(example_hello_c ../../examples/hello.c)
target_link_libraries(example_hello_c PRIVATE tokload::c)
set_target_properties(example_hello_c PROPERTIES LINKER_LANGUAGE CXX)
tokload_enable_warnings(example_hello_c)
# A test that is judged by its output has its exit status ignored, so each is a test of its own.
foreach(test example_hello_c example_hello_c_output)
  add_test(NAME ${test} COMMAND example_hello_c "${PROJECT_SOURCE_DIR}/examples/tokenizer")
endforeach()
set_tests_properties(example_hello_c_output PROPERTIES PASS_REGULAR_EXPRESSION "text: Hello, world!")
