*** Settings ***
Documentation       The argument is no mountpoint, cannot be marked, or is replaced while the watcher runs.
...                 It may refuse or give up, but never in silence.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    arguments


*** Test Cases ***
Subdirectory Is Watched Or Refused
    [Tags]    subdirectory
    Make Directory    /inbox/old    parents=True
    Watch Directory    /inbox
    Make File And Check    /inbox/old/file
    Rename And Check    /inbox/old    /inbox/new    RENAME|ONDIR
    Make File And Check    /inbox/new/other
    Change Mode    /inbox
    Events Should Be    ATTRIB|ONDIR    /inbox

Directory Moved Into A Watched Subdirectory Is Watched
    [Tags]    subdirectory
    Make Directories    /inbox    /outside    /outside/sub
    Watch Directory    /inbox
    Make File    /outside/sub/before
    Rename    /outside    /inbox/arrived
    Make File And Check    /inbox/arrived/sub/after

File That Enters And Leaves A Watched Subdirectory Does No Harm
    [Tags]    subdirectory
    Make Directory    /inbox
    Make File    /file
    Watch Directory    /inbox
    Rename    /file    /inbox/file
    Write To File    /inbox/file
    Events Should Be    CLOSE_WRITE    /inbox/file
    Rename    /inbox/file    /file
    Make File And Check    /inbox/after

Directory That Leaves A Watched Subdirectory Has No Old Path
    [Tags]    subdirectory
    Make Directory    /inbox/old/sub    parents=True
    Watch Directory    /inbox
    Make Directories    /inbox/new    /inbox/new/sub
    FOR    ${name}    IN    old    new
        Make File    /inbox/${name}/sub/before
        Rename    /inbox/${name}    /${name}
        Make Files And Check The Old Path    /${name}    /inbox/${name}
    END

Directory That Is Exchanged Out Of A Watched Subdirectory Has No Old Path
    [Tags]    subdirectory
    Make Directories    /inbox    /inbox/dir    /inbox/dir/sub    /outside
    Watch Directory    /inbox
    Make File    /inbox/dir/sub/before
    Exchange    /inbox/dir    /outside
    Make Files And Check The Old Path    /outside    /inbox/dir

Open File That Leaves A Watched Subdirectory Has No Old Path
    [Tags]    subdirectory
    Make Directory    /inbox
    Watch Directory    /inbox
    Open File    /inbox/file    create for writing
    Rename    /inbox/file    /file
    Use Open File    /inbox/file    write
    Close File    /inbox/file
    Event Should Not Be Reported    CLOSE_WRITE    /inbox/file

Bind Mount Of A Subdirectory Is Watched Under Its Own Path
    [Tags]    subdirectory    mounts
    Make Directories    /data    /data/old    /view    /other
    Run Tool    mount    --no-mtab    --bind    /data    /view
    Watch Directory    /view
    Make File    /other/outside
    Make File And Check    /view/old/file

Filesystem That Cannot Be Marked Is Refused Or Watched
    Make Directory    /ramfs
    Run Tool    mount    --no-mtab    -t    ramfs    none    /ramfs
    Watcher Should Refuse Or Watch    /ramfs

Watched Subdirectory Is Removed And Made Again
    [Tags]    subdirectory    replaced
    Make Directory    /inbox
    Watch Directory    /inbox
    Watcher Should Notice A New Directory

Volume Is Unmounted And Another Takes Its Place
    [Tags]    replaced
    Make File    /file
    Watcher Should Notice A New Mount


*** Keywords ***
Make Files And Check The Old Path
    [Documentation]    Works in a directory that has left, and in its subdirectory.
    [Arguments]    ${new}    ${old}
    FOR    ${rest}    IN    after    sub/after
        Make File    ${new}/${rest}
        Event Should Not Be Reported    CREATE|CLOSE_WRITE    ${old}/${rest}
    END
