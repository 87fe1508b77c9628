*** Settings ***
Documentation       Races drawn from ``\${SEED}``. One that fails is shrunk, and saved beside log.html.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           races    unsteady


*** Test Cases ***
Generated Races Are Reported Exactly
    [Tags]    generated    generated-races
    Race Workload Should Pass

Rename Right After The Watcher's First Calls Is Reported In Order
    Make Directory    /old
    Hold Watcher
    Make File    /old/file
    Let Watcher Run    2
    Rename    /old    /new
    Release Watcher
    Events Should Be    CREATE|CLOSE_WRITE    /old/file
    ...    RENAME|ONDIR    /old    /new
