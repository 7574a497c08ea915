# The linker flags that differ between systems. SQL2SQLX_PORTABLE leaves out those that only GNU's
# linkers have, also on Linux. What differs in C is in the kit's platform.h.

# A plugin imports nothing from the host, so a missing symbol should be an error now and not at
# load. Apple's linker does that unasked. Sanitizers leave their symbols for the program to supply.
function(sql2sqlx_forbid_undefined_symbols target)
    if(NOT APPLE AND NOT SQL2SQLX_PORTABLE AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
        target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
endfunction()

# Without the script, exported symbols have no versions.
function(sql2sqlx_version_symbols target script)
    if(NOT APPLE AND NOT SQL2SQLX_PORTABLE)
        target_link_options(${target} PRIVATE LINKER:--version-script=${script})
    endif()
endfunction()

# Makes a program look for libraries in `folder`, which is relative to its own.
function(sql2sqlx_find_libraries_in target folder)
    if(APPLE)
        set(own_folder @loader_path)
    else()
        set(own_folder $ORIGIN)
    endif()
    set_target_properties(${target} PROPERTIES
        INSTALL_RPATH ${own_folder}/${folder} BUILD_WITH_INSTALL_RPATH ON)
endfunction()
