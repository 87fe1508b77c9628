*** Settings ***
Documentation       Descriptors, threads, memory and CPU time, summed over all the watcher's processes.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness


*** Test Cases ***
Resources Level Off Over Many Files
    [Tags]    leaks
    ...       formerly:Descriptors_Level_Off_Over_Many_Files
    ...       formerly:Memory_Levels_Off_Over_Many_Files
    Restart Watcher
    Resources Should Level Off    files

Resources Level Off Over Many Directories
    [Tags]    leaks
    ...       formerly:Descriptors_Level_Off_Over_Many_Directories
    ...       formerly:Threads_And_Processes_Level_Off_Over_Many_Directories
    ...       formerly:Memory_Levels_Off_Over_Many_Directories
    Restart Watcher
    Resources Should Level Off    directories

Descriptors Level Off Over Many Replaced Links
    [Tags]    leaks
    Descriptors Should Level Off    links

Space Of A Deleted File Is Freed
    [Tags]    leaks
    Make File    /file    ${{"x" * 1000}}
    Change Mode    /file
    Rename    /file    /renamed
    Delete File    /renamed
    Deleted Files Should Be Released

Memory Levels Off Over Many Directories That Never Move
    [Tags]    leaks
    Restart Watcher
    Memory Should Level Off    unmoved directories

Memory Levels Off Over Many Files Outside A Watched Subdirectory
    [Tags]    leaks    subdirectory
    Make Directory    /inbox
    Watch Directory    /inbox
    Memory Should Level Off    files

Watcher Is Idle After Events
    [Tags]    idle
    Make Directory    /dir
    Make File    /dir/file
    Rename    /dir    /renamed
    Watcher Should Idle
    Make File And Check    /after
