"""Files that the system passes to the program."""

import shutil

from PySide6.QtGui import QFileOpenEvent

from workbench.resources import get_resource_path


def test_file_open_event_opens_lesson(driver, qapp, tmp_path):
    path = shutil.copyfile(get_resource_path("lessons", "09-iris.toml"), tmp_path / "lección 9.wblesson")
    qapp.file_open_requested.connect(driver.window.open_path)
    assert qapp.sendEvent(qapp, QFileOpenEvent(str(path)))
    qapp.file_open_requested.disconnect(driver.window.open_path)
    driver.wait_until_idle()
    assert driver.context.lessons.state is not None
