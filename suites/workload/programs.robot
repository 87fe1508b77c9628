*** Settings ***
Documentation       The events of a real program, replayed over the tree as it was, explain the tree as it is.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           workload    programs


*** Test Cases ***
Copying A Tree Is Explained
    [Tags]    unsteady
    Make Project
    Remember Tree
    Run Tool    cp    -a    /project    /copy
    Events Should Explain The Tree

Unpacking An Archive Over Its Files Is Explained
    [Tags]    unsteady
    Make Project
    Run Tool    tar    -cf    /project.tar    project
    Write To File    /project/README
    Run Tool    mv    /project/src    /project/renamed
    Remember Tree
    Run Tool    tar    -xf    /project.tar
    Events Should Explain The Tree

Editing Files In Place Is Explained
    [Tags]    unsteady
    Make Project
    Remember Tree
    Run Tool    sed    -i.orig    s/text/edited/    /project/README    /project/src/main.c
    Events Should Explain The Tree

Starting A Git Repository And Committing Are Explained
    [Tags]    unsteady
    Make Project
    Remember Tree
    Git    init
    Events Should Explain The Tree
    Remember Tree
    Commit Everything
    Events Should Explain The Tree

Checking Out Another Commit Is Explained
    [Tags]    removed-directories
    Make Project
    Git    init
    Commit Everything
    Rename    /project/src    /project/source
    Write To File    /project/README
    Commit Everything
    Remember Tree
    Pause Watcher
    Git    checkout    HEAD~
    Resume Watcher
    Events Should Explain The Tree

Removing A Tree While The Watcher Runs Is Explained
    [Tags]    removed-directories    unsteady
    Make Project
    Git    init
    Commit Everything
    Remember Tree
    Run Tool    rm    -rf    /project
    Events Should Explain The Tree


*** Keywords ***
Make Project
    [Documentation]    Makes a small source tree, with a link of each kind.
    Make Directories    /project    /project/src    /project/src/lib    /project/empty
    Make Files    /project/README    /project/src/main.c    /project/src/lib/two words.c
    Make Symlink    /project/main    src/main.c
    Make Hard Link    /project/src/lib/two words.c    /project/src/lib/link.c

Git
    [Documentation]    Runs git in /project, with none of the machine's settings or background work.
    [Arguments]    @{arguments}
    Run Tool    git    -C    /project    -c    user.name=test    -c    user.email=test@example.com
    ...    -c    maintenance.auto=false    @{arguments}

Commit Everything
    [Documentation]    Stages and commits all changes.
    Git    add    --all
    Git    commit    --message=change
