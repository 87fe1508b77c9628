*** Settings ***
Documentation       A path is the one of the event's time, though directories move before it is read.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    lag


*** Test Cases ***
File Keeps The Path From Before Its Directory Was Renamed
    Make Directory    /d
    Pause Watcher
    Touch File    /d/f
    Rename    /d    /e
    Resume Watcher
    Events Should Be    CREATE|ATTRIB|CLOSE_WRITE    /d/f
    ...    RENAME|ONDIR    /d    /e

Each Event In A Chain Of Renames Has The Path Of Its Time
    Pause Watcher
    Make Directory    /a
    Make File    /a/1
    Rename    /a    /b
    Make File    /b/2
    Rename    /b    /c
    Make File    /c/3
    Resume Watcher
    Events Should Be    CREATE|ONDIR    /a
    ...    CREATE|CLOSE_WRITE    /a/1
    ...    RENAME|ONDIR    /a    /b
    ...    CREATE|CLOSE_WRITE    /b/2
    ...    RENAME|ONDIR    /b    /c
    ...    CREATE|CLOSE_WRITE    /c/3

Deep File Keeps The Path From Before An Ancestor Was Renamed
    Make Directories    /a    /a/b    /a/b/c
    Make File    /a/b/c/file
    Pause Watcher
    Delete File    /a/b/c/file
    Rename    /a    /z
    Resume Watcher
    Events Should Be    DELETE    /a/b/c/file
    ...    RENAME|ONDIR    /a    /z

Directory's Own Change Keeps The Name From Before Its Rename
    Make Directory    /old
    Pause Watcher
    Change Mode    /old
    Rename    /old    /new
    Resume Watcher
    Events Should Be    ATTRIB|ONDIR    /old
    ...    RENAME|ONDIR    /old    /new

Both Sides Of A Rename Keep The Parents Of Their Time
    Make Directories    /a    /b
    Make File    /a/old
    Pause Watcher
    Rename    /a/old    /b/new
    Rename    /a    /x
    Rename    /b    /y
    Resume Watcher
    Events Should Be    RENAME    /a/old    /b/new
    ...    RENAME|ONDIR    /a    /x
    ...    RENAME|ONDIR    /b    /y

Two Directories That Held One Name Are Told Apart
    Make Directory    /log
    Pause Watcher
    Make File    /log/1
    Rename    /log    /log.old
    Make Directory    /log
    Make Files    /log/2    /log.old/3
    Resume Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /log/1
    ...    RENAME|ONDIR    /log    /log.old
    ...    CREATE|ONDIR    /log
    ...    CREATE|CLOSE_WRITE    /log/2
    ...    CREATE|CLOSE_WRITE    /log.old/3

Events On Both Sides Of An Exchange Have The Paths Of Their Time
    Make Directories    /a    /b
    Exchange During A Pause And Check

Directory Renamed Away And Back Has The Other Name Between
    Make Directory    /a
    Pause Watcher
    Rename    /a    /b
    Make File    /b/between
    Rename    /b    /a
    Make File    /a/after
    Resume Watcher
    Events Should Be    RENAME|ONDIR    /a    /b
    ...    CREATE|CLOSE_WRITE    /b/between
    ...    RENAME|ONDIR    /b    /a
    ...    CREATE|CLOSE_WRITE    /a/after

Parent And Child That Trade Places Keep The Paths Of Their Time
    Make Directories    /a    /a/b
    Trade Places During A Pause And Check

Paths Are Right Once The Watcher Has Caught Up
    Make Directories    /a    /a/b
    Pause Watcher
    Make File    /a/b/1
    Rename    /a    /z
    Resume Watcher
    Make File And Check    /z/b/2

Old Directory Keeps The Path From Before It Was Renamed Twice
    [Tags]    old-directories
    Make Directory    /a
    Restart Watcher
    Pause Watcher
    Make File    /a/file
    Rename    /a    /b
    Rename    /b    /c
    Resume Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /a/file
    ...    RENAME|ONDIR    /a    /b
    ...    RENAME|ONDIR    /b    /c

Old Directory Keeps The Path From Before An Ancestor Was Renamed
    [Tags]    old-directories
    Make Directories    /a    /a/b    /a/b/c
    Restart Watcher
    Pause Watcher
    Make File    /a/b/c/file
    Rename    /a/b    /a/z
    Resume Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /a/b/c/file
    ...    RENAME|ONDIR    /a/b    /a/z

Old Directories That Are Exchanged Keep The Paths Of Their Time
    [Tags]    old-directories
    Make Directories    /a    /b
    Restart Watcher
    Exchange During A Pause And Check

Old Parent And Child That Trade Places Keep The Paths Of Their Time
    [Tags]    old-directories
    Make Directories    /a    /a/b
    Restart Watcher
    Trade Places During A Pause And Check

Old Directory Keeps Its Path Though Its Rename Is Many Reads Away
    [Tags]    old-directories
    Make Directories    /old    /other
    Restart Watcher
    Pause Watcher
    Make File    /old/file
    Make Many Files    /other    1500    name_length=200
    Rename    /old    /new
    Resume Watcher
    Event Should Be Reported    CREATE    name=/old/file


*** Keywords ***
Exchange During A Pause And Check
    [Documentation]    Exchanges /a and /b during a pause, with events before and after.
    Pause Watcher
    Make Files    /a/1    /b/2
    Exchange    /a    /b
    Make Files    /a/3    /b/4
    Resume Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /a/1
    ...    CREATE|CLOSE_WRITE    /b/2
    ...    RENAME|ONDIR    /a    /b
    ...    RENAME|ONDIR    /b    /a
    ...    CREATE|CLOSE_WRITE    /a/3
    ...    CREATE|CLOSE_WRITE    /b/4

Trade Places During A Pause And Check
    [Documentation]    Turns /a/b into /b/a during a pause. Mixing the two states gives a cycle.
    Pause Watcher
    Make File    /a/b/1
    Rename    /a/b    /b
    Rename    /a    /b/a
    Make File    /b/a/2
    Resume Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /a/b/1
    ...    RENAME|ONDIR    /a/b    /b
    ...    RENAME|ONDIR    /a    /b/a
    ...    CREATE|CLOSE_WRITE    /b/a/2
