*** Settings ***
Documentation       Paths of many lengths and depths, all under PATH_MAX.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    names


*** Test Cases ***
Name Of Every Length Is Reported
    [Documentation]    The kernel pads its records, so each length lays one out differently.
    VAR    @{paths}    @{{["/" + "n" * length for length in range(1, 256)]}}
    Run Tool    sh    -c    for path; do : >"$path"; done    sh    @{paths}
    Events Should Be    @{{[word for path in $paths for word in ("CREATE|CLOSE_WRITE", path)]}}

Short Name After A Long One Has Nothing Of It
    Make File    /${{"x" * 255}}
    Make File And Check    /y

Path Past 1,024 Bytes Is Whole
    ${deep}    Make Deep Directory    ${{"d" * 200}}    6
    Make File And Check    ${deep}/file

Rename Between Paths Of Nearly PATH_MAX Is Whole
    ${deep}    Make Deep Directory    ${{"d" * 250}}    15
    Make File    ${deep}/old
    Rename And Check    ${deep}/old    ${deep}/new

Path Of 300 Levels Is Whole
    [Tags]    unsteady
    VAR    ${deep}    ${{"/d" * 300}}
    Make Directory    ${deep}    parents=True
    Make File And Check    ${deep}/file

Names That Differ Only In Case Are Two Files
    Make Directories    /dir    /DIR
    Make File And Check    /dir/file
    Make File And Check    /DIR/file

Path That Repeats The Mountpoint Keeps Both
    [Tags]    unsteady
    ${mountpoint}    Get Mountpoint
    Make Directory    ${mountpoint}    parents=True
    Make File And Check    ${mountpoint}/file
