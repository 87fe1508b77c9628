*** Settings ***
Documentation       The tree changes while the watcher starts, after each look that it takes at the volume.
...                 A watcher that sleeps as it starts may get further in one run than in another.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           races    start-up    unsteady


*** Test Cases ***
Start Is Raced By Directories That Come, Go And Move
    Make Directories    /gone    /moved    /moved/sub    /remade
    Check Every Start    Delete Directory    /gone
    ...    AND    Rename    /moved    /arrived
    ...    AND    Delete Directory    /remade
    ...    AND    Make Directory    /remade
    ...    AND    Make Directory    /new
