*** Settings ***
Documentation       A rename is one event with both paths.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    rename


*** Test Cases ***
Renaming A File Reports RENAME Alone
    Make File    /old
    Rename And Check    /old    /new

Moving A File Up Gives Each Side Its Own Parent
    Make Directory    /dir
    Make File    /dir/old
    Rename And Check    /dir/old    /new

Moving A File Down Gives Each Side Its Own Parent
    Make Directories    /a    /a/b
    Make File    /old
    Rename And Check    /old    /a/b/new

Moving A File Across Under The Same Name Is A Rename
    Make Directories    /a    /b
    Make File    /a/file
    Rename And Check    /a/file    /b/file

Changing Only The Case Of A Name Is A Rename
    Make File    /file
    Rename And Check    /file    /FILE

Renaming Over A File Reports No DELETE
    Make Files    /old    /new
    Rename And Check    /old    /new

Renaming A Full Directory Reports Nothing Of Its Contents
    Make Directories    /old    /old/dir
    Make Files    /old/file    /old/dir/file
    Rename And Check    /old    /new    RENAME|ONDIR

Renaming Over An Empty Directory Reports No DELETE
    [Documentation]    The replaced directory's ATTRIB may have no path, as its handle is stale.
    Make Directories    /old    /new
    Rename    /old    /new
    Events Should Be    RENAME|ONDIR    /old    /new
    ...    optional ATTRIB|ONDIR    /new

Renaming Back And Forth Is Reported Each Time
    Make File    /a
    Rename And Check    /a    /b
    Rename And Check    /b    /a
    Rename And Check    /a    /b

Exchanging Two Files Reports Two Renames
    Make Files    /a    /b
    Exchange    /a    /b
    Events Should Be    RENAME    /a    /b
    ...    RENAME    /b    /a

Exchanging Two Directories Reports Two Renames
    Make Directories    /a    /parent    /parent/b
    Exchange    /a    /parent/b
    Events Should Be    RENAME|ONDIR    /a    /parent/b
    ...    RENAME|ONDIR    /parent/b    /a

ONDIR Follows Each Side Of An Exchange
    Make File    /file
    Make Directory    /dir
    Exchange    /file    /dir
    Events Should Be    RENAME    /file    /dir
    ...    RENAME|ONDIR    /dir    /file

Moving Between Directories Older Than The Watcher Has Both Paths
    Make Directories    /a    /b
    Make File    /a/old
    Restart Watcher
    Rename And Check    /a/old    /b/new

File Is Still Watched After Atomic Saves
    FOR    ${_}    IN RANGE    3
        Make File And Check    /temporary
        Rename And Check    /temporary    /file
    END
    Write To File    /file
    Events Should Be    CLOSE_WRITE    /file

Editing In Place Is One New File And One Rename
    [Tags]    unsteady
    Make File    /file    text
    Remember Tree
    Run Tool    sed    -i    s/text/edited/    /file
    Events Should Explain The Tree
    Events Should Have Distinct Names    CREATE    1
    Events Should Have Distinct Names    CLOSE_WRITE    1
    Events Should Have Distinct Names    RENAME    1
    Event Should Not Be Reported    DELETE
