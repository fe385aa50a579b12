# On a Mac with Xcode, builds bindings/swift/CTokload.xcframework: libtokload with simdjson inside,
# for iOS, its simulator and macOS. Package.swift uses it when it is there.
#
#   cmake -P cmake/xcframework.cmake
cmake_minimum_required(VERSION 3.19)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(work "${root}/build-xcframework")
set(framework "${root}/bindings/swift/CTokload.xcframework")

# In a folder of their own, because Xcode puts the headers of all XCFrameworks in one place.
set(headers "${work}/headers")
file(COPY "${root}/include/tokload/tokload.h" DESTINATION "${headers}/CTokload")
file(WRITE "${headers}/CTokload/module.modulemap"
     "module CTokload {\n  header \"tokload.h\"\n  link \"c++\"\n  export *\n}\n")

function(add_slice sdk system oldest architectures)
  set(folder "${work}/${sdk}")
  # An installed simdjson would be for this Mac, so it is always fetched.
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    ${CMAKE_COMMAND} -S "${root}" -B "${folder}" -G "Unix Makefiles" -DCMAKE_SYSTEM_NAME=${system}
    -DCMAKE_OSX_SYSROOT=${sdk} -DCMAKE_OSX_DEPLOYMENT_TARGET=${oldest}
    "-DCMAKE_OSX_ARCHITECTURES=${architectures}" -DCMAKE_DISABLE_FIND_PACKAGE_simdjson=ON
    "-DCMAKE_ARCHIVE_OUTPUT_DIRECTORY=${folder}/lib" -DTOKLOAD_WITH_RE2=OFF -DTOKLOAD_INSTALL=OFF
    -DTOKLOAD_BUILD_CLI=OFF -DTOKLOAD_BUILD_EXAMPLES=OFF -DTOKLOAD_BUILD_TESTS=OFF)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    ${CMAKE_COMMAND} --build "${folder}" --parallel --target tokload_static simdjson)
  execute_process(COMMAND_ERROR_IS_FATAL ANY WORKING_DIRECTORY "${folder}" COMMAND
    xcrun libtool -static -o libCTokload.a lib/libtokload.a lib/libsimdjson.a)
  set(slices ${slices} -library "${folder}/libCTokload.a" -headers "${headers}" PARENT_SCOPE)
endfunction()

add_slice(iphoneos iOS 17.0 arm64)
add_slice(iphonesimulator iOS 17.0 "arm64;x86_64")
add_slice(macosx Darwin 14.0 "arm64;x86_64")

file(REMOVE_RECURSE "${framework}")
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  xcodebuild -create-xcframework ${slices} -output "${framework}")
file(COPY "${root}/LICENSE" DESTINATION "${framework}")
configure_file("${work}/macosx/_deps/simdjson-src/LICENSE" "${framework}/simdjson.LICENSE" COPYONLY)
