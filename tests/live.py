"""Working in an open LibreOffice, as a user does: its saved values stand until an edit reaches them.

LibreOffice's bridge belongs to the system's Python, so this file also runs there as a script.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

SYSTEM_PYTHON = "/usr/bin/python3"


def live_session(path, actions, names):
    """Apply ("type", name, row, column, value) and ("delete_row", sheet, row) actions, then read the names."""
    import pytest

    has_bridge = Path(SYSTEM_PYTHON).exists() and not subprocess.run([SYSTEM_PYTHON, "-c", "import uno"]).returncode
    if not has_bridge and not os.environ.get("CI"):
        pytest.skip("LibreOffice's Python bridge (python3-uno) is not installed")
    request = json.dumps([path.as_uri(), actions, names])
    return json.loads(
        subprocess.run([SYSTEM_PYTHON, __file__, request], check=True, stdout=subprocess.PIPE, timeout=300).stdout
    )


def _connect(pipe):
    import uno
    from com.sun.star.connection import NoConnectException

    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            context = resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


def _work(document, actions, names):
    def cells(name):
        return document.NamedRanges.getByName(name).ReferredCells

    for action, target, row, *rest in actions:
        if action == "type":
            cells(target).getCellByPosition(rest[0], row).Value = rest[1]
        else:
            document.Sheets.getByName(target).Rows.removeByIndex(row, 1)
    return [cells(name).getDataArray() for name in names]


if __name__ == "__main__":
    address, *request = json.loads(sys.argv[1])
    pipe = f"pipe,name={uuid.uuid4().hex};urp"
    with tempfile.TemporaryDirectory() as profile:
        command = ["soffice", f"-env:UserInstallation=file://{profile}", "--headless", f"--accept={pipe};"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            desktop = _connect(pipe)
            try:
                document = desktop.loadComponentFromURL(address, "_blank", 0, ())
                print(json.dumps(_work(document, *request)))
                document.close(True)
            finally:
                desktop.terminate()
