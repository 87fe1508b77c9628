*** Settings ***
Documentation       Modes, owners, times and extended attributes.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case

Test Tags           events    attributes


*** Test Cases ***
Changing A Mode Reports ATTRIB Alone
    Make File    /file
    Change Mode    /file    600
    Events Should Be    ATTRIB    /file

Setting The Same Mode Again Is Reported Again
    Make File    /file
    Change Mode    /file    600
    Change Mode    /file    600
    Events Should Be    ATTRIB    /file

Changing The Owner Reports ATTRIB
    Require Real Root    giving a file to another user
    Make File    /file
    Change Owner    /file    65534
    Events Should Be    ATTRIB    /file

Setting The Same Owner Reports ATTRIB
    Make File    /file
    Change Owner    /file    0
    Events Should Be    ATTRIB    /file

Setting Both Times Reports ATTRIB
    Make File    /file
    Set Times    /file
    Events Should Be    ATTRIB    /file

Touching An Existing File Reports ATTRIB And CLOSE_WRITE
    Make File    /file
    Touch File    /file
    Events Should Be    ATTRIB|CLOSE_WRITE    /file

Setting An Extended Attribute Reports ATTRIB
    Make File    /file
    Set Extended Attribute    /file    user.colour
    Events Should Be    ATTRIB    /file

Removing An Extended Attribute Reports ATTRIB
    Make File    /file
    Set Extended Attribute    /file    user.colour
    Remove Extended Attribute    /file    user.colour
    Events Should Be    ATTRIB    /file

Changing A Mode Through A Descriptor Is Reported Before The Close
    Make File    /file
    Open File    /file
    Use Open File    /file    fchmod
    Events Should Be    ATTRIB    /file

Changing A Nested Directory Names Neither Its Parent Nor Its Contents
    Make Directories    /a    /a/b
    Make File    /a/b/file
    Change Mode    /a/b
    Events Should Be    ATTRIB|ONDIR    /a/b

Changing A Directory Older Than The Watcher Is Reported
    Make Directories    /a    /a/b
    Restart Watcher
    Set Times    /a/b
    Events Should Be    ATTRIB|ONDIR    /a/b

Recursive Change Of Mode Reports Each Entry Once
    Make Directories    /a    /a/b
    Make File    /a/b/file
    Begin Batch
    Change Mode    /a
    Change Mode    /a/b
    Change Mode    /a/b/file
    End Batch
    Events Should Be    ATTRIB|ONDIR    /a
    ...    ATTRIB|ONDIR    /a/b
    ...    ATTRIB    /a/b/file
