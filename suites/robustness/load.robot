*** Settings ***
Documentation       Thousands of events, each reported exactly once.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite    files=5000    overflow=True
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness


*** Test Cases ***
Burst Is Reported Whole And In Order
    [Tags]    burst    unsteady
    Make Many Files    /    3000
    Every File Should Be Reported

Backlog Larger Than Any Read Is Reported Whole
    [Tags]    burst
    Pause Watcher
    Make Many Files    /    3000    name_length=255
    Resume Watcher
    Every File Should Be Reported

Backlog Of Renames Larger Than Any Read Has Each One Whole
    [Tags]    burst
    Make Many Files    /    3000
    Pause Watcher
    Change Many Files    /    3000    rename
    Resume Watcher
    Every File Should Be Reported

Backlog Of Each Other Kind Is Reported Whole
    [Tags]    burst
    Make Many Files    /    3000
    FOR    ${change}    IN    write    change mode    delete
        Pause Watcher
        Change Many Files    /    3000    ${change}
        Resume Watcher
        Every File Should Be Reported
    END

Concurrent Writers In One Directory Are Each Reported Once
    [Tags]    burst    unsteady
    Make Directory    /dir
    Make Files Concurrently    /dir    /dir    /dir    /dir    count=300
    Every File Should Be Reported

Concurrent Writers In Separate Directories Keep Their Own Paths
    [Tags]    burst    unsteady
    Make Directories    /a    /b    /c    /d
    Make Files Concurrently    /a    /b    /c    /d    count=300
    Every File Should Be Reported

Overflow Is Avoided Or Admitted
    [Tags]    overflow
    Pause Watcher
    Overflow The Queue    /
    Resume Watcher
    Every File Should Be Reported

Overflow That Hides Renames Leaves No False Path Before Or After It
    [Tags]    overflow    lag    old-directories
    ...       formerly:Paths_Are_Right_After_An_Overflow_That_Hid_A_Rename
    ...       formerly:Event_Before_An_Overflow_That_Hid_A_Rename_Has_No_False_Path
    Make Directories    /unseen    /seen
    Restart Watcher
    Make File    /seen/1
    Pause Watcher
    Make File    /unseen/early
    Overflow The Queue    /
    Rename    /unseen    /unseen_moved
    Rename    /seen    /seen_moved
    Resume Watcher
    Event Should Not Be Reported    CREATE    /unseen_moved/early
    Make File And Check    /seen_moved/2
