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
    Check Each Kind Of Event

Mountpoint Whose Name Looks Like A Pattern Is Taken Literally
    [Tags]    names
    Remount Volume    [a-z]*?{b,c}^$|.
    Check Each Kind Of Event

Mountpoint Whose Name Looks Like A List Is Taken Whole
    [Tags]    names
    Remount Volume    @a,b:c;d\ne=$HOME `f` #\x20
    Check Each Kind Of Event

Mountpoint Whose Name Looks Hidden And Deleted Is Watched
    [Tags]    names
    Remount Volume    .${{"x" * 200}}~ (deleted)
    Check Each Kind Of Event

Mount With Restrictive Options Is Watched Alike
    Remount Volume    options=noatime,nodev,noexec,nosuid
    Check Each Kind Of Event

Mount With Eager Options Is Watched Alike
    Remount Volume    options=sync,strictatime
    Check Each Kind Of Event

Read-Only Mount Is Watched
    Make Directory    /old
    Operate Through Bind Mount    read_only=True
    Restart Watcher
    Make File And Check    /old/file

Watcher Changes Nothing On The Volume
    Watcher Should Leave The Volume Alone

Old Tree Is Watched On A Filesystem With Few Features
    [Documentation]    Its listings give no types, and its inodes have no birth time or nanoseconds.
    [Tags]    old-directories
    Check An Old Tree With    -I 128 -O ^filetype,^dir_index,^extent,^64bit,^has_journal,^ext_attr

Old Tree Is Watched On A Filesystem With Many Features
    [Tags]    old-directories
    Check An Old Tree With    -b 4096 -O inline_data,large_dir,ea_inode

Directory That Is Bound On Itself Keeps Its Paths
    [Tags]    old-directories
    Make Directory    /data/sub    parents=True
    Run Tool    mount    --no-mtab    --bind    /data    /data
    Restart Watcher
    Make File And Check    /data/sub/file
    Make File And Check    /data/file


*** Keywords ***
Check Each Kind Of Event
    [Documentation]    Checks the life of a file in a directory.
    Make Directory    /dir
    Events Should Be    CREATE|ONDIR    /dir
    Make File And Check    /dir/old
    Change Mode    /dir/old
    Events Should Be    ATTRIB    /dir/old
    Rename And Check    /dir/old    /new
    Delete File    /new
    Events Should Be    DELETE    /new

Check An Old Tree With
    [Documentation]    Makes an ext4 with these options, and checks events in and beside old directories.
    [Arguments]    ${options}
    Require Filesystem    ext4
    Remount Volume    mkfs=${options}
    Make Directories    /old    /old/sub
    Restart Watcher
    Make File And Check    /old/sub/file
    Rename And Check    /old    /moved    RENAME|ONDIR
    Make File And Check    /moved/sub/other
    Check Each Kind Of Event

Mount Another Filesystem
    [Documentation]    Mounts a tmpfs on a new directory.
    [Arguments]    ${path}
    Make Directory    ${path}
    Run Tool    mount    --no-mtab    -t    tmpfs    none    ${path}
