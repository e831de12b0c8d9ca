"""Elements, pads, properties, signals, caps, flags and JSON keys of a release.

At a release, save what `test_surface.py --record` prints as
VERSION/surface.json. Later versions may add to it, and nothing else.
"""
import json
import os
import re
import subprocess
import sys
import unittest

import rig
from rig import Gst
from gi.repository import GObject


def gpuvec(*words):
    return subprocess.run([os.environ['GPUVEC_TEST_COMMAND'], *words],
                          check=True, capture_output=True, text=True).stdout


def describe_property(element, spec):
    facts = {'type': spec.value_type.name}
    for name, flag in [('readable', GObject.ParamFlags.READABLE),
                       ('writable', GObject.ParamFlags.WRITABLE),
                       ('controllable', Gst.PARAM_CONTROLLABLE),
                       ('live', Gst.PARAM_MUTABLE_PLAYING)]:
        if spec.flags & flag:
            facts[name] = True
    if spec.name == 'matrix':
        return facts

    value = element.get_property(spec.name)
    if isinstance(value, Gst.Structure):
        names = map(value.nth_field_name, range(value.n_fields()))
        facts[value.get_name()] = {name: value.get_field_type(name).name
                                   for name in names}
        return facts
    facts['default'] = value
    if isinstance(value, GObject.GEnum):
        facts['values'] = {each.value_nick: number for number, each
                           in value.__enum_values__.items()}
    elif hasattr(spec, 'minimum'):
        facts['range'] = [spec.minimum, spec.maximum]
    return facts


def describe_element(name):
    element = Gst.ElementFactory.make(name, 'element')
    return {
        'pads': {pad.name_template: {'direction': pad.direction.value_nick,
                                     'presence': pad.presence.value_nick,
                                     'caps': pad.get_caps().to_string()}
                 for pad in element.get_pad_template_list()},
        'signals': {name: True for name
                    in GObject.signal_list_names(element.__gtype__)},
        'properties': {spec.name: describe_property(element, spec)
                       for spec in element.list_properties()
                       if spec.owner_type == element.__gtype__},
    }


def keys_of(value):
    """JSON without its values. A list stands for the keys of all entries."""
    if isinstance(value, list):
        return {'[]': {key: kind for entry in value if isinstance(entry, dict)
                       for key, kind in keys_of(entry).items()}}
    if isinstance(value, dict):
        return {key: keys_of(entry) for key, entry in value.items()}
    return {}


def describe_commands():
    commands = {name: {'flags': dict.fromkeys(
        re.findall(r'--[\w-]+=?', gpuvec(name, '--help')), True)}
        for name in re.findall(r'^  (\w+)  ', gpuvec('--help'), re.M)}
    cpu, = (f"--device={device['index']}" for device
            in json.loads(gpuvec('devices', '--json'))['devices']
            if device['backend'] == 'cpu')
    for name, *words in (['devices'], ['check', cpu],
                         ['bench', cpu, '--quick']):
        commands[name]['json'] = keys_of(
            json.loads(gpuvec(name, '--json', *words)))
    commands['--version'] = gpuvec('--version').split()[0]
    return commands


def describe():
    elements = 'gpuvecop', 'gpuvecmix', 'npyparse', 'npyenc'
    return {**{name: describe_element(name) for name in elements},
            'gpuvec': describe_commands()}


class SurfaceTest(unittest.TestCase):
    def check_kept(self, then, now, place):
        if isinstance(then, dict):
            for key in then:
                with self.subTest(f'{place}/{key}'):
                    self.assertIn(key, now)
                    self.check_kept(then[key], now[key], f'{place}/{key}')
        elif place.endswith('/caps'):
            self.assertTrue(Gst.Caps.from_string(then).is_subset(
                Gst.Caps.from_string(now)), now)
        else:
            self.assertEqual(then, now)

    def test_nothing_is_lost(self):
        now = describe()
        for path in rig.records('surface.json'):
            self.check_kept(json.loads(path.read_text()), now, str(path))


if __name__ == '__main__':
    if sys.argv[1:] == ['--record']:
        print(json.dumps(describe(), indent=1))
    else:
        unittest.main()
