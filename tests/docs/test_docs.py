"""Runs the commands of README.md and docs/*.md, and follows their links.

Every ```sh block must exit 0 under `bash -euo pipefail`, without a warning
from the elements. Each runs in an empty folder, and sees the built plugin,
`gpuvec` and PoCL. An ```output block is what the block before it must print.

Commands that install, run tests or benchmarks, need hardware or never end go
in a ```console block, which is not run. A block of any kind that follows the
line <!-- file: NAME --> is saved as NAME for the page's later blocks.
"""
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

import manual
from manual import BLOCK, ROOT

os.environ['GST_DEBUG'] = 'gpuvecop:WARNING'
os.environ['PATH'] = os.pathsep.join(
    [os.path.dirname(manual.GPUVEC), os.environ['PATH']])


def run_in_empty_folder(script, files):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for file, text in files.items():
            (folder / file).write_text(text)
        if 'pipelines/embed' in script:
            (folder / 'pipelines').symlink_to(ROOT / 'pipelines')
        # The first python3 on the path may not be the one with NumPy.
        return subprocess.run(
            ['bash', '-euxo', 'pipefail', '-c',
             f'python3() {{ {sys.executable} "$@"; }}\n{script}'],
            cwd=folder, timeout=600, stdin=subprocess.DEVNULL,
            capture_output=True, text=True, errors='replace')


class DocsTest(unittest.TestCase):
    def check_blocks(self, page):
        text = page.read_text()
        files = {}
        run = None
        for block in BLOCK.finditer(text):
            line = text.count('\n', 0, block.start()) + 1
            with self.subTest(f'{page.name}:{line}'):
                self.assertNotIn(block['language'], ('bash', 'shell'),
                                 'use sh or console')
                if block['file']:
                    files[block['file']] = block['text']
                elif block['language'] == 'output':
                    self.assertEqual(run.stdout, block['text'])
                elif block['language'] == 'sh':
                    run = run_in_empty_folder(block['text'], files)
                    self.assertEqual(run.returncode, 0,
                                     f'\n{run.stdout[-2000:]}{run.stderr}')
                    self.assertNotRegex(run.stderr, 'WARN.*gpuvecop')

    def check_page(self, page):
        for path, anchor in manual.links(manual.prose(page)):
            with self.subTest(f'{path}#{anchor}'):
                target = page.parent / (path or page.name)
                self.assertTrue(target.exists(), 'broken link')
                if anchor:
                    self.assertIn(anchor, manual.anchors(target))
        self.check_blocks(page)

    def test_a_warning_would_show(self):
        run = run_in_empty_folder(
            'gst-launch-1.0 -q videotestsrc num-buffers=1 ! '
            'video/x-raw,format=RGB ! gpuvecop op=div:255 ! fakesink', {})
        self.assertRegex(run.stderr, 'WARN.*gpuvecop')


for path in manual.PAGES:
    setattr(DocsTest, f'test_{path.stem}',
            lambda self, page=path: self.check_page(page))

if __name__ == '__main__':
    unittest.main()
