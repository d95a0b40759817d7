"""A model's settings, as a form."""

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from tdapp.actions.models import save_models, saved_model
from tdapp.gui.forms import Form
from tdapp.gui.session import Session
from tdapp.gui.widgets import NumberField, button


def ask_settings(parent: QWidget, session: Session, name: str) -> None:
    model = saved_model(session.db, name)
    defaults = type(model)().values()
    intro = "These are saved in this file, and do not touch the official ratings. A back-test can tune them for you."
    form, fields = Form(parent, f"{model.title} settings", intro), {}
    for key, setting in model.settings().items():
        field = NumberField(setting.caption, key, model.values()[key], f"{defaults[key]:g}")
        fields[key] = form.add(key, setting.caption, field, setting.hint)

    def restore() -> None:
        for key, field in fields.items():
            field.setText(f"{defaults[key]:g}")

    def save() -> None:
        typed = {key: number for key, field in fields.items() if (number := field.number()) is not None}
        save_models(session.db, model.with_settings(defaults | typed))

    form.buttons.addButton(button("Use the defaults", restore), QDialogButtonBox.ButtonRole.ResetRole)
    form.ask(save, letters_wide=90)
