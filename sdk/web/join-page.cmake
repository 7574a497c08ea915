# Joins the page in FOLDER into one text, and writes it to OUTPUT as two C arrays: NAME_head, which
# comes before @DATA@, and NAME_tail. With no FOLDER both are empty. In page.html, @STYLE@ stands for
# page.css and @SCRIPT@ for main.js, each with all that it imports, and @LIBRARY@ for that file.
cmake_minimum_required(VERSION 3.20)

# Appends a file to `joined`, after those that it imports, and each file once. The modules of a page
# so share one scope, and their top-level names must differ.
function(join_imports path)
    get_filename_component(path ${path} ABSOLUTE)
    if(path IN_LIST seen)
        return()
    endif()
    list(APPEND seen ${path})
    get_filename_component(folder ${path} DIRECTORY)
    file(READ ${path} source)
    string(REGEX MATCHALL "\n@?import [^\"]*\"[^\"]*" imports "${source}")
    foreach(import IN LISTS imports)
        string(REGEX REPLACE ".*\"" "" imported "${import}")
        join_imports(${folder}/${imported})
    endforeach()
    string(REGEX REPLACE "\n@?import [^;]*;" "" source "${source}")
    set(joined "${joined}${source}" PARENT_SCOPE)
    set(seen "${seen}" PARENT_SCOPE)
endfunction()

function(write_array name text)
    string(CONFIGURE "${text}" text @ONLY)
    string(HEX "${text}" bytes)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(APPEND ${OUTPUT} "const unsigned char ${name}[] = {${bytes}0};\n")
endfunction()

if(FOLDER)
    join_imports(${FOLDER}/page.css)
    set(STYLE "${joined}")
    set(joined "")
    join_imports(${FOLDER}/main.js)
    set(SCRIPT "${joined}")
    if(LIBRARY)
        file(READ ${LIBRARY} LIBRARY)
    endif()

    file(READ ${FOLDER}/page.html page)
    string(FIND "${page}" "@DATA@" data_start)
    math(EXPR data_end "${data_start} + 6")
    string(SUBSTRING "${page}" 0 ${data_start} head)
    string(SUBSTRING "${page}" ${data_end} -1 tail)
endif()

file(WRITE ${OUTPUT} "")
write_array(${NAME}_head "${head}")
write_array(${NAME}_tail "${tail}")
