*** Settings ***
Documentation       A btrfs subvolume is a directory like any other.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    subvolumes


*** Test Cases ***
Creating A Subvolume Reports A New Directory
    Make Subvolume
    Events Should Be    CREATE|ONDIR    /subvolume

File In A Subvolume Is Reported
    Make Subvolume
    Make Directory    /subvolume/dir
    Make File And Check    /subvolume/dir/file

Snapshot Is Not Mistaken For Its Original
    [Documentation]    The two have the same inode numbers.
    Make Subvolume
    Make Directory    /subvolume/dir
    Make File    /subvolume/dir/1
    Run Tool    btrfs    subvolume    snapshot    /subvolume    /snapshot
    Events Should Be    CREATE|ONDIR    /snapshot
    Make File And Check    /snapshot/dir/2

Deleting A Subvolume Reports A Removed Directory
    Make Subvolume
    Run Tool    btrfs    subvolume    delete    /subvolume
    Events Should Be    DELETE|ONDIR    /subvolume


*** Keywords ***
Make Subvolume
    [Documentation]    Makes /subvolume, or skips the case on another filesystem.
    Require Filesystem    btrfs
    Run Tool    btrfs    subvolume    create    /subvolume
