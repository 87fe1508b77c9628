*** Settings ***
Documentation       The watcher has seen the directories made.
...                 The first case tries every change at every point. The others take turns, unless the
...                 run is thorough, since most watchers look a path up alike for every kind of event.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite    files=20000
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case
Test Template       Race In A Small Tree

Test Tags           races


*** Test Cases ***
Creation Of A File Is Raced         Make File    /a/b/new
Creation Of A Directory Is Raced    Make Directory    /a/b/new    quick=6
Write Is Raced                      Write To File    /a/b/file    quick=6
Change Of A File Is Raced           Change Mode    /a/b/file    quick=6
Change Of A Directory Is Raced      Change Mode    /a/b    quick=6
Rename Of A File Is Raced           Rename    /a/b/file    /a/b/new    quick=6
Rename Of A Directory Is Raced      Rename    /a/b    /a/new    quick=6
Deletion Is Raced                   Delete File    /a/b/file    quick=6


*** Keywords ***
Race In A Small Tree
    [Documentation]    Races the operation against every change of its entry, parent and ancestor.
    [Arguments]    @{operation}    &{options}
    Make Directories    /a    /a/b
    Make File    /a/b/file
    Check Every Interleaving    @{operation}    &{options}
