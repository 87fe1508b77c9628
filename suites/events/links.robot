*** Settings ***
Documentation       A file goes by the name that was used, and a symlink is never followed.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    links


*** Test Cases ***
Making A Hard Link Reports CREATE Of The New Name Alone
    Make File    /file
    Make Hard Link    /file    /link
    Events Should Be    CREATE    /link

Write Is Reported Under The Link That Was Used
    Make Two Links
    Write To File    /b/link
    Events Should Be    CLOSE_WRITE    /b/link
    Write To File    /a/file
    Events Should Be    CLOSE_WRITE    /a/file

Change Of Mode Is Reported Under The Link That Was Used
    Make Two Links
    Change Mode    /b/link
    Events Should Be    ATTRIB    /b/link

Deleting One Of Two Links Reports That Name Alone
    Make Two Links
    Delete File    /a/file
    Events Should Be    DELETE    /a/file
    Write To File    /b/link
    Events Should Be    CLOSE_WRITE    /b/link

Renaming One Link Leaves The Other Its Name
    Make Two Links
    Rename And Check    /a/file    /a/renamed
    Write To File    /b/link
    Events Should Be    CLOSE_WRITE    /b/link

Symlink To A File Is Reported Under Its Own Name
    [Template]    Check The Life Of A Symlink
    dir/file

Symlink To A Directory Has No ONDIR
    [Template]    Check The Life Of A Symlink
    /dir

Symlink To Itself Is Reported Under Its Own Name
    [Template]    Check The Life Of A Symlink
    link

Change Of Mode Through A Symlink Names The Target
    Make File    /file
    Make Symlink    /link    file
    Change Mode    /link
    Events Should Be    ATTRIB    /file

File Made Through A Symlinked Directory Has Its Real Path
    Make Directory    /dir
    Make Symlink    /link    dir
    Make File    /link/file
    Events Should Be    CREATE|CLOSE_WRITE    /dir/file


*** Keywords ***
Make Two Links
    [Documentation]    Makes /a/file and /b/link, which are one file.
    Make Directories    /a    /b
    Make File    /a/file
    Make Hard Link    /a/file    /b/link

Check The Life Of A Symlink
    [Documentation]    Makes, changes, renames and deletes a symlink to the target.
    [Arguments]    ${target}
    Make Directory    /dir
    Make File    /dir/file
    Make Symlink    /link    ${target}
    Events Should Be    CREATE    /link
    Set Times    /link
    Events Should Be    ATTRIB    /link
    Rename And Check    /link    /renamed
    Delete File    /renamed
    Events Should Be    DELETE    /renamed
