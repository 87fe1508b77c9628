*** Settings ***
Documentation       Lines arrive at once and whole, whatever the reader does.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite    files=4000
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness


*** Test Cases ***
Each Kind Of Event Arrives With No Further Traffic
    [Tags]    output
    Begin Batch
    Make Entry    /file    regular file
    Wait For Event    CREATE    name=/file
    Write To File    /file
    Wait For Event    CLOSE_WRITE    name=/file
    Change Mode    /file
    Wait For Event    ATTRIB    name=/file
    Rename    /file    /renamed
    Wait For Event    RENAME    old=/file    new=/renamed
    Delete File    /renamed
    Wait For Event    DELETE    name=/renamed
    End Batch

Each Kind Of Directory Event Arrives With No Further Traffic
    [Tags]    output
    Begin Batch
    Make Directory    /dir
    Wait For Event    CREATE|ONDIR    name=/dir
    Change Mode    /dir
    Wait For Event    ATTRIB|ONDIR    name=/dir
    Rename    /dir    /renamed
    Wait For Event    RENAME|ONDIR    old=/dir    new=/renamed
    Delete Directory    /renamed
    Wait For Event    DELETE|ONDIR    name=/renamed
    End Batch

Event Just Like The Last One Is Reported Too
    [Documentation]    No marker comes between the two, so their lines are neighbours.
    [Tags]    output
    Make File    /file
    Begin Batch
    Write To File    /file
    Wait For Event    CLOSE_WRITE    name=/file
    Write To File    /file
    Wait For Event    CLOSE_WRITE    name=/file
    End Batch

Line Arrives While Other Events Keep Coming
    [Tags]    output
    Lines Should Arrive Amid Traffic

Slow Reader Gets Every Line Whole
    [Tags]    output
    Stop Reading
    Make Many Files    /    3000    name_length=255
    Resume Reading And Check

Slow Reader Gets Lines Longer Than An Atomic Write
    [Documentation]    Escaping makes each line longer than PIPE_BUF, though its path is short.
    [Tags]    output
    ${deep}    Make Deep Directory    ${{chr(1) * 250}}    4
    Stop Reading
    Make Many Files    ${deep}    200
    Resume Reading And Check

Watcher Does Not Outlive Its Reader
    [Tags]    closed-pipe
    Watcher Should Exit When Its Reader Leaves


*** Keywords ***
Resume Reading And Check
    [Documentation]    Checks every event. A pipe that never filled shows nothing about a slow reader.
    ${filled}    Resume Reading
    Every File Should Be Reported
    Skip If    not ${filled}    The watcher did not fill its pipe.
