"""The banner that shows the main window's messages and errors."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from workbench.gui.core.theme import create_icon, get_current_theme
from workbench.gui.widgets.basics import create_label, create_tool_button, populate_layout, set_style_property
from workbench.i18n import tr


class Banner(QWidget):
    """A non-modal message bar with a close button."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.text, self._icon_label, self._frame = create_label(wrap=True), QLabel(), QFrame()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        populate_layout(
            QHBoxLayout(self._frame),
            [self._icon_label, self.text, create_tool_button("mdi6.close", tr("Close"), self.hide)],
            8,
            7,
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 2, 0, 2)
        layout.addWidget(self._frame)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def show_message(self, message: str, is_error: bool = False) -> None:
        """Show `message`, styled as an error if `is_error`. An empty message hides the banner."""
        theme = get_current_theme()
        icon_name, colour = (
            ("mdi6.alert-circle", theme.error) if is_error else ("mdi6.information", theme.accent)
        )
        self._icon_label.setPixmap(create_icon(icon_name, colour).pixmap(18))
        set_style_property(self._frame, "role", "problem" if is_error else "notice")
        self.text.setText(message)
        self.setVisible(bool(message))
