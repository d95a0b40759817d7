"""The manual behind F1: the pages of docs/, with their contents and a search."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFont,
    QImage,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QSplitter, QTextBrowser, QTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from tdapp.domain.names import counted, plain
from tdapp.files import DOCS
from tdapp.gui.theme import colours
from tdapp.gui.widgets import Notice, TextField, button, column, label, panel, row

FRONT_PAGE = "README.md"
_IMAGE = QTextDocument.ResourceType.ImageResource.value
_PLACE = Qt.ItemDataRole.UserRole


class Topic(NamedTuple):
    page: str
    anchor: str
    level: int
    heading: str
    text: str


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def anchor_of(heading: str) -> str:
    """As GitHub makes them, so that a link works in both places."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


def read_topics(folder: Path) -> list[Topic]:
    """Each heading with its text. The front page comes first, then the pages in the order that it names them."""
    pages = {path.name: path.read_text("utf-8") for path in sorted(folder.glob("*.md"))}
    named = [FRONT_PAGE, *re.findall(r"\]\(([^)#]+)", pages.get(FRONT_PAGE, ""))]
    topics: list[Topic] = []
    for page in dict.fromkeys([name for name in named if name in pages] + list(pages)):
        document = QTextDocument()
        document.setMarkdown(pages[page])
        for block in _blocks(document):
            if (level := block.blockFormat().headingLevel()) or not block.blockNumber():
                topics.append(Topic(page, anchor_of(block.text()), level, block.text(), ""))
            else:
                topics[-1] = topics[-1]._replace(text=f"{topics[-1].text}\n{block.text()}")
    return topics


def matching(topics: list[Topic], words: list[str]) -> list[Topic]:
    """Those that have every word: first where it is in the heading, then where it comes most often."""
    texts = {topic: plain(topic.heading + topic.text) for topic in topics}
    found = [topic for topic in topics if all(word in texts[topic] for word in words)]
    return sorted(found, key=lambda t: (-sum(w in plain(t.heading) for w in words), -sum(map(texts[t].count, words))))


