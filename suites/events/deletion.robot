*** Settings ***
Documentation       Removal, and names that are used again.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    delete


*** Test Cases ***
Deleting A Nested File Reports DELETE Alone
    Make Directory    /dir
    Make File    /dir/file
    Delete File    /dir/file
    Events Should Be    DELETE    /dir/file

Deleting A Nested Directory Reports DELETE And ONDIR Alone
    Make Directories    /a    /a/b
    Delete Directory    /a/b
    Events Should Be    DELETE|ONDIR    /a/b

Deleting A File Older Than The Watcher Is Reported
    Make File    /file
    Restart Watcher
    Delete File    /file
    Events Should Be    DELETE    /file

Deleting An Open File Is Reported Before Its Close
    Make File    /file
    Open File    /file
    Delete File    /file
    Events Should Be    DELETE    /file

Closing A Deleted File Reports The Name That It Had
    Make File    /file
    Open File    /file
    Delete File    /file
    Close File    /file
    Events Should Be    CLOSE_WRITE    /file

Deleting An Open Directory Reports Its Exact Name
    Make Directory    /dir
    Open File    /dir    read
    Delete Directory    /dir
    Events Should Be    DELETE|ONDIR    /dir
    Close File    /dir
    No Events Should Be Reported

Recreated File Is Reported Again
    Make File    /file
    Delete File    /file
    Make File And Check    /file
    Delete File    /file
    Events Should Be    DELETE    /file

Recreated Directory Is Watched Again
    Make Directory    /dir
    Delete Directory    /dir
    Make Directory    /dir
    Events Should Be    CREATE|ONDIR    /dir
    Make File And Check    /dir/file

Directory That Reuses An Inode Has Its Own Path
    [Documentation]    No marker comes between the two directories, or it would take the inode.
    Make Directories    /parent    /parent/first
    ${first}    Get Inode Number    /parent/first
    Make File    /parent/first/file
    Delete File    /parent/first/file
    Begin Batch
    Delete Directory    /parent/first
    Make Directory    /parent/second
    End Batch
    ${second}    Get Inode Number    /parent/second
    Skip If    ${first} != ${second}    The filesystem did not reuse the inode number.
    Make File And Check    /parent/second/file

File In The Place Of A Directory Has No ONDIR
    Make Directory    /name
    Delete Directory    /name
    Make File And Check    /name

Directory In The Place Of A File Has ONDIR
    Make File    /name
    Delete File    /name
    Make Directory    /name
    Events Should Be    CREATE|ONDIR    /name

Deleting A Directory Leaves A Longer Name Watched
    Make Directories    /a    /ab
    Make File    /ab/1
    Delete Directory    /a
    Make File And Check    /ab/2
