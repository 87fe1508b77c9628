*** Settings ***
Documentation       The 14 operations of fa2json's test plan, made with real commands.
...                 Each case checks that its event is present, and ignores any others.

Resource            ../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           plan


*** Test Cases ***
Making A Directory Reports CREATE And ONDIR
    Run Tool    mkdir    /dir_a
    Event Should Be Reported    CREATE|ONDIR    name=/dir_a

Touching A New File Reports CREATE
    Run Tool    touch    /file_a.txt
    Event Should Be Reported    CREATE    name=/file_a.txt

Appending To A File Reports CLOSE_WRITE
    Make File    /file_a.txt
    Run Tool    sh    -c    echo "content" >> "$0"    /file_a.txt
    Event Should Be Reported    CLOSE_WRITE    name=/file_a.txt

Making A Second Directory Reports Its Own Name
    Make Directory    /dir_a
    Run Tool    mkdir    /dir_b
    Event Should Be Reported    CREATE|ONDIR    name=/dir_b

Touching A Nested File Reports Its Whole Path
    Make Directory    /dir_b
    Run Tool    touch    /dir_b/nested.txt
    Event Should Be Reported    CREATE    name=/dir_b/nested.txt

Moving A File Reports Both Paths
    Make File    /file_a.txt
    Run Tool    mv    /file_a.txt    /file_b.txt
    Event Should Be Reported    RENAME    old=/file_a.txt    new=/file_b.txt

Moving A Directory Reports Both Paths
    Make Directory    /dir_a
    Make Directory    /dir_b
    Run Tool    mv    /dir_b    /dir_a/dir_b_moved
    Event Should Be Reported    RENAME|ONDIR    old=/dir_b    new=/dir_a/dir_b_moved

Changing The Mode Of A File Reports ATTRIB
    Make File    /file_b.txt
    Run Tool    chmod    600    /file_b.txt
    Event Should Be Reported    ATTRIB    name=/file_b.txt

Changing The Times Of A File Reports ATTRIB
    [Documentation]    The plan expects ATTRIB of ``touch -m``. The kernel takes a new mtime alone
    ...    for a write, and reports ATTRIB only when both times are set. Not every ``touch`` makes
    ...    the system calls of GNU's, so this case makes them itself.
    Make File    /file_b.txt
    Touch File    /file_b.txt    modification
    Event Should Be Reported    CLOSE_WRITE    name=/file_b.txt
    Touch File    /file_b.txt
    Event Should Be Reported    ATTRIB    name=/file_b.txt

Changing The Mode Of A Directory Reports ATTRIB And ONDIR
    Make Directory    /dir_a
    Change Mode    /dir_a    700
    Run Tool    chmod    755    /dir_a
    Event Should Be Reported    ATTRIB|ONDIR    name=/dir_a

Removing A File Reports DELETE
    Make File    /file_b.txt
    Run Tool    rm    /file_b.txt
    Event Should Be Reported    DELETE    name=/file_b.txt

Removing A File From A Moved Directory Reports Its New Path
    Move Dir B Into Dir A
    Run Tool    rm    /dir_a/dir_b_moved/nested.txt
    Event Should Be Reported    DELETE    name=/dir_a/dir_b_moved/nested.txt

Removing A Moved Directory Reports Its New Path
    Move Dir B Into Dir A
    Delete File    /dir_a/dir_b_moved/nested.txt
    Run Tool    rmdir    /dir_a/dir_b_moved
    Event Should Be Reported    DELETE|ONDIR    name=/dir_a/dir_b_moved

Removing The Emptied Parent Reports DELETE And ONDIR
    Move Dir B Into Dir A
    Delete File    /dir_a/dir_b_moved/nested.txt
    Delete Directory    /dir_a/dir_b_moved
    Run Tool    rmdir    /dir_a
    Event Should Be Reported    DELETE|ONDIR    name=/dir_a


*** Keywords ***
Move Dir B Into Dir A
    [Documentation]    The watcher sees an event in dir_b first, so a path that it keeps goes stale.
    Make Directory    /dir_a
    Make Directory    /dir_b
    Make File    /dir_b/nested.txt
    Rename    /dir_b    /dir_a/dir_b_moved
