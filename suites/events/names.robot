*** Settings ***
Documentation       Any valid name comes out exactly: as a file, as a parent and on both sides of a rename.

Resource            ../../resources/fa2json.resource

Suite Setup         Set Up Suite
Suite Teardown      Close Session
Test Setup          Begin Case
Test Teardown       End Case
Test Template       Use The Name Everywhere And Check

Test Tags           events    names


*** Variables ***
${CONTROL_BYTES}    ${{"".join(map(chr, range(1, 32)))}}


*** Test Cases ***
Inner Spaces                        two \ words here
Leading Space                       \x20name
Trailing Space                      name\x20
Only A Space                        \x20
Double Quote                        say"it"
Single Quote                        it's
Backslash                           back\\slash
Trailing Backslash                  name\\
Text Of JSON Escapes                \\n\\u0041\\x41\\\\
Text Of JSON Fields                 ","mask":512,"name":"x"}
JSON Literal                        null
Number                              007
Newline                             line\nbreak
Trailing Newline                    name\n
Carriage Return                     name\r
Tab                                 tab\there
Every Control Byte                  ${CONTROL_BYTES}
Terminal Escape                     \x1b[31mred\x1b[0m
DEL And C1 Controls                 \x7f\x80\x85\x9f
Format Directives                   %s%n%d%\%{0}{}
Percent Encoding                    a%20b%2Fc+d
Shell Syntax                        $(x)`y`;&|$HOME
Glob And Regex Syntax               *?[a-z](.+)^$
Replacement Syntax                  $&$1\\1&
HTML                                *HTML*<script>&amp;
Separators                          a,b:c=d -> e
Leading Dash                        -rf
Hidden                              .hidden
Three Dots                          ...
Two Leading Dots                    ..name
Trailing Dot                        name.
Editor Backup                       name~
Editor Swap File                    .name.swp
Temporary Suffix                    name.tmp
Like An Unnamed File                \#123
Version Control Folder              .git
Dependency Folder                   node_modules
Lost And Found                      lost+found
Like The Mountpoint                 mnt
Like A Marker                       .marker_x
Object Property                     __proto__
Deleted Suffix                      name (deleted)
Mixed Case                          ReadMe.TXT
Composed Accent                     caf\xe9
Decomposed Accent                   cafe\u0301
Compatibility Characters            \ufb01\u212b\uff21
Three-Byte Characters               \u65e5\u672c\u8a9e
Four-Byte Characters                \U0001f600\U0010ffff
Unicode Line Separators             a\u2028b\u2029
Unicode Spaces At The Ends          \xa0name\u3000
Byte Order Mark                     \ufeffname
Direction Marks                     a\u202eb\u200d
Replacement Character               \ufffd
Noncharacters                       \ufffe\uffff
255 Bytes                           ${{"x" * 255}}
255 Bytes Of Wide Characters        ${{chr(0x20AC) * 85}}
255 Bytes That All Need Escaping    ${{chr(1) * 255}}


*** Keywords ***
Use The Name Everywhere And Check
    [Documentation]    Uses the name in every position of every kind of event.
    ...    The paths are joined in Python, because Robot would normalise them to NFC.
    [Arguments]    ${name}
    ${top}    ${nested}    ${in_plain}    ${plain_file}    Evaluate
    ...    "/" + $name, ("/" + $name) * 2, "/plain/" + $name, "/" + $name + "/file"
    Make Directory    ${top}
    Events Should Be    CREATE|ONDIR    ${top}
    Change Mode    ${top}
    Events Should Be    ATTRIB|ONDIR    ${top}
    Make File And Check    ${nested}
    Rename And Check    ${top}    /plain    RENAME|ONDIR
    Rename And Check    ${in_plain}    /plain/file
    Rename And Check    /plain    ${top}    RENAME|ONDIR
    Rename And Check    ${plain_file}    ${nested}
    Delete File    ${nested}
    Events Should Be    DELETE    ${nested}
