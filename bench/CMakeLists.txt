tokload_add_program(bench_chat chat.cpp)
tokload_add_program(bench_calls calls.cpp)
tokload_add_program(bench_chunks chunks.cpp)
tokload_add_program(bench_tensors tensors.cpp)

# The shared library comes first, so that the C functions are not taken from the static one.
add_executable(bench_interfaces interfaces/calls.cpp)
target_link_libraries(bench_interfaces PRIVATE tokload::c tokload::static)
tokload_enable_warnings(bench_interfaces)

add_executable(bench_reply reply.cpp)
target_link_libraries(bench_reply PRIVATE tokload::c tokload::static)
tokload_enable_warnings(bench_reply)
