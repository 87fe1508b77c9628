*** Settings ***
Documentation       An entry's times, size, mode and owner make no difference to its events.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case
Test Template       Check The Life Of A File After

Test Tags           events    metadata


*** Test Cases ***
Dated 1970                  Set Date    0
Dated Before 1970           Set Date    -86400
Dated Past 2038             Set Date    4000000000
Emptied                     Resize File    0    CLOSE_WRITE
Larger Than 4 GiB           Resize File    ${{5 << 30}}    CLOSE_WRITE
Without Any Permission      Change Mode    000
With Every Mode Bit         Change Mode    7777

Owned By An Unknown User
    [Setup]    Run Keywords    Begin Case    AND    Require Real Root    giving a file to another user
    Change Owner    4000000000


*** Keywords ***
Check The Life Of A File After
    [Documentation]    Gives a file the metadata, and checks each kind of event, none of which changes that.
    [Arguments]    ${keyword}    ${value}    ${mask}=ATTRIB
    Make File    /file    text
    Run Keyword    ${keyword}    /file    ${value}
    Write To File    /file    ${EMPTY}
    Events Should Be    CLOSE_WRITE    /file
    Run Keyword    ${keyword}    /file    ${value}
    Events Should Be    ${mask}    /file
    Make Hard Link    /file    /link
    Events Should Be    CREATE    /link
    Rename And Check    /file    /renamed
    Delete File    /renamed
    Events Should Be    DELETE    /renamed
