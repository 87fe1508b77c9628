*** Settings ***
Documentation       Histories made from ``\${SEED}``. One that fails is shrunk, and saved beside log.html.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           workload    generated


*** Test Cases ***
Generated Operations Are Each Reported Exactly
    [Tags]    lockstep
    Lockstep Workload Should Pass

Generated Backlogs Are Reported Exactly
    [Tags]    backlog
    Backlog Workload Should Pass

Generated Backlogs Of Several Processes Are Reported Exactly
    [Tags]    processes
    Workload Of Several Processes Should Pass

Writers At Full Speed Are Each Reported In Order
    [Tags]    free-running    unsteady
    Free Running Workload Should Pass
