*** Settings ***
Documentation       The volume's root, and other mounts of it and in it.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    mounts


*** Test Cases ***
Changing The Mode Of The Root Names The Mountpoint
    Change Mode    /    755
    Events Should Be    ATTRIB|ONDIR    /

Operation Through A Bind Mount Is Reported Under The Mountpoint
    Make Directory    /dir
    Operate Through Bind Mount
    Make File And Check    /dir/file

Operation On A Nested Mount Is Silent
    Mount Another Filesystem    /nested
    Make File    /nested/file
    No Events Should Be Reported

Moving A File Off The Filesystem Reports DELETE
    Mount Another Filesystem    /nested
    Make File    /file
    Run Tool    mv    /file    /nested/file
    Events Should Be    DELETE    /file

Directory Is Watched After A Mount On It Has Gone
    Mount Another Filesystem    /nested
    Run Tool    umount    --no-mtab    /nested
    Make File And Check    /nested/file

Mountpoint With An Awkward Name Is Spelt Exactly
    [Tags]    names
    Remount Volume    my "disk" \\ 100%s \xe9\t(1)+
    Make Directory    /dir
    Make File And Check    /dir/old
    Rename And Check    /dir/old    /new


*** Keywords ***
Mount Another Filesystem
    [Documentation]    Mounts a tmpfs on a new directory.
    [Arguments]    ${path}
    Make Directory    ${path}
    Run Tool    mount    --no-mtab    -t    tmpfs    none    ${path}
