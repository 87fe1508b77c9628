*** Settings ***
Documentation       The library, and the keywords that the suites share.

Variables           locate_library.py
Library             ${FA2JSON_LIBRARY}


*** Keywords ***
Set Up Suite
    [Documentation]    Describes the tags and opens a session. The options go to `Open Session`.
    [Arguments]    &{options}
    Describe Tags    ${CURDIR}/tags.args
    Open Session    &{options}

Make Directories
    [Documentation]    Creates each directory in turn, so name parents first.
    [Arguments]    @{paths}
    FOR    ${path}    IN    @{paths}
        Make Directory    ${path}
    END

Make Files
    [Documentation]    Creates each file, with a little text in it.
    [Arguments]    @{paths}
    FOR    ${path}    IN    @{paths}
        Make File    ${path}    text
    END

Make File And Check
    [Documentation]    Creates a file, and checks that the batch is exactly its events.
    [Arguments]    ${path}
    Make File    ${path}
    Events Should Be    CREATE|CLOSE_WRITE    ${path}

Rename And Check
    [Documentation]    Renames, and checks that the batch is exactly that event.
    [Arguments]    ${old}    ${new}    ${mask}=RENAME
    Rename    ${old}    ${new}
    Events Should Be    ${mask}    ${old}    ${new}

In A New Process
    [Documentation]    Runs a keyword in a process of its own, so that its events merge with no others.
    [Arguments]    ${keyword}    @{arguments}
    Switch Process
    Run Keyword    ${keyword}    @{arguments}
    Switch Process    suite

Attempt
    [Documentation]    Runs an operation that the kernel must refuse, as a batch of its own.
    [Arguments]    ${keyword}    @{arguments}
    Begin Batch
    Run Keyword And Expect Error    Could not complete *    ${keyword}    @{arguments}
    End Batch

Make Deep Directory
    [Documentation]    Nests directories of one name, and returns the path of the deepest.
    [Arguments]    ${name}    ${depth}
    VAR    ${path}    ${EMPTY}
    FOR    ${_}    IN RANGE    ${depth}
        VAR    ${path}    ${path}/${name}
        Make Directory    ${path}
    END
    RETURN    ${path}
