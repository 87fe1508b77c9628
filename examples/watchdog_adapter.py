"""Make the watchdog package speak fa2json's contract."""

from adapting import (
    ATTRIB,
    CLOSE_WRITE,
    CREATE,
    DELETE,
    LOSS,
    MODIFY,
    ONDIR,
    RENAME,
    main,
    report,
)
from watchdog.events import EventsLostEvent, FileSystemEvent
from watchdog.observers import Observer

BITS = {"created": CREATE, "deleted": DELETE, "closed": CLOSE_WRITE}
BITS |= {"attrib": ATTRIB, "modified": MODIFY}


class Translator:
    """An event handler."""

    def dispatch(self, event: FileSystemEvent) -> None:
        """Report an event that tells of a change."""
        ondir = ONDIR * event.is_directory
        if isinstance(event, EventsLostEvent):
            report(LOSS)
        elif event.event_type in BITS:
            report(BITS[event.event_type] | ondir, name=event.src_path)
        # The synthetic ones are of the entries below, which a directory's rename implies.
        elif event.event_type == "moved" and not event.is_synthetic:
            report(RENAME | ondir, old=event.src_path, new=event.dest_path)


def watch(root: str) -> None:
    """Run an observer."""
    observer = Observer()
    observer.schedule(Translator(), root, recursive=True)
    observer.start()
    observer.join()


main(watch)
