*** Settings ***
Name                Invalid UTF-8
Documentation       Names that are not UTF-8 give valid JSON, and stay distinct. Their spelling is free.
...                 In this file ``\\udcff`` is the byte 0xff.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case
Test Template       Use Both Names And Check

Test Tags           robustness    invalid-utf8


*** Test Cases ***
Bytes That UTF-8 Never Uses       \udcff    \udcfe
Latin-1 Text                      caf\udce9s    caf\udce8s
Lone Continuation Bytes           \udc80    \udcbf
Sequences Cut Short At The End    a\udce2\udc82    a\udce2\udc83
Overlong Encodings                \udcc0\udcaf    \udcc0\udcae
Encoded Surrogates                \udced\udca0\udc80    \udced\udca0\udc81
Code Points Past The Last         \udcf4\udc90\udc80\udc80    \udcf4\udc90\udc80\udc81
Text After A Bad Byte             \udcff"a    \udcff"b


*** Keywords ***
Use Both Names And Check
    [Documentation]    Uses both names as directories, as parents and on each side of a rename.
    [Arguments]    ${first}    ${second}
    Begin Batch
    Make Directories    /${first}    /${second}
    End Batch
    Events Should Have Distinct Names    CREATE|ONDIR    2
    Begin Batch
    Make Entry    /${first}/file    regular file
    Make Entry    /${second}/file    regular file
    End Batch
    Events Should Have Distinct Names    CREATE    2
    Rename Between Both Directories    ${first}    ${second}
    Events Should Have Distinct Names    RENAME    5
    Move A File To Each Name    ${first}    ${second}
    Events Should Have Distinct Names    RENAME    2
    Make File And Check    /ok

Rename Between Both Directories
    [Documentation]    Makes five renames in one batch. Some differ only in which name they have.
    [Arguments]    ${first}    ${second}
    Begin Batch
    Rename    /${first}/file    /spare
    Rename    /${second}/file    /spare
    Rename    /spare    /${first}/file
    Rename    /${first}/file    /other
    Make Hard Link    /other    /spare
    Rename    /spare    /${second}/file
    End Batch

Move A File To Each Name
    [Documentation]    Makes two renames in one batch, which have the names only on their new side.
    [Arguments]    ${first}    ${second}
    Make Files    /one    /two
    Make Directory    /dir
    Begin Batch
    Rename    /one    /dir/${first}
    Rename    /two    /dir/${second}
    End Batch
