*** Settings ***
Documentation       New files and directories.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    create


*** Test Cases ***
Touching A New File Reports Three Bits
    Touch File    /file
    Events Should Be    CREATE|ATTRIB|CLOSE_WRITE    /file

Writing A New File Reports CREATE And CLOSE_WRITE
    Make File    /file    text
    Events Should Be    CREATE|CLOSE_WRITE    /file

CREATE Comes At The Open, Not At The Close
    Open File    /file    create for writing
    Events Should Be    CREATE    /file
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

Creating A File For Reading Reports CREATE Alone
    Open File    /file    create for reading
    Events Should Be    CREATE    /file
    Close File    /file
    No Events Should Be Reported

Opening An Existing File With O_CREAT Creates Nothing
    Make File    /file
    Open File    /file    create for writing
    No Events Should Be Reported

New Tree Is Reported At Every Level, Parents First
    [Tags]    unsteady
    Make Directory    /a/b/c    parents=True
    Events Should Be    CREATE|ONDIR    /a
    ...    CREATE|ONDIR    /a/b
    ...    CREATE|ONDIR    /a/b/c
    Make File And Check    /a/b/c/file

Files Of One Name In Two Directories Are Both Reported
    Make Directories    /a    /b
    Begin Batch
    Touch File    /a/file
    Touch File    /b/file
    End Batch
    Events Should Be    CREATE|ATTRIB|CLOSE_WRITE    /a/file
    ...    CREATE|ATTRIB|CLOSE_WRITE    /b/file

Unnamed File Is Created When It Is Linked
    Make Directory    /dir
    Open File    /dir    unnamed
    No Events Should Be Reported
    ${inode}    Link Open File    /dir    /file
    Events Should Be    CREATE    /file
    Close File    /dir
    Events Should Be    CLOSE_WRITE    /dir/#${inode}

File Made By Another User Is Reported
    Require Real Root    running a program as another user
    Make Directory    /shared
    Change Mode    /shared    777
    Run Tool    setpriv    --reuid=65534    ln    -s    nowhere    shared/link
    Events Should Be    CREATE    /shared/link

File In A Directory Without Permissions Is Reported
    Make Directory    /locked
    Change Mode    /locked    000
    Make File And Check    /locked/file

File In A Directory Older Than The Watcher Is Reported
    Make Directories    /a    /a/b    /a/b/c
    Restart Watcher
    Make File And Check    /a/b/c/file

Each Of Many Directories Keeps Its Own Path
    [Documentation]    There are more directories than a small cache holds.
    VAR    @{directories}    @{{[f"/dir_{number}" for number in range(300)]}}
    Run Tool    mkdir    @{directories}
    Make Files Concurrently    @{directories}[::30]    count=1
    Every File Should Be Reported
