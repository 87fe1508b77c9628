*** Settings ***
Documentation       Paths past PATH_MAX, where the kernel no longer spells a directory's path for the watcher.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    long-paths


*** Variables ***
${LONG}     ${{"d" * 255}}


*** Test Cases ***
Name That Takes A Path Past PATH_MAX Is Whole
    ${deep}    Make Deep Directory    ${LONG}    15
    Make File And Check    ${deep}/${LONG}

File In A Directory Past PATH_MAX Is Reported
    ${deep}    Make Deep Directory    ${LONG}    17
    Make File And Check    ${deep}/file
    Make File And Check    /short

Rename Between Paths Of 16 KiB Is Whole
    ${deep}    Make Deep Directory    ${LONG}    64
    Make File    ${deep}/old
    Rename And Check    ${deep}/old    ${deep}/new

Rename That Takes A Tree Past PATH_MAX Is Followed
    ${first}    Make Deep Directory    ${LONG}    10
    ${second}    Make Deep Directory    ${{"e" * 255}}    10
    Make File    ${second}/1
    Rename    ${second}[:256]    ${first}${second}[:256]
    Make File And Check    ${first}${second}/2

File In An Old Directory Past PATH_MAX Is Reported
    [Tags]    old-directories
    ${deep}    Make Deep Directory    ${LONG}    18
    Restart Watcher
    Make File And Check    ${deep}/file

Old Siblings Past PATH_MAX Each Keep Their Own Name
    [Tags]    old-directories
    ${deep}    Make Deep Directory    ${LONG}    17
    Make Directories    ${deep}/a    ${deep}/b    ${deep}/c (deleted)
    Restart Watcher
    Make File And Check    ${deep}/b/file
    Make File And Check    ${deep}/a/file
    Make File And Check    ${deep}/c (deleted)/file
