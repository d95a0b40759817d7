"""Dialogs that collect a few values, and show a refusal beside the field at fault."""

from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLabel, QWidget

from tdapp.errors import Refusal
from tdapp.gui.dates import DateField
from tdapp.gui.widgets import Handler, Notice, button, column, label, panel, scrolling

Field = TypeVar("Field", bound=QWidget)


class Form(QDialog):
    """Add fields, then `ask`. The form stays open until its action succeeds or it is cancelled."""

    def __init__(self, parent: QWidget, title: str, intro: str = "", confirm: str = "Save") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fields: dict[str, QWidget] = {}
        self.notice = Notice()
        self._problems: dict[str, QLabel] = {}
        self._submit: Handler = lambda: None
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setContentsMargins(0, 0, 0, 0)
        if intro:
            self._form.addRow(label(intro, "quiet"))
        self._body = panel(self._form)
        self.confirm = button(confirm, primary=True)
        self.confirm.setDefault(True)
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(button("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self._on_confirm)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(label(title, "heading"), scrolling(self._body), self.notice, self.buttons, margin=16))

    def add(self, field: str, caption: str, widget: Field, hint: str = "") -> Field:
        """`field` is the name that a `Refusal` gives for this value. With no caption, it takes the whole row."""
        self.fields[field] = widget
        self._problems[field] = problem = label(role="problem")
        widget.setAccessibleName(widget.accessibleName() or caption or field)
        widget.setAccessibleDescription(hint)
        parts: list[QWidget] = [widget, label(hint, "quiet"), problem] if hint else [widget, problem]
        for n, each in enumerate(parts):
            if caption:
                self._form.addRow("" if n else caption, each)
            else:
                self._form.addRow(each)
        self._form.setRowVisible(problem, False)
        return widget

    def ask(self, submit: Handler, letters_wide: int = 66) -> None:
        """Show the form, without blocking. `submit` reads the fields and does the action."""
        self._submit = submit
        self._fit(self.fontMetrics().averageCharWidth() * letters_wide)
        next(iter(self.fields.values()), self.confirm).setFocus()
        self.open()

    def _fit(self, width: int) -> None:
        width = max(width, self._body.minimumSizeHint().width() + 32)
        height = max(self._body.heightForWidth(width - 32), self._body.minimumSizeHint().height())
        height = height if self._body.hasHeightForWidth() else self._body.sizeHint().height()
        room = self.screen().availableSize() - QSize(40, 60)
        height += 0 if self.notice.isHidden() else self.notice.heightForWidth(width - 32)
        size = QSize(width, height + 6 * self.fontMetrics().height() + 40)
        self.resize((size.expandedTo(self.size()) if self.isVisible() else size).boundedTo(room))

    def refuse(self, refusal: Refusal) -> None:
        if problem := self._problems.get(refusal.field):
            problem.setText(f"⚠ {refusal}")
            self._form.setRowVisible(problem, True)
            self.fields[refusal.field].setFocus()
        else:
            self.notice.say(str(refusal), "refusal")
        self._fit(self.width())

    def _on_confirm(self) -> None:
        self.notice.say("")
        for problem in self._problems.values():
            self._form.setRowVisible(problem, False)
        try:
            for date in self.findChildren(DateField):
                if date.isVisibleTo(self):
                    date.check(next((field for field, widget in self.fields.items() if widget is date), ""))
            self._submit()
        except Refusal as refusal:
            self.refuse(refusal)
        else:
            self.accept()
