"""Colours and text size. Widgets ask for a look through their `role` property."""

from typing import NamedTuple

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from tdapp.files import RESOURCES, data_folder


class Colours(NamedTuple):
    window: str
    base: str
    stripe: str
    line: str
    text: str
    quiet: str
    accent: str
    on_accent: str
    selected: str
    sidebar: str
    info: str
    query: str
    problem: str
    problem_text: str


LIGHT = Colours(
    "#f5f4f0", "#ffffff", "#f7f7f4", "#cfcdc5", "#1d2422", "#59625f", "#14665a", "#ffffff", "#cbe7e0", "#173b36",
    "#e2efeb", "#fdf0c8", "#fbe3df", "#a12a1a",
)  # fmt: skip
DARK = Colours(
    "#1e2322", "#161a19", "#1c2120", "#434b49", "#e7eae8", "#a3ada9", "#5cc7b3", "#0c1f1b", "#24524a", "#111f1d",
    "#203833", "#473b14", "#4a2420", "#ffb0a3",
)  # fmt: skip
TEXT_SIZES = (100, 125, 150, 175, 200)


def preferences() -> QSettings:
    """This user's choices, which belong to no database."""
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme() -> None:
    """Follow the system's light or dark theme, unless the user has chosen one."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    chosen = preferences().value("theme", "system")
    dark = chosen == "dark" or (chosen == "system" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    c = DARK if dark else LIGHT
    if app.property("usual_points") is None:
        app.setStyle("Fusion")
        app.setProperty("usual_points", max(app.font().pointSizeF(), 10.5))
    points = app.property("usual_points") * int(str(preferences().value("text_size", 100))) / 100
    font = QFont(app.font())
    font.setPointSizeF(points)
    app.setFont(font)
    app.setPalette(_palette(c))
    app.setStyleSheet(_style_sheet(c, points))


def _palette(c: Colours) -> QPalette:
    palette, role = QPalette(QColor(c.base), QColor(c.window)), QPalette.ColorRole
    for colour, roles in [
        (c.base, [role.Base, role.ToolTipBase]),
        ("#2a302f" if c is DARK else c.base, [role.Button]),  # in the dark, Qt's outline of a drop-down list is lost
        (c.stripe, [role.AlternateBase]),
        (c.text, [role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText]),
        (c.quiet, [role.PlaceholderText]),
        (c.selected, [role.Highlight]),
        (c.accent, [role.Link, role.Accent]),
        (c.line, [role.Mid]),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#858d8a"))
    return palette


def _style_sheet(c: Colours, points: float) -> str:
    # The first rule is for Windows and macOS, which give tables and menus fonts of their own.
    return f"""
        QWidget {{ font-size: {points}pt; }}
        QLabel[role=title] {{ font-size: {points * 1.5}pt; font-weight: 600; }}
        QLabel[role=heading] {{ font-size: {points * 1.1}pt; font-weight: 600; }}
        QLabel[role=quiet] {{ color: {c.quiet}; }}
        QLabel[role=problem] {{ color: {c.problem_text}; font-weight: 600; }}
        QLabel[role=query] {{ padding: 6px; }}
        QFrame[role=info] {{ background: {c.info}; border-radius: 6px; }}
        QFrame[role=query] {{ background: {c.query}; border-radius: 6px; }}
        QFrame[role=refusal] {{ background: {c.problem}; border-radius: 6px; }}
        QFrame[role=card] {{ background: {c.base}; border: 1px solid {c.line}; border-radius: 6px; }}
        QPushButton {{ background: {c.base}; border: 1px solid {c.line}; border-radius: 5px; padding: 5px 12px; }}
        QPushButton:hover, QPushButton:pressed, QPushButton:checked {{ background: {c.selected}; }}
        QPushButton[role=primary] {{ background: {c.accent}; color: {c.on_accent}; border-color: {c.accent}; }}
        QPushButton:focus {{ border: 2px solid {c.text}; padding: 4px 11px; outline: none; }}
        QPushButton:disabled {{ background: {c.window}; color: #858d8a; border-color: {c.line}; }}
        QPushButton[role=menu] {{ padding-right: 24px; }}
        QPushButton::menu-indicator {{ subcontrol-position: right center; right: 7px; }}
        QLineEdit {{ background: {c.base}; border: 1px solid {c.line}; border-radius: 5px; padding: 4px 6px; }}
        QLineEdit:focus {{ border: 2px solid {c.accent}; padding: 3px 5px; }}
        QLineEdit[role=problem] {{ background: {c.problem}; border: 2px dashed {c.problem_text}; padding: 3px 5px; }}
        QLineEdit:disabled {{ background: {c.window}; }}
        QLineEdit[role=large] {{ font-size: {points * 1.4}pt; }}
        QComboBox, QAbstractSpinBox {{ min-height: {points * 4 / 3 + 12:.0f}px; }}
        QComboBox {{ padding: 0 8px; }}
        QComboBox:focus {{ background: {c.selected}; }}
        QCheckBox::indicator, QAbstractItemView::indicator {{
            width: {points * 1.4:.0f}px; height: {points * 1.4:.0f}px;
            background: {c.base}; border: 1px solid {c.quiet}; border-radius: 3px; }}
        QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
            background: {LIGHT.accent}; image: url("{(RESOURCES / "tick.png").as_posix()}"); }}
        QCheckBox:focus {{ background: {c.selected}; }}
        QScrollBar {{ background: {c.window}; }}
        QScrollBar:vertical {{ width: 14px; }}
        QScrollBar:horizontal {{ height: 14px; }}
        QScrollBar::handle {{ background: #858d8a; border-radius: 4px; margin: 3px; min-width: 8px; min-height: 8px; }}
        QScrollBar::handle:vertical {{ min-height: 32px; }}
        QScrollBar::handle:hover {{ background: {c.accent}; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
        QTableView {{ border: 1px solid {c.line}; }}
        QTableView:focus {{ border-color: {c.accent}; }}
        QHeaderView::section {{ background: {c.window}; color: {c.quiet}; font-weight: 600; padding: 4px 8px;
                               border: none; border-bottom: 1px solid {c.line}; }}
        QTabWidget::pane {{ border: none; border-top: 1px solid {c.line}; top: -1px; }}
        QTabBar::tab {{ padding: 7px 14px; color: {c.quiet}; border-bottom: 3px solid transparent; }}
        QTabBar::tab:selected {{ color: {c.text}; border-bottom-color: {c.accent}; }}
        QTabBar::tab:hover, QTabBar::tab:focus {{ background: {c.info}; }}
        #sections, #sections QListWidget {{ background: {c.sidebar}; border: none; outline: none; }}
        #sections QPushButton:focus {{ border-color: #f0c96a; }}
        #sections QLabel {{ color: #ffffff; }}
        #sections QLabel[role=quiet] {{ color: #b4cdc7; }}
        #sections QListWidget::item {{ color: #dceae6; padding: 0 8px; border-left: 4px solid transparent; }}
        #sections QListWidget::item:selected {{ color: #ffffff; background: #2a5a52; border-left-color: #f0c96a; }}
        #sections QListWidget::item:focus {{ background: #37736a; }}
    """
