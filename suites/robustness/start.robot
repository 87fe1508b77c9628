*** Settings ***
Documentation       Whatever can be made while the watcher runs can also be there before it starts.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    start-up


*** Variables ***
@{AWKWARD}      -a    .a    ...    \x20a\x20    a\nb    "'\\    %s%n    *?[a]    \${a}    a (deleted)
...             \xe9    \U0001f600    ${{"x" * 255}}


*** Test Cases ***
Start Among Special Files
    Make Entry    /fifo    fifo
    Make Entry    /socket    socket
    Restart And Check That It Watches    /fifo    /socket

Start Among Devices
    Make Entry    /character    character device
    Make Entry    /block    block device
    Restart And Check That It Watches    /character    /block

Start Among Symlinks That Lead Nowhere Or In A Circle
    Make Symlink    /dangling
    Make Symlink    /self    self
    Make Symlink    /up    .
    Restart And Check That It Watches    /dangling    /self    /up

Start With Two Ways To One Directory And One File
    Make Directory    /real
    Make Symlink    /alias    real
    Make File    /real/file
    Make Hard Link    /real/file    /link
    Restart And Check That It Watches    /link    /real/file
    Make File And Check    /real/new

Start Among Directories With Awkward Names
    FOR    ${name}    IN    @{AWKWARD}
        Make Directory    /${name}
    END
    Restart Watcher
    FOR    ${name}    IN    @{AWKWARD}
        Make File And Check    /${name}/file
    END

Start Among Names That Are Not UTF-8
    [Tags]    invalid-utf8
    Make Directory    /\udcff
    Make File    /\udcff/\udcfe
    Restart Watcher
    Make File And Check    /after

Start Among Entries With Unusual Metadata
    [Tags]    metadata
    Make Directory    /closed
    Make File    /closed/file
    Resize File    /closed/file    ${{5 << 30}}
    Set Date    /closed/file    -1
    Set Date    /closed    4000000000
    Change Mode    /closed    000
    Restart And Check That It Watches    /closed/file

Start While Files Are Open Or Already Deleted
    Open File    /open    create for writing
    Open File    /deleted    create for writing
    Delete File    /deleted
    Restart Watcher
    Close File    /open
    Events Should Be    CLOSE_WRITE    /open
    Close File    /deleted
    Events Should Be    CLOSE_WRITE    /deleted

Start With Another Filesystem Mounted Inside
    [Tags]    mounts
    Make Directories    /nested    /other
    Run Tool    mount    --no-mtab    -t    tmpfs    none    /nested
    Make Directory    /nested/dir
    Restart Watcher
    Make File And Check    /other/file


*** Keywords ***
Restart And Check That It Watches
    [Documentation]    Restarts the watcher, and checks a new file and the deletion of each old entry.
    [Arguments]    @{old}
    Restart Watcher
    Make File And Check    /new
    FOR    ${path}    IN    @{old}
        Delete File    ${path}
        Events Should Be    DELETE    ${path}
    END
