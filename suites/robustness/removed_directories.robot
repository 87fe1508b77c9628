*** Settings ***
Documentation       Events keep their paths though their directories are gone when they are read.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    removed-directories


*** Test Cases ***
Removed Tree Reports Every Entry, Children First
    Make Small Tree
    Remove Small Tree And Check

Removed Tree Older Than The Watcher Reports Every Entry
    [Tags]    old-directories
    Make Small Tree
    Restart Watcher
    Remove Small Tree And Check

Removed Sibling Directories Keep Their Own Entries
    Make Directories    /tree    /tree/a    /tree/b
    Make Files    /tree/a/1    /tree/b/2
    Pause Watcher
    Delete File    /tree/a/1
    Delete Tree    /tree/b
    Delete Directory    /tree/a
    Resume Watcher
    Events Should Be    DELETE    /tree/a/1
    ...    DELETE    /tree/b/2
    ...    DELETE|ONDIR    /tree/b
    ...    DELETE|ONDIR    /tree/a

Removed Wide Tree Older Than The Watcher Reports Every Entry
    [Tags]    old-directories
    Make Directories    /tree    /tree/a    /tree/b
    Make Many Files    /tree/a    300    name_length=255
    Make Many Files    /tree/b    300    name_length=255
    Restart Watcher
    Remember Tree
    Pause Watcher
    Run Tool    rm    -rf    /tree
    Resume Watcher
    Events Should Explain The Tree
    Events Should Have Distinct Names    DELETE    600

Tree Made And Removed In One Pause Is Reported Whole
    Pause Watcher
    Make Directory    /a/b    parents=True
    In A New Process    Touch File    /a/b/file
    In A New Process    Delete Tree    /a
    Resume Watcher
    Events Should Be    CREATE|ONDIR    /a
    ...    CREATE|ONDIR    /a/b
    ...    CREATE|ATTRIB|CLOSE_WRITE|DELETE    /a/b/file
    ...    DELETE|ONDIR    /a/b
    ...    DELETE|ONDIR    /a
    ...    merging=False

Old Tree Moved And Then Removed Has The Path Of Each Time
    [Tags]    old-directories    lag
    Make Directories    /a    /a/b
    Restart Watcher
    Pause Watcher
    Make Entry    /a/b/file    regular file
    In A New Process    Rename    /a    /trash
    In A New Process    Delete Tree    /trash
    Resume Watcher
    Events Should Be    CREATE    /a/b/file
    ...    RENAME|ONDIR    /a    /trash
    ...    DELETE    /trash/b/file
    ...    DELETE|ONDIR    /trash/b
    ...    DELETE|ONDIR    /trash
    ...    merging=False

File Moved Out Of A Removed Directory Keeps Its Old Path
    Make Directory    /dir
    Make File    /dir/file
    Pause Watcher
    Rename    /dir/file    /file
    Delete Directory    /dir
    Resume Watcher
    Events Should Be    RENAME    /dir/file    /file
    ...    DELETE|ONDIR    /dir

Removed Directory That Is Held Open Gains No Suffix
    Make Directory    /dir
    Open File    /dir    read
    Empty And Remove And Check    /dir

Removed Directory Really Named Deleted Keeps Its Suffix
    Make Directory    /dir (deleted)
    Open File    /dir (deleted)    read
    Empty And Remove And Check    /dir (deleted)

File Whose Directory Went Before The Start Has No False Path
    [Tags]    old-directories
    Make Directory    /dir
    Open File    /dir/file    create for writing
    Delete Tree    /dir
    Restart Watcher
    Pause Watcher
    Close File    /dir/file
    Resume Watcher
    Events Should Be    optional CLOSE_WRITE    /dir/file

File Closed After Its Directory Was Removed Has No False Path
    [Documentation]    The directory is long gone, so a line without a path passes too.
    Make Directory    /dir
    Open File    /dir/file    create for writing
    Delete File    /dir/file
    Delete Directory    /dir
    Pause Watcher
    Close File    /dir/file
    Resume Watcher
    Events Should Be    optional CLOSE_WRITE    /dir/file

Directory Removed And Recreated In One Pause Reports Both Lives
    Make Directory    /dir
    Make File    /dir/1
    Pause Watcher
    Delete Tree    /dir
    In A New Process    Make Directory    /dir
    In A New Process    Make Entry    /dir/2    regular file
    Resume Watcher
    Events Should Be    DELETE    /dir/1
    ...    DELETE|CREATE|ONDIR    /dir
    ...    CREATE    /dir/2
    ...    merging=False

Directory Emptied And Then Replaced Keeps Its Path
    Make Directories    /staged    /live
    Make File    /live/file
    Replace And Check

Old Directory Emptied And Then Replaced Keeps Its Path
    [Tags]    old-directories
    Make Directories    /staged    /live
    Make File    /live/file
    Restart Watcher
    Replace And Check


*** Keywords ***
Make Small Tree
    [Documentation]    One entry in each directory, so that the order of removal is certain.
    Make Directories    /a    /a/b    /a/b/c
    Make File    /a/b/c/file

Remove Small Tree And Check
    [Documentation]    Removes it during a pause.
    Pause Watcher
    Delete Tree    /a
    Resume Watcher
    Events Should Be    DELETE    /a/b/c/file
    ...    DELETE|ONDIR    /a/b/c
    ...    DELETE|ONDIR    /a/b
    ...    DELETE|ONDIR    /a

Empty And Remove And Check
    [Documentation]    Deletes a file and then its directory during a pause.
    [Arguments]    ${directory}
    Make File    ${directory}/file
    Pause Watcher
    Delete File    ${directory}/file
    Delete Directory    ${directory}
    Resume Watcher
    Events Should Be    DELETE    ${directory}/file
    ...    DELETE|ONDIR    ${directory}

Replace And Check
    [Documentation]    Empties /live and renames /staged over it during a pause. No DELETE names it.
    Pause Watcher
    Delete File    /live/file
    In A New Process    Rename    /staged    /live
    Resume Watcher
    Events Should Be    DELETE    /live/file
    ...    RENAME|ONDIR    /staged    /live
    ...    optional ATTRIB|ONDIR    /live
