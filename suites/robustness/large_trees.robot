*** Settings ***
Documentation       Thousands of directories that are older than the watcher.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite    files=35000
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    old-directories


*** Test Cases ***
Each Of 10,000 Old Directories Is Watched
    [Tags]    start-up    unsteady
    Fill Old Directories    10000
    Every File Should Be Reported

Descriptors Level Off Over Many Old Directories
    [Tags]    leaks
    Descriptors Should Level Off Over Old Directories    /

Descriptors Level Off Over Many Old Directories Past PATH_MAX
    [Tags]    leaks    long-paths
    ${deep}    Make Deep Directory    ${{"d" * 255}}    17
    Descriptors Should Level Off Over Old Directories    ${deep}
