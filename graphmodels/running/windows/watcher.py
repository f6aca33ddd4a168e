"""Ask Windows whether anything changed in a worker's folder."""

from __future__ import annotations

from pathlib import Path

import win32con
import win32event
import win32file

_ANY_CHANGE = (
    win32con.FILE_NOTIFY_CHANGE_FILE_NAME
    | win32con.FILE_NOTIFY_CHANGE_DIR_NAME
    | win32con.FILE_NOTIFY_CHANGE_ATTRIBUTES
    | win32con.FILE_NOTIFY_CHANGE_SIZE
    | win32con.FILE_NOTIFY_CHANGE_LAST_WRITE
)


class TreeWatcher:
    """A `workspace.Watcher` of the folder `root`, and of all that lies below it."""

    def __init__(self, root: Path) -> None:
        with_subfolders = True
        self.handle = win32file.FindFirstChangeNotification(str(root), with_subfolders, _ANY_CHANGE)

    def add(self, folder: Path) -> None:
        """Do nothing, since every folder below the root is watched already."""

    def saw_a_change(self) -> bool:
        changed = False
        while win32event.WaitForSingleObject(self.handle, 0) == win32event.WAIT_OBJECT_0:
            changed = True
            win32file.FindNextChangeNotification(self.handle)
        return changed

    def close(self) -> None:
        win32file.FindCloseChangeNotification(self.handle)
