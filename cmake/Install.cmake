# What `cmake --install` and CPack deliver. Every path in it is relative, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/weir")
set(public weir_weir weir_core)
set(private weir_text weir_llvm_host weir_mir weir_sim weir_spirv weir_cli weir_select_main weir_sim_main)
if(BUILD_SHARED_LIBS)
  list(APPEND public weir_shared)
endif()
if(WEIR_BUILD_TARGETS)
  list(APPEND public weir_target_amdgpu weir_target_aarch64 weir_target_spirv)
  install(TARGETS weir weir-sim)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/bin/weir-llc" TYPE BIN)
endif()

foreach(target IN LISTS public private ITEMS weir-gen)
  string(REGEX REPLACE "^weir[-_](target_)?" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endforeach()
# weir::spirv is the target.
set_target_properties(weir_spirv PROPERTIES EXPORT_NAME spirv_writer)
install(TARGETS ${public} weir-gen EXPORT weir)
# Only weir_add_tools links these.
install(TARGETS ${private} EXPORT weir ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/weir")
install(EXPORT weir NAMESPACE weir:: FILE weirTargets.cmake DESTINATION "${package_directory}")

set(WEIR_DATA_DIRECTORY share/weir)
configure_package_config_file(cmake/weirConfig.cmake.in weirConfig.cmake INSTALL_DESTINATION "${package_directory}"
                              PATH_VARS WEIR_DATA_DIRECTORY)
write_basic_package_version_file(weirConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/weirConfig.cmake" "${PROJECT_BINARY_DIR}/weirConfigVersion.cmake"
              cmake/WeirFunctions.cmake DESTINATION "${package_directory}")

file(RELATIVE_PATH WEIR_UP_FROM_PKGCONFIG "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" /)
configure_file(cmake/weir.pc.in weir.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/weir.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(DIRECTORY runtime/include/weir TYPE INCLUDE)
install(DIRECTORY targets/ DESTINATION ${WEIR_DATA_DIRECTORY} FILES_MATCHING PATTERN "*.wtd")
install(FILES tools/run-test.sh tools/strict-script.awk DESTINATION ${WEIR_DATA_DIRECTORY})
install(DIRECTORY tools/editors DESTINATION ${WEIR_DATA_DIRECTORY})
install(DIRECTORY docs/man/ DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md TYPE DOC)
install(DIRECTORY docs example TYPE DOC OPTIONAL PATTERN man EXCLUDE PATTERN build EXCLUDE)

# Keeps a link of the docs into the source tree alive where they are installed.
function(install_doc_link name destination)
  get_filename_component(folder "${CMAKE_INSTALL_DOCDIR}/${name}" DIRECTORY)
  file(RELATIVE_PATH relative "/${folder}" "/${destination}")
  get_filename_component(leaf "${name}" NAME)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/doc-links")
  file(CREATE_LINK "${relative}" "${PROJECT_BINARY_DIR}/doc-links/${leaf}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/doc-links/${leaf}" DESTINATION "${folder}")
endfunction()
install_doc_link(targets ${WEIR_DATA_DIRECTORY})
install_doc_link(tools/editors ${WEIR_DATA_DIRECTORY}/editors)
install_doc_link(runtime/include/weir ${CMAKE_INSTALL_INCLUDEDIR}/weir)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The weir maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libyaml-0-2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, libyaml-dev, pkg-config, libz3-4")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-22, llvm-22-tools")
include(CPack)
