*** Settings ***
Documentation       However the mountpoint is spelt, paths are clean and absolute.
...                 A bad argument gets a message and a non-zero exit.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           robustness    arguments


*** Test Cases ***
Trailing Slash Does Not Leak
    ${mountpoint}    Get Mountpoint
    Restart And Check Each Path Field    ${mountpoint}/

Doubled Slashes Do Not Leak
    ${mountpoint}    Get Mountpoint
    Restart And Check Each Path Field    /${mountpoint}//

Dot Components Do Not Leak
    Make Directory    /up
    ${mountpoint}    Get Mountpoint
    Restart And Check Each Path Field    ${mountpoint}/./up/..

Dot Means The Current Directory
    ${mountpoint}    Get Mountpoint
    Restart And Check Each Path Field    .    ${mountpoint}

Relative Argument From Another Filesystem Is Made Absolute
    ${mountpoint}    Get Mountpoint
    Restart And Check Each Path Field    ${{os.path.relpath($mountpoint)}}

Symlink To The Mountpoint Is Resolved
    Make Symlink    /link    /
    ${mountpoint}    Get Mountpoint
    Restart And Check Each Path Field    ${mountpoint}/link

No Argument Is Refused
    Watcher Should Refuse

Missing Path Is Refused
    Watcher Should Refuse    /missing


*** Keywords ***
Restart And Check Each Path Field
    [Documentation]    Starts the watcher with the argument, and checks each field that holds a path.
    [Arguments]    ${argument}    ${folder}=${None}
    Restart Watcher    ${argument}    ${folder}
    Make Directory    /dir
    Events Should Be    CREATE|ONDIR    /dir
    Make File And Check    /dir/old
    Rename And Check    /dir/old    /new
