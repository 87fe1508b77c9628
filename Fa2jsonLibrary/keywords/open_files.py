"""Keywords for files that stay open while other operations happen."""

from typing import cast

from robotlibcore import keyword

from ..volume import operations
from ..volume.open_files import Access, Use
from .context import Context


class OpenFileKeywords:
    """An open file goes by the path that it was opened with, whatever happens to that name."""

    def __init__(self, context: Context) -> None:
        self._take = context.take

    @keyword
    def open_file(self, path: str, access: Access = Access.write) -> None:
        """Open a file or a directory, and keep it until `Close File` or the end of the case.

        | Open File    /log    create for writing
        """
        self._take(operations.OPEN_FILE[access](path))

    @keyword
    def use_open_file(self, path: str, call: Use) -> None:
        """Make a system call on the file that was opened as ``path``.

        | Open File        /log    create for writing
        | Use Open File    /log    fsync
        """
        self._take(operations.USE_OPEN_FILE[call](path))

    @keyword
    def duplicate_open_file(self, path: str) -> None:
        """Duplicate the descriptor, so that the file takes one more `Close File`.

        | Open File              /log    create for writing
        | Duplicate Open File    /log
        """
        self._take(operations.DUPLICATE_OPEN_FILE(path))

    @keyword
    def write_through_mapping(self, path: str) -> None:
        """Map an open file, close it, and write to the mapping. `Close File` unmaps it.

        | Make File                /data    text
        | Open File                /data    read write
        | Write Through Mapping    /data
        """
        self._take(operations.WRITE_THROUGH_MAPPING(path))

    @keyword
    def link_open_file(self, path: str, new: str) -> int:
        """Give a name to a file that was opened as ``unnamed``, and return its inode number.

        | Open File    /    unnamed
        | ${inode}    Link Open File    /    /file
        """
        return cast(int, self._take(operations.LINK_OPEN_FILE(path, new)))

    @keyword
    def close_file(self, path: str) -> None:
        """Close the file that was last opened as ``path``.

        | Open File     /log    create for writing
        | Close File    /log
        """
        self._take(operations.CLOSE_FILE(path))
