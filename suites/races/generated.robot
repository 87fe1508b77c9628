*** Settings ***
Documentation       Races drawn from ``\${SEED}``, and some spelt out.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           races


*** Test Cases ***
Generated Races Are Reported Exactly
    [Tags]    generated    generated-races
    Race Workload Should Pass

Rename Right After The Watcher's First Calls Is Reported In Order
    Make Directory    /old
    Hold Watcher
    Make File    /old/file
    Let Watcher Run    2
    Rename    /old    /new
    Release Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /old/file
    ...    RENAME|ONDIR    /old    /new

Event That Races A Dropped Rename Has No False Path
    [Tags]    dropped-renames    old-directories
    [Template]    Drop A Rename, Let It Run And Make A File
    4
    8
    16


*** Keywords ***
Drop A Rename, Let It Run And Make A File
    [Documentation]    The file is made while the watcher works on the backlog, after that many calls.
    [Arguments]    ${calls}
    Make Directories    /old_${calls}    /a_${calls}
    Restart Watcher
    VAR    @{there}    /a_${calls}    /b_${calls}
    VAR    @{back}    /b_${calls}    /a_${calls}
    Hold Watcher
    Rename    @{there}
    Rename    @{back}
    Rename    @{there}
    Make File    /old_${calls}/file
    Let Watcher Run    ${calls}
    Make File    /b_${calls}/file
    Release Watcher
    Events Should Be    RENAME|ONDIR    @{there}    RENAME|ONDIR    @{back}    RENAME|ONDIR    @{there}
    ...    CREATE|CLOSE_WRITE    /old_${calls}/file
    ...    CREATE|CLOSE_WRITE    /b_${calls}/file
