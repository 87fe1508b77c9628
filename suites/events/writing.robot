*** Settings ***
Documentation       CLOSE_WRITE comes once, at the last close of a file that was open for writing.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    write


*** Test Cases ***
Appending Reports CLOSE_WRITE Alone
    Make File    /file
    Write To File    /file
    Events Should Be    CLOSE_WRITE    /file

Write Is Reported At The Close
    [Template]    Make The Call And Check The Close
    write

Ftruncate Is Reported At The Close
    [Template]    Make The Call And Check The Close
    ftruncate

Fallocate Is Reported At The Close
    [Template]    Make The Call And Check The Close
    fallocate

Fsync Is Reported At The Close
    [Template]    Make The Call And Check The Close
    fsync

Opening For Writing Without Writing Reports CLOSE_WRITE
    Make File    /file
    Open File    /file
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

Truncating To Nothing Reports CLOSE_WRITE
    Make File    /file    text
    Resize File    /file    0
    Events Should Be    CLOSE_WRITE    /file

Growing A File Past 4 GiB Reports CLOSE_WRITE
    Make File    /file
    Resize File    /file    5_000_000_000
    Events Should Be    CLOSE_WRITE    /file

Setting The Access Time Alone Reports CLOSE_WRITE
    Make File    /file
    Touch File    /file    access
    Events Should Be    CLOSE_WRITE    /file

Setting The Modification Time Alone Reports CLOSE_WRITE
    Make File    /file
    Touch File    /file    modification
    Events Should Be    CLOSE_WRITE    /file

Write Through A Mapping Is Reported When It Is Unmapped
    Make File    /file    text
    Open File    /file    read write
    Write Through Mapping    /file
    No Events Should Be Reported
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

Only The Last Close Of A Duplicated Descriptor Is Reported
    Make File    /file
    Open File    /file
    Duplicate Open File    /file
    Close File    /file
    No Events Should Be Reported
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

File Opened Twice Reports Each Close
    Make File    /file
    Open File    /file
    Open File    /file
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

File Opened Before The Watcher Started Reports Its Close
    Open File    /file    create for writing
    Restart Watcher
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

File That Is Backdated Before Its Close Reports The Close
    [Documentation]    cp -p, tar and rsync set a file's times before they close it.
    [Tags]    metadata
    [Template]    Write, Set The Date And Check The Close
    /old    1000000000
    /future    4000000000

File Rewritten With The Same Size And Date Reports The Close
    [Tags]    metadata
    Make File    /file    text
    Set Date    /file    1000000000
    Write To File    /file    ${EMPTY}
    Open File    /file
    Use Open File    /file    write
    Set Date    /file    1000000000
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

File Written Again And Again Is Reported Each Time
    Make File    /file
    FOR    ${_}    IN RANGE    50
        Write To File    /file
        Events Should Be    CLOSE_WRITE    /file
    END


*** Keywords ***
Make The Call And Check The Close
    [Documentation]    The call itself is silent.
    [Arguments]    ${call}
    Make File    /file
    Open File    /file
    Use Open File    /file    ${call}
    No Events Should Be Reported
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

Write, Set The Date And Check The Close
    [Documentation]    The file is new, and has that date when it is closed.
    [Arguments]    ${path}    ${date}
    Open File    ${path}    create for writing
    Use Open File    ${path}    write
    Set Date    ${path}    ${date}
    Close File    ${path}
    Events Should Be    CLOSE_WRITE    ${path}
