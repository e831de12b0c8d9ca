"""Runs the commands that README.md and docs/*.md show.

Every ```sh block must exit 0 under `bash -euo pipefail`. A page's blocks run
in order in one scratch folder, which starts with the files of samples.py and
sees the built plugin, `gpuvec` and PoCL.

Commands that install, run tests or benchmarks, need hardware or never end go
in a ```console block, which is not run. A block of any kind that follows the
line <!-- file: NAME --> is saved as NAME instead.
"""
import os
import pathlib
import re
import subprocess
import tempfile
import unittest

import samples

ROOT = pathlib.Path(__file__).resolve().parents[2]
BLOCK = re.compile(r'(?:^<!-- file: (?P<file>\S+) -->\s*)?'
                   r'^ *```(?P<language>\w*)\n(?P<text>.*?)^ *```$',
                   re.M | re.S)
os.environ['PATH'] = os.pathsep.join(
    [os.path.dirname(os.environ['GPUVEC_TEST_COMMAND']), os.environ['PATH']])


class DocsTest(unittest.TestCase):
    def run_blocks(self, page, folder):
        text = page.read_text()
        for block in BLOCK.finditer(text):
            line = text.count('\n', 0, block.start()) + 1
            place = f'{page.name}:{line}'
            self.assertNotIn(block['language'], ('bash', 'shell'),
                             f'{place}: use sh or console')
            if block['file']:
                (folder / block['file']).write_text(block['text'])
            elif block['language'] == 'sh':
                run = subprocess.run(
                    ['bash', '-euxo', 'pipefail', '-c', block['text']],
                    cwd=folder, timeout=600, stdin=subprocess.DEVNULL,
                    capture_output=True, text=True, errors='replace')
                with self.subTest(place):
                    self.assertEqual(run.returncode, 0,
                                     f'\n{run.stdout[-2000:]}{run.stderr}')

    def check_page(self, page):
        prose = BLOCK.sub('', page.read_text())
        for link in re.findall(r'\]\(([^):#]+)[)#]', prose):
            with self.subTest(link):
                self.assertTrue((page.parent / link).exists(), 'broken link')
        with tempfile.TemporaryDirectory() as name:
            folder = pathlib.Path(name)
            samples.write(folder)
            (folder / 'pipelines').mkdir()
            (folder / 'pipelines/embed').symlink_to(ROOT / 'pipelines/embed')
            self.run_blocks(page, folder)


for path in [*ROOT.glob('README.md'), *ROOT.glob('docs/*.md')]:
    setattr(DocsTest, f'test_{path.stem}',
            lambda self, page=path: self.check_page(page))

if __name__ == '__main__':
    unittest.main()
