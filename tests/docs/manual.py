"""Reads the pages of the manual."""
import os
import pathlib
import re

ROOT = pathlib.Path(__file__).resolve().parents[2]
GPUVEC = os.environ['GPUVEC_TEST_COMMAND']
PAGES = [ROOT / 'README.md', *sorted(ROOT.glob('docs/*.md'))]
BLOCK = re.compile(r'(?:^<!-- file: (?P<file>\S+) -->\s*)?'
                   r'^ *```(?P<language>\w*)\n(?P<text>.*?)^ *```$',
                   re.M | re.S)


def prose(page):
    return BLOCK.sub('', page.read_text())


def files(page):
    return {block['file']: block['text']
            for block in BLOCK.finditer(page.read_text()) if block['file']}


def links(text):
    """Each (path, anchor) that leads to the project's own files."""
    return re.findall(r'\]\(([^):#]*)(?:#([^)]*))?\)', text)


def anchors(page):
    """As GitHub makes them."""
    return {re.sub(r'[^\w -]', '', title).lower().replace(' ', '-')
            for title in re.findall(r'^#+ (.*)$', prose(page), re.M)}


def rows(page, *header):
    """The cells of each row, from all tables with that header."""
    for table in re.findall(r'(?:^\|.*\n)+', prose(page), re.M):
        cells = [[cell.strip().replace(r'\|', '|')
                  for cell in re.split(r'(?<!\\)\|', line)[1:-1]]
                 for line in table.splitlines()]
        if tuple(cells[0]) == header:
            yield from cells[2:]


def code(text):
    """What stands between backticks."""
    return re.findall(r'`([^`]+)`', text)
