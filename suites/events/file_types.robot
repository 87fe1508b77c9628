*** Settings ***
Documentation       Every type of entry is made, changed, renamed and deleted alike.
...                 A watcher that opens what it reports stalls on some.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case
Test Template       Check The Life Of An Entry

Test Tags           events    file-types


*** Test Cases ***
Regular File        regular file
Directory           directory    |ONDIR
Dangling Symlink    symlink
FIFO                fifo
Bound Socket        socket
Character Device    character device
Block Device        block device


*** Keywords ***
Check The Life Of An Entry
    [Documentation]    Checks each event in the life of one entry.
    [Arguments]    ${kind}    ${ondir}=${EMPTY}
    Make Entry    /entry    ${kind}
    Events Should Be    CREATE${ondir}    /entry
    Set Times    /entry
    Events Should Be    ATTRIB${ondir}    /entry
    Rename And Check    /entry    /renamed    RENAME${ondir}
    Delete Tree    /renamed
    Events Should Be    DELETE${ondir}    /renamed
