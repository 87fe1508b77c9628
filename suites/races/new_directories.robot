*** Settings ***
Documentation       The watcher has seen the directories made.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite    files=20000
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case
Test Template       Race In A Small Tree

Test Tags           races    unsteady


*** Test Cases ***
Creation Of A File Is Raced         Make File    /a/b/new
Creation Of A Directory Is Raced    Make Directory    /a/b/new
Write Is Raced                      Write To File    /a/b/file
Change Of A File Is Raced           Change Mode    /a/b/file
Change Of A Directory Is Raced      Change Mode    /a/b
Rename Of A File Is Raced           Rename    /a/b/file    /a/b/new
Rename Of A Directory Is Raced      Rename    /a/b    /a/new
Deletion Is Raced                   Delete File    /a/b/file


*** Keywords ***
Race In A Small Tree
    [Documentation]    Races the operation against every change of its entry, parent and ancestor.
    [Arguments]    @{operation}
    Make Directories    /a    /a/b
    Make File    /a/b/file
    Check Every Interleaving    @{operation}
