# Links JavaCPP's generated code and ours into the library that Java loads. It exports only JNI's
# functions and holds no path, time or C++ runtime of the build machine's.

foreach(file jnijavacpp.cpp jnioclvision.cpp)
  # JavaCPP rewrites its files in every build; a copy changes only with their contents.
  configure_file(${JNI_SOURCES}/${file} ${file} COPYONLY)
  list(APPEND generated ${CMAKE_CURRENT_BINARY_DIR}/${file})
endforeach()
add_library(jnioclvision SHARED ${generated})
target_compile_options(jnioclvision PRIVATE -O1 -Wno-unused-parameter)
target_include_directories(jnioclvision SYSTEM PRIVATE
  ${JDK}/include ${JDK}/include/linux ${JDK}/include/darwin)
target_link_libraries(jnioclvision PRIVATE oclvision)
set_target_properties(jnioclvision PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

get_filename_component(preset ${OPENCL_HEADERS} DIRECTORY)
if(APPLE)
  # The generated code calls sprintf, which Apple deprecates.
  target_compile_options(jnioclvision PRIVATE -Wno-deprecated-declarations)
  target_link_libraries(jnioclvision PRIVATE "-framework OpenCL")
  target_link_options(jnioclvision PRIVATE
    LINKER:-dead_strip,-x "LINKER:-exported_symbol,_Java_*,-exported_symbol,_JNI_*")
elseif(WIN32)
  # A Linux JDK's jni_md.h has the right types for 64-bit Windows, but exports in another way.
  target_compile_options(jnioclvision PRIVATE "-DJNIEXPORT=__declspec(dllexport)")
  target_link_libraries(jnioclvision PRIVATE ${preset}/lib/OpenCL.lib psapi)
  target_link_options(jnioclvision PRIVATE -static -s LINKER:--gc-sections,--no-insert-timestamp)
  set_target_properties(jnioclvision PROPERTIES PREFIX "")
else()
  target_link_libraries(jnioclvision PRIVATE ${preset}/libOpenCL.so.1 -pthread)
  # A hidden C++ runtime cannot clash with the JVM's or a driver's. Sanitizers need the shared one.
  target_link_options(jnioclvision PRIVATE "$<$<CONFIG:Release>:-static-libstdc++;-static-libgcc;-s>"
    LINKER:--gc-sections,-Bsymbolic,-z,noexecstack
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(jnioclvision PROPERTIES INSTALL_RPATH $ORIGIN)
endif()

install(FILES $<TARGET_FILE:jnioclvision> DESTINATION .)
