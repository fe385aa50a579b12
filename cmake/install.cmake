# What `cmake --install` and CPack deliver: the headers, whichever of libtokload and the command
# were built, and the files by which CMake and pkg-config find them.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/tokload")
set(exported tokload)
if(TOKLOAD_BUILD_LIBRARIES)
  foreach(name IN ITEMS static c c_static ${tokload_adapters})
    set_target_properties(tokload_${name} PROPERTIES EXPORT_NAME ${name})
    list(APPEND exported tokload_${name})
  endforeach()
endif()

install(DIRECTORY include/tokload DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY adapters DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/tokload")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(TARGETS ${exported} EXPORT tokload INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(TARGET tokload_cli)
  install(TARGETS tokload_cli)
endif()

install(EXPORT tokload NAMESPACE tokload:: FILE tokload-targets.cmake
        DESTINATION "${package_folder}")
configure_file(cmake/tokload-config.cmake.in tokload-config.cmake @ONLY)
write_basic_package_version_file(tokload-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/tokload-config.cmake"
              "${PROJECT_BINARY_DIR}/tokload-config-version.cmake" cmake/dependencies.cmake
        DESTINATION "${package_folder}")

# Paths are relative to the .pc file, so that the installed tree can be moved.
file(RELATIVE_PATH pc_includes "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(TOKLOAD_BUILD_LIBRARIES)
  set(pc_libraries "-L\${libdir} -ltokload")
  # RE2 is not under Requires, whose -std=c++11 would reach every user.
  if(re2_target)
    set(pc_private re2)
  endif()
  list(APPEND pc_private ${tokload_cxx_runtime})
  list(TRANSFORM pc_private PREPEND -l)
  list(JOIN pc_private " " pc_private)
endif()
configure_file(cmake/tokload.pc.in tokload.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tokload.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(top_level)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(\\.git|\\.build|build[^/]*)/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
