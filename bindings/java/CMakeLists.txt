# tokload.jar, and libtokload_jni, which it loads. Both go in the folder `java` of the build.

find_package(Java 9 REQUIRED COMPONENTS Development)
include(UseJava)
set(output "${PROJECT_BINARY_DIR}/java")

add_library(tokload_jni SHARED jni/natives.cpp)
target_link_libraries(tokload_jni PRIVATE tokload::static)
tokload_enable_warnings(tokload_jni)
set_target_properties(tokload_jni PROPERTIES CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY "${output}" RUNTIME_OUTPUT_DIRECTORY "${output}")

if(ANDROID)
  # Android 15 may have pages of 16 KB. The NDK has its own jni.h.
  target_link_options(tokload_jni PRIVATE LINKER:-z,max-page-size=16384)
else()
  # FindJNI knows only some JDKs by their folders, so it is told which one has this javac.
  get_filename_component(javac "${Java_JAVAC_EXECUTABLE}" REALPATH)
  get_filename_component(jdk "${javac}/../.." ABSOLUTE)
  if(NOT JAVA_HOME AND EXISTS "${jdk}/include/jni.h")
    set(JAVA_HOME "${jdk}")
  endif()
  # Only the headers are needed. REQUIRED would ask for AWT too, which a headless JDK lacks.
  find_package(JNI QUIET)
  if(NOT JAVA_INCLUDE_PATH)
    message(FATAL_ERROR "tokload: jni.h was not found; set JAVA_HOME to a JDK")
  endif()
  target_include_directories(tokload_jni SYSTEM PRIVATE ${JAVA_INCLUDE_PATH} ${JAVA_INCLUDE_PATH2})
endif()

# Hidden visibility alone would still export the standard library's templates.
if(APPLE)
  target_link_options(tokload_jni PRIVATE LINKER:-exported_symbol,_JNI_OnLoad LINKER:-dead_strip)
elseif(NOT WIN32)
  set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports.map")
  file(GENERATE OUTPUT "${exports}" CONTENT "{ global: JNI_OnLoad; local: *; };\n")
  target_link_options(tokload_jni PRIVATE "LINKER:--version-script=${exports}" LINKER:--gc-sections)
endif()

# Java 8 is what Android's tools take. Later compilers warn that it is old.
set(CMAKE_JAVA_COMPILE_FLAGS --release 8 -encoding UTF-8 -Xlint:all,-options)
if(TOKLOAD_WERROR)
  list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Werror)
endif()
tokload_glob(sources "${CMAKE_CURRENT_SOURCE_DIR}" src/tokload/*.java CONFIGURE_DEPENDS)
add_jar(tokload_java SOURCES ${sources} META-INF/proguard/tokload.pro
        OUTPUT_NAME tokload OUTPUT_DIR "${output}")
add_dependencies(tokload_java tokload_jni)
