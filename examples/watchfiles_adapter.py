"""Make the watchfiles package speak fa2json's contract. It gives sets of changed paths."""

import watchfiles
from adapting import CREATE, DELETE, MODIFY, main, report

BITS = {"added": CREATE, "modified": MODIFY, "deleted": DELETE}


def watch(root: str) -> None:
    """Watch with no filter, and with short delays."""
    for changes in watchfiles.watch(root, watch_filter=None, debounce=50, step=1):
        for change, path in changes:
            report(BITS[change.name], name=path)


main(watch)
