*** Settings ***
Documentation       A backlog keeps its order and its count. Events of separate processes never merge.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case About Order
Test Teardown       End Case

Test Tags           robustness    order


*** Test Cases ***
Chained Renames Are Two Whole Events In Order
    Make File    /a
    Pause Watcher
    In A New Process    Rename    /a    /b
    In A New Process    Rename    /b    /c
    Resume Watcher
    Events Should Be    RENAME    /a    /b
    ...    RENAME    /b    /c

Names Are Not Sorted
    Pause Watcher
    Make Files    /m    /z    /a    /n
    Resume Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /m
    ...    CREATE|CLOSE_WRITE    /z
    ...    CREATE|CLOSE_WRITE    /a
    ...    CREATE|CLOSE_WRITE    /n

Kinds Of Event Are Not Grouped
    Make Files    /deleted    /changed    /old    /written
    Pause Watcher
    Delete File    /deleted
    Make Directory    /first
    Rename    /old    /new
    Change Mode    /changed
    Make Symlink    /link
    Write To File    /written
    Make Directory    /last
    Resume Watcher
    Events Should Be    DELETE    /deleted
    ...    CREATE|ONDIR    /first
    ...    RENAME    /old    /new
    ...    ATTRIB    /changed
    ...    CREATE    /link
    ...    CLOSE_WRITE    /written
    ...    CREATE|ONDIR    /last

Directories Are Not Grouped
    Make Directories    /a    /b
    Pause Watcher
    Make Files    /a/1    /b/2    /a/3
    Resume Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /a/1
    ...    CREATE|CLOSE_WRITE    /b/2
    ...    CREATE|CLOSE_WRITE    /a/3

Writes Of Separate Processes Are Each Reported
    Make Files    /a    /b
    Pause Watcher
    Write To File    /a
    Write To File    /b
    Switch Process
    Write To File    /a
    Write To File    /b
    Resume Watcher
    Events Should Be    CLOSE_WRITE    /a
    ...    CLOSE_WRITE    /b
    ...    CLOSE_WRITE    /a
    ...    CLOSE_WRITE    /b
    ...    merging=False

Rename Repeated By Another Process Is Reported Again
    Make Directory    /a
    Pause Watcher
    In A New Process    Rename    /a    /b
    In A New Process    Rename    /b    /a
    In A New Process    Rename    /a    /b
    Resume Watcher
    Events Should Be    RENAME|ONDIR    /a    /b
    ...    RENAME|ONDIR    /b    /a
    ...    RENAME|ONDIR    /a    /b
    ...    merging=False

Creation And Deletion By Separate Processes Do Not Cancel
    Pause Watcher
    Make Entry    /brief    regular file
    Make Entry    /other    regular file
    In A New Process    Delete File    /brief
    Resume Watcher
    Events Should Be    CREATE    /brief
    ...    CREATE    /other
    ...    DELETE    /brief
    ...    merging=False

File Made And Then Renamed Keeps Its First Name
    Pause Watcher
    Touch File    /draft
    In A New Process    Rename    /draft    /final
    In A New Process    Delete File    /final
    Resume Watcher
    Events Should Be    CREATE|ATTRIB|CLOSE_WRITE    /draft
    ...    RENAME    /draft    /final
    ...    DELETE    /final
    ...    merging=False

Link And Unlink Are Not A Rename
    Make File    /old
    Pause Watcher
    Make Hard Link    /old    /new
    Delete File    /old
    Resume Watcher
    Events Should Be    CREATE    /new
    ...    DELETE    /old


*** Keywords ***
Begin Case About Order
    [Documentation]    Skips the case for a watcher that promises no order.
    Begin Case
    Require Capability    order