class _PageView(QTextBrowser):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pictures: dict[str, QImage] = {}
        super().__init__(openLinks=False)
        self.setAccessibleName("Page")

    def show_page(self, page: str) -> None:
        self._pictures.clear()
        self.setExtraSelections([])
        self.setMarkdown((self._folder / page).read_text("utf-8"))
        self.document().setDocumentMargin(24)
        self._dress()

    def scroll_to(self, anchor: str) -> None:
        headings = (block for block in _blocks(self.document()) if block.blockFormat().headingLevel())
        block = next((block for block in headings if anchor_of(block.text()) == anchor), self.document().begin())
        self.setTextCursor(QTextCursor(block))
        top = self.document().documentLayout().blockBoundingRect(block).top()
        self.verticalScrollBar().setValue(int(top) - 12 if block.blockNumber() else 0)

    def mark(self, words: list[str]) -> None:
        marks = []
        for word in (word for word in words if len(word) > 1):
            cursor = QTextCursor(self.document())
            while not (cursor := self.document().find(word, cursor)).isNull():
                mark: Any = QTextEdit.ExtraSelection()
                mark.cursor = cursor
                mark.format.setBackground(QColor(colours().query))
                mark.format.setFontUnderline(True)
                marks.append(mark)
        self.setExtraSelections(marks)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        name = QUrl(name).path()
        return self._fitted(self._pictures.setdefault(name, QImage(str(self._folder / name))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for name, picture in self._pictures.items():
            self.document().addResource(_IMAGE, QUrl(name), self._fitted(picture))
        super().resizeEvent(event)

    def _fitted(self, picture: QImage) -> QImage:
        """Scaled here, because Qt's own scaling makes a screenshot's text ragged."""
        if picture.isNull():
            return picture
        width = min(picture.width(), max(self.viewport().width() - 52, 100))
        fitted = picture.scaledToWidth(int(width * self.devicePixelRatio()), Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(self.devicePixelRatio())
        return fitted

    def _dress(self) -> None:
        """Markdown takes no style sheet."""
        document, line = self.document(), self.fontMetrics().height()
        editing = QTextCursor(document)
        editing.beginEditBlock()
        for block in _blocks(document):
            look, cursor = block.blockFormat(), QTextCursor(block)
            if look.headingLevel():
                look.setTopMargin(line * 1.2 if block.blockNumber() else 0)
                look.setBottomMargin(line * 0.4)
            elif look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                look.setBackground(QColor(colours().window))
                look.setNonBreakableLines(False)
            elif not cursor.currentTable():
                look.setTopMargin(line * 0.5)
                look.setBottomMargin(line * 0.5)
            cursor.setBlockFormat(look)
            for run in block.textFormats():
                if run.format.fontFixedPitch() or run.format.hasProperty(QTextFormat.Property.FontFamilies):
                    code = run.format
                    code.setFontPointSize(self.font().pointSizeF() * 0.95)
                    cursor.setPosition(block.position() + run.start)
                    cursor.setPosition(cursor.position() + run.length, QTextCursor.MoveMode.KeepAnchor)
                    cursor.setCharFormat(code)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                ruling = table.format()
                ruling.setBorderCollapse(True)
                ruling.setBorder(1)
                ruling.setBorderStyle(ruling.BorderStyle.BorderStyle_Solid)
                ruling.setBorderBrush(QColor(colours().line))
                ruling.setCellPadding(6)
                ruling.setTopMargin(line * 0.4)
                ruling.setBottomMargin(line * 0.6)
                table.setFormat(ruling)
        editing.endEditBlock()


class Manual(QWidget):
    """A window of its own, so that it can be read beside the work."""

    def __init__(self, parent: QWidget, folder: Path = DOCS) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("tdapp manual")
        self._folder, self._topics = folder, read_topics(folder)
        self._trail: list[tuple[str, int]] = []  # pages left, and how far down
        self._pages: dict[str, QTreeWidgetItem] = {}  # each page's line in the contents
        self.page = ""
        self._search = TextField("Search the manual", hint="Search the manual")
        self._search.setClearButtonEnabled(True)
        self._found = label(role="quiet")
        self._contents = QTreeWidget()
        self._contents.setHeaderHidden(True)
        self._contents.setAccessibleName("Contents")
        self._contents.setStyleSheet("QTreeView::item { padding: 3px; }")
        self._back, self._notice = button("Back", self.go_back), Notice()
        self.view = _PageView(folder)
        letters = self.fontMetrics().averageCharWidth()
        self.resize(QSize(letters * 150, 900).boundedTo(self.screen().availableSize() - QSize(40, 60)))
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(panel(column(row(self._back, self._search), self._found, self._contents)))
        halves.addWidget(panel(column(self._notice, self.view)))
        halves.setSizes([letters * 34, self.width() - letters * 34])
        self.setLayout(column(halves, margin=12))

        self._search.textChanged.connect(self._list_topics)
        self._search.returnPressed.connect(self._contents.setFocus)
        self._contents.currentItemChanged.connect(self._on_topic)
        self._contents.itemActivated.connect(self._on_topic)
        self.view.anchorClicked.connect(self.follow)
        for keys, handler in [("Ctrl+F", self._search.setFocus), ("Alt+Left", self.go_back), ("Esc", self.close)]:
            QShortcut(QKeySequence(keys), self).activated.connect(handler)
        self._list_topics()
        self._search.setFocus()

    def turn_to(self, page: str, anchor: str = "") -> None:
        self._trail += [(self.page, self.view.verticalScrollBar().value())] if self.page else []
        self._show(page)
        self.view.scroll_to(anchor)

    def go_back(self) -> None:
        if self._trail:
            page, scrolled = self._trail.pop()
            self._show(page)
            self.view.verticalScrollBar().setValue(scrolled)

    def follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif any(topic.page == (link.path() or self.page) for topic in self._topics):
            self.turn_to(link.path() or self.page, link.fragment())
        else:
            self._notice.say(f"{link.path().lstrip('./')} is part of tdapp's source code, not of this manual.")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange) and self.isVisible():
            self.view.show_page(self.page)

    def _show(self, page: str) -> None:
        self.page = page
        self.view.show_page(page)
        self.view.document().size()  # lays the whole page out, so that it can be scrolled at once
        self.view.mark(self._search.text().split())
        self._notice.say("")
        self._back.setEnabled(bool(self._trail))
        item, current = self._pages.get(page), self._contents.currentItem()
        if item and item is not (current and (current.parent() or current)):
            with QSignalBlocker(self._contents):
                self._contents.setCurrentItem(item)
            item.setExpanded(True)

    def _list_topics(self) -> None:
        words = plain(self._search.text()).split()
        topics = matching(self._topics, words) if words else [topic for topic in self._topics if topic.level <= 2]
        titles = {topic.page: topic.heading for topic in reversed(self._topics)}
        self._contents.clear()
        pages = self._pages = {}
        for topic in topics:
            if topic.page not in pages:
                pages[topic.page] = item = QTreeWidgetItem(self._contents, [titles[topic.page]])
                item.setData(0, _PLACE, f"{topic.page}#{topic.anchor}")
                font = QFont()
                font.setBold(True)
                item.setFont(0, font)
            if topic.level > 1:
                QTreeWidgetItem(pages[topic.page], [topic.heading]).setData(0, _PLACE, f"{topic.page}#{topic.anchor}")
        self._found.setText(f"Found in {counted(len(topics), 'place')}" if topics else "Nothing found. Try one word.")
        self._found.setVisible(bool(words))
        if words:
            self._contents.expandAll()
        if pages and (words or not self.page):
            self._contents.setCurrentItem(pages[topics[0].page])
        self.view.mark(self._search.text().split())

    def _on_topic(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            item.setExpanded(True)
            self.turn_to(*item.data(0, _PLACE).split("#"))


def show_manual(window: QWidget) -> Manual:
    manual = window.findChild(Manual) or Manual(window)
    manual.show()
    manual.raise_()
    manual.activateWindow()
    return manual
