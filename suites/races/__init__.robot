*** Settings ***
Documentation       The tree changes after each system call that the watcher makes for an event.
