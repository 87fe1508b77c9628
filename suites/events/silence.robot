*** Settings ***
Documentation       Where the kernel is silent, so is the watcher.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    silence


*** Test Cases ***
Reading A File Is Silent
    Make File    /file    text
    Run Tool    cat    /file
    No Events Should Be Reported

Reading A File Older Than The Watcher Is Silent
    Make File    /file    text
    Restart Watcher
    Run Tool    cat    /file
    No Events Should Be Reported

Listing A Tree Is Silent
    Make Directory    /dir
    Make File    /dir/file
    Run Tool    ls    -lR    /
    No Events Should Be Reported

Truncating By Path Is Silent
    Make File    /file    text
    Truncate By Path    /file
    No Events Should Be Reported

Setting The Modification Time Without Opening Is Silent
    Make File    /file
    Set Times    /file    modification
    No Events Should Be Reported

Renaming A File Onto Itself Is Silent
    Make File    /file
    Rename    /file    /file
    No Events Should Be Reported

Renaming A Link Onto Another Link To The Same File Is Silent
    Make File    /file
    Make Hard Link    /file    /link
    Rename    /file    /link
    No Events Should Be Reported

Failed Creation Is Silent
    Make Directory    /dir
    Attempt    Make Directory    /dir
    No Events Should Be Reported

Failed Removal Is Silent
    Make Directories    /dir    /dir/inside
    Attempt    Delete Directory    /dir
    No Events Should Be Reported

Failed Rename Is Silent
    Make Directories    /a    /b    /b/inside
    Attempt    Rename    /a    /b
    No Events Should Be Reported

Files That Exist At The Start Are Not Reported
    Make Directory    /dir
    Make Files    /file    /dir/file
    Restart Watcher
    No Events Should Be Reported

Nothing Trails An Operation That Was Reported
    Make Directory    /dir
    Make File    /dir/old
    Rename    /dir/old    /dir/new
    Run Tool    true
    No Events Should Be Reported
