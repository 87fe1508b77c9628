*** Settings ***
Documentation       The watcher runs until it is told to end, and no longer.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    signals


*** Test Cases ***
Watcher Hears The Next Event Once After STOP And CONT
    Make File    /before
    Pause Watcher
    Resume Watcher
    No Events Should Be Reported
    Make File And Check    /after

Watcher Ends On SIGTERM
    Make File    /file
    Watcher Should Exit On Signal    TERM

Watcher Ends On SIGINT
    Make File    /file
    Watcher Should Exit On Signal    INT

Watcher Ends On SIGTERM While Its Reader Stalls
    [Tags]    stalled-reader
    Stop Reading
    Make Many Files    /    1500    name_length=255
    Watcher Should Exit On Signal    TERM

Watcher Still Reports After An Idle Time
    [Tags]    endurance    -signals
    Let Time Pass
    Make File And Check    /after

Watcher Still Reports After A Busy Time
    [Tags]    endurance    -signals
    Let Time Pass    busy=True
    Make File And Check    /after
