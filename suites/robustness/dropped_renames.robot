*** Settings ***
Documentation       Where two histories leave the same queue, a watcher must not guess.
...                 It gives the right path, or else a loss line and no path.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    lag    dropped-renames


*** Test Cases ***
Event Between Two Dropped Renames Has No False Path
    [Documentation]    The kernel drops the second trip, so the file seems to be made in /live.
    Make Directory    /live
    Pause Watcher
    Visit And Make    /live    /busy    1
    Visit And Make    /live    /busy    2
    Resume Watcher
    Events Should Be    RENAME|ONDIR    /live    /busy
    ...    CREATE|CLOSE_WRITE    /busy/1
    ...    RENAME|ONDIR    /busy    /live
    ...    RENAME|ONDIR    /live    /busy
    ...    CREATE|CLOSE_WRITE    /busy/2
    ...    RENAME|ONDIR    /busy    /live
    Make File And Check    /live/3

Event Below A Directory That Came Back Has No False Path
    Make Directories    /a    /a/dir
    Pause Watcher
    Rename There And Back    /a    /b
    Rename    /a    /b
    Make File    /b/dir/file
    Resume Watcher
    Events Should Be    RENAME|ONDIR    /a    /b
    ...    RENAME|ONDIR    /b    /a
    ...    RENAME|ONDIR    /a    /b
    ...    CREATE|CLOSE_WRITE    /b/dir/file

Doubt Spares Other Directories And Ends At A New Name
    Make Directories    /a    /other
    Pause Watcher
    Rename There And Back    /a    /b
    Make File    /other/file
    Rename    /a    /c
    Make File    /c/file
    Resume Watcher
    Events Should Be    RENAME|ONDIR    /a    /b
    ...    RENAME|ONDIR    /b    /a
    ...    CREATE|CLOSE_WRITE    /other/file
    ...    RENAME|ONDIR    /a    /c
    ...    CREATE|CLOSE_WRITE    /c/file

Event After A Dropped Exchange Has No False Path
    Make Directories    /a    /b
    Pause Watcher
    Repeat Keyword    3    Exchange    /a    /b
    Make File    /a/file
    Resume Watcher
    VAR    @{exchange}    RENAME|ONDIR    /a    /b    RENAME|ONDIR    /b    /a
    Events Should Be    @{exchange}    @{exchange}    @{exchange}    CREATE|CLOSE_WRITE    /a/file

Old Directory Replaced While Open Has No False Path
    [Documentation]    It dies only at the close, so either rename may be the one that replaced it.
    [Tags]    old-directories    removed-directories
    Make Directories    /live    /staged    /x
    Make File    /live/file
    Restart Watcher
    Pause Watcher
    Open File    /live    read
    Delete File    /live/file
    Rename    /staged    /live
    Rename    /x    /y
    Close File    /live
    Resume Watcher
    Events Should Be    optional OPEN|ONDIR    /live
    ...    DELETE    /live/file
    ...    RENAME|ONDIR    /staged    /live
    ...    optional ATTRIB|ONDIR    /live
    ...    RENAME|ONDIR    /x    /y

Removed Directory Is Not Taken For The One That Was Replaced
    [Tags]    old-directories    removed-directories
    Make Directories    /live    /staged    /other    /other/sub
    Make File    /live/file
    Restart Watcher
    Pause Watcher
    Open File    /live    read
    Delete File    /live/file
    Change Mode    /other
    Delete Directory    /other/sub
    Rename    /staged    /live
    Delete Directory    /other
    Close File    /live
    Resume Watcher
    Event Should Be Reported    DELETE    /live/file

Two Old Directories Replaced In One Backlog Have No False Path
    [Documentation]    The one that is replaced first dies last.
    [Tags]    old-directories    removed-directories
    Make Directories    /a    /b    /next_a    /next_b
    Make Files    /a/1    /b/2
    Restart Watcher
    Pause Watcher
    Open File    /a    read
    Delete File    /a/1
    Delete File    /b/2
    Rename    /next_a    /a
    Rename    /next_b    /b
    Close File    /a
    Resume Watcher
    Events Should Be    optional OPEN|ONDIR    /a
    ...    DELETE    /a/1
    ...    DELETE    /b/2
    ...    RENAME|ONDIR    /next_a    /a
    ...    optional ATTRIB|ONDIR    /a
    ...    RENAME|ONDIR    /next_b    /b
    ...    optional ATTRIB|ONDIR    /b


*** Keywords ***
Visit And Make
    [Documentation]    Renames a directory, makes a file in it, and renames it back.
    [Arguments]    ${home}    ${away}    ${name}
    Rename    ${home}    ${away}
    Make File    ${away}/${name}
    Rename    ${away}    ${home}

Rename There And Back
    [Documentation]    From then on, the kernel drops either rename if this process repeats it.
    [Arguments]    ${home}    ${away}
    Rename    ${home}    ${away}
    Rename    ${away}    ${home}
