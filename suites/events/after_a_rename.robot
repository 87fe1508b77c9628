*** Settings ***
Documentation       What follows a rename has the new path, and nothing else moves.
...                 The watcher sees an event under the old path first, so a path that it keeps goes stale.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    rename


*** Test Cases ***
Renamed File Is Written Under Its New Name
    Make File    /old
    Rename    /old    /new
    Write To File    /new
    Events Should Be    CLOSE_WRITE    /new

File Renamed While Open Is Closed Under Its New Name
    Make File    /old
    Open File    /old
    Rename    /old    /new
    Close File    /old
    Events Should Be    CLOSE_WRITE    /new

File Open While Its Directory Is Renamed Is Closed Under The New Path
    Make Directory    /old
    Open File    /old/file    create for writing
    Rename    /old    /new
    Close File    /old/file
    Events Should Be    CLOSE_WRITE    /new/file

Child Of A Renamed Directory Has The New Path
    Make Directory    /old
    Make File    /old/1
    Rename    /old    /new
    Make File And Check    /new/2

Deep Descendant Of A Renamed Directory Has The New Path
    Make Directories    /a    /a/b    /a/b/c    /a/b/c/d    /a/b/c/d/e    /a/b/c/d/e/f
    Make File    /a/b/c/d/e/f/1
    Rename    /a    /z
    Make File And Check    /z/b/c/d/e/f/2

Renaming The Middle Of A Path Changes Only That Part
    Make Directories    /a    /a/a    /a/a/a
    Make File    /a/a/a/1
    Rename    /a/a    /a/z
    Make File And Check    /a/z/a/2

Renamed Directory Reports Its Own Changes Under The New Name
    Make Directory    /old
    Change Mode    /old
    Rename    /old    /new
    Change Mode    /new
    Events Should Be    ATTRIB|ONDIR    /new

Rename Inside A Renamed Directory Has The New Path On Both Sides
    Make Directory    /old
    Make File    /old/1
    Rename    /old    /new
    Rename And Check    /new/1    /new/2

Neighbour Whose Name Starts The Same Keeps Its Path
    Make Directories    /a    /ab
    Make Files    /a/1    /ab/1
    Rename    /a    /x
    Make File And Check    /ab/2

Namesake In Another Parent Keeps Its Path
    Make Directories    /a    /parent    /parent/a
    Make Files    /a/1    /parent/a/1
    Rename    /a    /x
    Make File And Check    /parent/a/2

New Directory Under The Old Name Is Not The Renamed One
    Make Directory    /old
    Make File    /old/1
    Rename    /old    /new
    Make Directory    /old
    Make File And Check    /old/2
    Make File And Check    /new/3

Recreated Directory That Is Renamed Has The New Path
    Make Directory    /old
    Delete Directory    /old
    Make Directory    /old
    Rename    /old    /new
    Make File And Check    /new/file

Directory Renamed Twice Has The Last Name
    Make Directory    /a
    Make File    /a/1
    Rename    /a    /b
    Make File    /b/2
    Rename    /b    /c
    Make File And Check    /c/3

Directory Renamed Back Has Its First Name
    Make Directory    /a
    Rename    /a    /b
    Make File    /b/1
    Rename    /b    /a
    Make File And Check    /a/2

Moved Directory Follows Its New Parent And Not Its Old One
    Make Directories    /a    /b    /a/dir
    Make File    /a/dir/1
    Rename    /a/dir    /b/dir
    Rename    /a    /x
    Make File And Check    /b/dir/2
    Rename    /b    /y
    Make File And Check    /y/dir/3

Directory That Replaced Another Is Watched Under Its Name
    Make Directories    /old    /new
    Make File    /old/1
    Rename    /old    /new
    Make File And Check    /new/2

Exchanged Directories Have Each Other's Paths
    Make Directories    /a    /a/in_a    /b    /b/in_b
    Make Files    /a/in_a/1    /b/in_b/1
    Exchange    /a    /b
    Make File And Check    /b/in_a/2
    Make File And Check    /a/in_b/2

Parent Moved Into Its Former Child Has The New Path
    Make Directories    /a    /a/b
    Make Files    /a/1    /a/b/1
    Rename    /a/b    /b
    Rename    /a    /b/a
    Make File And Check    /b/a/2

Tree Older Than The Watcher Has The New Path
    Make Directories    /old    /old/dir
    Restart Watcher
    Make File    /old/dir/1
    Rename    /old    /new
    Make File And Check    /new/dir/2
