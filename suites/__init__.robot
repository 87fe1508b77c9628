*** Settings ***
Name                fa2json Conformance
Documentation       Judges a filesystem watcher against the fa2json contract, on a real mount.
