"""Holds the manual's reference to what the product says of itself.

A step is listed in a table with the header `Step | Gives`. Its example is a
row of a table `Chain | Input | Output` on that page, whose chain it starts.
"""
import re
import subprocess
import unittest

import examples
import manual
from rig import Gst

DOCS = manual.ROOT / 'docs'
ALIAS = re.compile(r'Also written `(\w+)`')
KEY = re.compile(r'\[:(\w+)=((?:[^][]|\[[^][]*(?:\[[^][]*\])?\])*)\]')


def names_that_parse(unknown):
    """The error for an unknown name lists them all, with the aliases."""
    run = subprocess.run([manual.GPUVEC, 'explain', unknown],
                         capture_output=True, text=True)
    return re.search('There are: (.*)', run.stderr)[1].split()


def name_of(step):
    return re.match(r'\w+', step)[0]


def usages():
    """The blurb of `op` has groups such as `topk argtopk :K`."""
    blurb = Gst.ElementFactory.make('gpuvecop').find_property('op').blurb
    found = {}
    for group in re.search(r'Steps: (.*?)\. An operand', blurb)[1].split('; '):
        names, arguments = re.match(r'([\w ]+)(.*)', group).groups()
        found.update({name: name + arguments for name in names.split()})
    return found


def listings():
    """(page, usage, aliases) for each step in a table."""
    return [(page, usage, ALIAS.findall(gives)) for page in manual.PAGES
            for steps, gives in manual.rows(page, 'Step', 'Gives')
            for usage in manual.code(steps)]


def example_rows(page):
    return [(manual.code(chain)[0], manual.code(inputs), manual.code(output))
            for chain, inputs, output
            in manual.rows(page, 'Chain', 'Input', 'Output')]


def pages_by_name():
    return [(name, page) for page, usage, aliases in listings()
            for name in (name_of(usage), *aliases)]


class ReferenceTest(unittest.TestCase):
    maxDiff = None

    def test_each_step_is_listed_once(self):
        self.assertCountEqual([name for name, _ in pages_by_name()],
                              names_that_parse('unheard'))

    def test_the_index_leads_to_each_step(self):
        index = [(name, DOCS / manual.links(family)[0][0]) for family, steps
                 in manual.rows(DOCS / 'steps.md', 'Family', 'Steps')
                 for name in manual.code(steps)]
        self.assertCountEqual(index, pages_by_name())

    def test_each_step_has_its_arguments(self):
        """A key's value may be a capital, if the page has its choices."""
        true = usages()
        for page, usage, _ in listings():
            with self.subTest(usage):
                wanted = true[name_of(usage)]
                self.assertEqual(KEY.sub(r'[:\1=]', usage),
                                 KEY.sub(r'[:\1=]', wanted))
                for (_, value), (_, choices) in zip(KEY.findall(usage),
                                                    KEY.findall(wanted)):
                    if value.islower():
                        self.assertEqual(value, choices)
                    elif choices.islower():
                        self.assertLessEqual(
                            set(choices.split('|')),
                            set(manual.code(manual.prose(page))))

    def test_each_step_has_an_example(self):
        shown = {(name_of(chain), page) for page in manual.PAGES
                 for chain, _, _ in example_rows(page)}
        self.assertEqual(set(pages_by_name()) - shown, set())

    def test_each_function_is_a_step_or_has_an_example(self):
        chains = ' '.join(row[0] for row in example_rows(DOCS / 'formulas.md'))
        self.assertLessEqual(
            set(names_that_parse('expr:unheard(x)')),
            {*names_that_parse('unheard'), *re.findall(r'(\w+)\(', chains)})

    def test_each_example_gives_its_output(self):
        for page in manual.PAGES:
            for chain, inputs, output in example_rows(page):
                with self.subTest(f'{page.name}: {chain}'):
                    self.assertEqual(
                        [examples.run(chain, inputs, manual.files(page))],
                        output)

    def test_a_warning_would_show(self):
        with self.assertRaisesRegex(AssertionError, 'cast'):
            examples.run('div:255,planar', ['RGB [[[1,2,3]]]'], {})

    def test_each_property_is_listed(self):
        listed = ' '.join(row[0] for row in manual.rows(
            DOCS / 'streams.md', 'Property', 'Default', 'Meaning'))
        numbers = ' '.join(f'`p{i}`' for i in range(8))
        own = {spec.name for name in ('gpuvecop', 'gpuvecmix')
               for spec in Gst.ElementFactory.make(name).list_properties()
               if spec.owner_type.name.startswith('GstGpuvec')}
        self.assertCountEqual(
            manual.code(listed.replace('`p0` to `p7`', numbers)), own)

    def test_the_recipes_link_every_full_example(self):
        linked = {(DOCS / path).resolve() for path, _
                  in manual.links(manual.prose(DOCS / 'recipes.md'))}
        self.assertEqual(
            set(manual.ROOT.glob('pipelines/examples/*.py')) - linked, set())
