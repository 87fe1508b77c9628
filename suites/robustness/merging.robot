*** Settings ***
Documentation       The kernel merges one process's unread events of one name into the earliest of them.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    merging


*** Test Cases ***
File Made And Deleted Has Both Bits
    Pause Watcher
    Make Entry    /file    regular file
    Delete File    /file
    Resume Watcher
    Events Should Be    CREATE|DELETE    /file

Whole Life Of A File Has All Four Bits
    Pause Watcher
    Make File    /file
    Change Mode    /file
    Delete File    /file
    Resume Watcher
    Events Should Be    CREATE|CLOSE_WRITE|ATTRIB|DELETE    /file

Directory Made And Deleted Has Both Bits
    Pause Watcher
    Make Directory    /dir
    Delete Directory    /dir
    Resume Watcher
    Events Should Be    CREATE|DELETE|ONDIR    /dir

File And Directory Of One Name Stay Apart
    Pause Watcher
    Make Directory    /name
    Delete Directory    /name
    Make File    /name
    Resume Watcher
    Events Should Be    CREATE|DELETE|ONDIR    /name
    ...    CREATE|CLOSE_WRITE    /name

File Keeps Its Path Though Its Directory's DELETE Comes First
    [Tags]    removed-directories
    Pause Watcher
    Make Directory    /dir
    Make File    /dir/file
    Delete File    /dir/file
    Delete Directory    /dir
    Resume Watcher
    Events Should Be    CREATE|ONDIR    /dir
    ...    CREATE|CLOSE_WRITE|DELETE    /dir/file
    ...    DELETE|ONDIR    /dir

Directory Made, Deleted And Made Again Is Watched
    Pause Watcher
    Make Directory    /dir
    Delete Directory    /dir
    Make Directory    /dir
    Resume Watcher
    Event Should Be Reported    CREATE|DELETE|ONDIR    name=/dir
    Make File And Check    /dir/file

Paths Are Right After The Kernel Dropped A Repeated Rename
    [Tags]    dropped-renames
    Make Directories    /a    /a/dir
    Make File    /a/dir/1
    Pause Watcher
    Rename    /a    /b
    Rename    /b    /a
    Rename    /a    /b
    Resume Watcher
    Events Should Be    RENAME|ONDIR    /a    /b
    ...    RENAME|ONDIR    /b    /a
    ...    RENAME|ONDIR    /a    /b
    Make File And Check    /b/dir/2
