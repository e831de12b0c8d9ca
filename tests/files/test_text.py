"""Text as people save it: the right values, or the line, column and cause."""
import subprocess
import unittest

import numpy as np

from reader import ReaderTest

CSV = '0.5,1.25,-3\n1234.5,0.125,6\n'
MATRIX = [[0.5, 1.25, -3], [1234.5, 0.125, 6]]
GERMAN = CSV.replace(',', ';').replace('.', ',')
OCTAVE = '# Created by Octave 7.3.0\n# name: A\n# type: {}\n# rows: 2\n'

SAME_MATRIX = {
    'plain': CSV,
    'crlf': CSV.replace('\n', '\r\n'),
    'cr': CSV.replace('\n', '\r'),
    'mixed_line_ends': CSV.replace('\n', '\r\n', 1),
    'no_last_line_end': CSV.strip(),
    'blank_lines': '\n' + CSV.replace('\n', '\n\n \t \n'),
    'ctrl_z': CSV + '\x1a',
    'bom': CSV.encode('utf-8-sig'),
    'utf16_le': ('\ufeff' + CSV).encode('utf-16-le'),
    'utf16_be': ('\ufeff' + CSV).encode('utf-16-be'),
    'utf16_le_no_bom': CSV.encode('utf-16-le'),
    'utf16_be_no_bom': CSV.encode('utf-16-be'),
    'latin1_header': ('Größe,µ,°\n' + CSV).encode('latin-1'),
    'semicolons': CSV.replace(',', ';'),
    'tabs': CSV.replace(',', '\t'),
    'matlab_tabs': CSV.replace(',', '\t  ').replace('\n', '\t\n'),
    'aligned': '     0.5  1.25  -3 \n  1234.5 0.125   6\n',
    'comma_and_space': CSV.replace(',', ', '),
    'comma_and_tab': CSV.replace(',', ',\t'),
    'no_break_spaces': CSV.replace(',', '\u00a0,\u00a0'),
    'decimal_commas': GERMAN,
    'decimal_commas_and_tabs': GERMAN.replace(';', '\t'),
    'decimal_commas_quoted': '"0,5","1,25",-3\n"1234,5","0,125",6\n',
    'quotes': '"0.5"," 1.25","-3"\n"1234.5","0.125","6"\n',
    'spellings': '+.5,125E-2,\u22123.\n1.2345e+03,0.1250,6\n',
    'comments': '# 1,2,3\n#4,5,6\n% 7\n' + CSV.replace('\n', ' # 8; 9\n'),
    'header': 'in 1,"in 2, left",in 3\n' + CSV,
    'title': '3x3 matrix; take 2,,\n,,\nR,G,B\n' + CSV,
    'sep_line': 'sep=;\n' + GERMAN,
    'sep_line_with_bars': 'sep=|\n' + GERMAN.replace(';', '|'),
    'python_on_windows': CSV.replace('\n', '\r\r\n'),
    'comma_after_rows': CSV.replace('\n', ',\n'),
    'commas_after_rows': 'R,G,B,,\n' + CSV.replace('\n', ',,\n'),
    'comma_between_rows': CSV.replace('\n', ',\n', 1),
    'semicolon_after_rows': GERMAN.replace('\n', ';\n'),
    'header_of_quantities': '100Hz,1.5 kHz,-30°\n' + CSV,
    'header_of_bands': 'Title\n0-1kHz;1-2kHz;2,5kHz\n' + GERMAN,
    'header_between_blanks': 'Mic 1 Mic 2 Mic 3\n' + CSV.replace(',', ' '),
    'title_between_blanks': 'Gain 0.5\n' + CSV.replace(',', ' '),
    'octave': OCTAVE.format('matrix') + ' 0.5 1.25 -3\n 1234.5 0.125 6\n\n\n',
}

# The text, then the line, the column and words of the cause.
REFUSED = {
    'short_row': ('1,2,3\n\n4,5\n', 3, 3, '2 cells, but line 1 has 3'),
    'long_row': ('1 2\r\n3 4 5\r\n', 2, 3, '3 cells'),
    'empty_cell': ('1,2,3\n4,,6\n', 2, 2, 'empty'),
    'empty_first_cell': (',2\n3,4\n', 1, 1, 'empty'),
    'empty_between_tabs': ('1\t\t3\n4\t\t6\n', 1, 2, 'empty'),
    'empty_after_tab': ('1\t2\t\n4\t5\t6\n', 1, 3, 'empty'),
    'empty_row_inside': ('1,2\n,\n3,4\n', 2, 1, 'empty'),
    'empty_quotes_in_column': ('1\n""\n3\n', 2, 1, 'empty'),
    'empty_named_column': ('a,b,c\n1,2,\n3,4,\n', 2, 3, 'empty'),
    'empty_named_column_tabs': ('a\tb\tc\n1\t2\t\n3\t4\t\n', 2, 3, 'empty'),
    'empty_line_in_column': ('0.5\n\n0.25\n1\n', 2, 1, 'empty'),
    'empty_line_in_short_column': ('gain\r\n1\r\n \r\n3\r\n', 3, 1, 'empty'),
    'empty_line_in_german_column': ('sep=;\n0,5\n\n1\n', 3, 1, 'empty'),
    'empty_quotes_first': ('gain\n""\n2\n3\n', 2, 1, 'empty'),
    'empty_quotes_last': ('1\n2\n""\n', 3, 1, 'empty'),
    'units_in_first_row': ('L,R\n3dB,6dB\n1,2\n', 2, 1, '"3dB"'),
    'units_in_two_rows': ('1dB\n3dB\n6\n', 2, 1, '"3dB"'),
    'c_floats_first': ('1.0f,0.5f\n0,1\n', 1, 1, '"1.0f"'),
    'imaginary_first': ('2i,3i\n0,1\n', 1, 1, '"2i"'),
    'word_in_first_row': ('x 2\n3 4\n', 1, 1, '"x"'),
    'note_after_first_row': ('1 2 left channel\n3 4\n', 1, 3, '"left"'),
    'full_width_first': ('gain\n\uff12\n3\n', 2, 1, 'not a number'),
    'word': ('1,2\n3,about 4\n', 2, 2, '"about 4" is not a number'),
    'footer': ('1,2\nend\n', 2, 1, '"end"'),
    'code_fence': ('```\n1,2\n```\n', 3, 1, 'not a number'),
    'formula_error': ('1,2\n#DIV/0!,4\n5,6\n', 2, 1, '#DIV/0!'),
    'formula_error_translated': ('1;2\n#NV;4\n', 2, 1, '#NV'),
    'formula_errors_first': ('#N/A,#N/A\n1,2\n', 1, 1, '#N/A'),
    'formula_errors_last': ('1\t#REF!\n2\t#REF!\n', 1, 2, '#REF!'),
    'missing_first': ('NA\n1\n2\n', 1, 1, '"NA"'),
    'units_first': ('5%,10%\n1,2\n', 1, 1, '"5%"'),
    'typo_first': ('1.O\n2.0\n', 1, 1, '"1.O"'),
    'other_separator_first': ('1;2\n3,4\n', 2, 2, '1 cell'),
    'spaces_then_commas': ('1 2\n3,4 5\n', 2, 1, 'comma'),
    'decimal_commas_and_spaces': ('1,5 2,5\n', 1, 2, '"5 2"'),
    'brackets': ('[1, 2]\n[3, 4]\n', 1, 1, '"[1"'),
    'accountant': ('1,(3)\n', 1, 2, '"(3)"'),
    'trailing_minus': ('1,3-\n', 1, 2, '"3-"'),
    'full_width': ('1,\uff12\n', 1, 2, 'not a number'),
    'hexadecimal': ('1,0x10\n', 1, 2, '"0x10"'),
    'half_exponent': ('1,2e\n', 1, 2, '"2e"'),
    'thousands_commas': ('1,"1,234.5"\n', 1, 2, '"1,234.5"'),
    'thousands_points': ('1;1.234,5\n', 1, 2, '"1.234,5"'),
    'thousands_spaces': ('1;1\u00a0234,5\n', 1, 2, 'not a number'),
    'both_marks': ('0,5;1.234\n', 1, 2, 'points and commas'),
    'maybe_thousands_commas': ('7\t1,234\n', 1, 2, 'ambiguous'),
    'maybe_thousands_quoted': ('7,"1,234"\n', 1, 2, 'ambiguous'),
    'maybe_thousands_points': ('7;1.234\n', 1, 2, 'ambiguous'),
    'maybe_one_column': ('1,5\n1,05\n', 2, 1, '"1,05" is ambiguous'),
    'maybe_one_number': ('12 000\n', 1, 1, '"12 000" is ambiguous'),
    'pandas_header': ('0,1\n0.5,0.5\n1.0,0.0\n', 1, 1, 'header=False'),
    'huge_integer': ('1,9223372036854775808\n', 1, 2, '64 bits'),
    'huge_negative': ('-9223372036854775809\n', 1, 1, '64 bits'),
    'huge_past_wrapping': (f'{2**64 + 1}\n', 1, 1, '64 bits'),
    'huge_digits': ('1' * 310 + '.0\n', 1, 1, 'too large'),
    'huge_float': ('1,1e999\n', 1, 2, 'too large'),
    'octave_eye': (OCTAVE.format('diagonal matrix') + '1\n1\n', 3, 1, 'rows'),
    'octave_range': (OCTAVE.format('double_range') + '1 9 2\n', 3, 1, 'rows'),
    'octave_cube': (OCTAVE.format('matrix') + '# ndims: 3\n', 5, 1, 'rows'),
    'octave_two': ((OCTAVE.format('matrix') + '1\n2\n') * 2, 9, 1, 'one'),
    'matrix_market': ('%%MatrixMarket\n2 2 1\n1 1 5\n', 1, 1, 'rows'),
}


class TextTest(ReaderTest):
    def test_savetxt(self):
        path = self.folder / 'm.txt'
        rng = np.random.default_rng(1)
        array = rng.normal(size=(7, 5)) * 10. ** rng.integers(-300, 300, 5)
        array[1] = np.nan, np.inf, -np.inf, -0.0, 5e-324
        for delimiter in ' ,;\t':
            np.savetxt(path, array, delimiter=delimiter, header='a 1\nb',
                       footer='2')
            self.assert_reads(path, 'text', array)

    def test_integers_stay_exact(self):
        self.assert_text('9223372036854775807,-9223372036854775808\n',
                         [[2**63 - 1, -2**63]])

    def test_one_float_makes_all_float(self):
        self.assert_text('-0,100000000000000000000,1e0', [[-0.0, 1e20, 1.0]])

    def test_column_row_and_single_number(self):
        self.assert_text('gain\n1\n2\n', [[1], [2]])
        self.assert_text('1,2\n', [[1, 2]])
        self.assert_text('7', [[7]])

    def test_doubts_that_the_file_settles(self):
        self.assert_text('1,234;5', [[1.234, 5]])
        self.assert_text('1.234,5', [[1.234, 5]])
        self.assert_text('1.234;0.500', [[1.234, 0.5]])
        self.assert_text('1,234\t1,5', [[1.234, 1.5]])
        self.assert_text('010,005', [[10, 5]])

    def test_no_numbers(self):
        for text in '', '\ufeff', '\n\n', '# 1\n', 'a,b\n':
            self.assert_refused(self.write('m.csv', text), 'no numbers')

    def test_limit_is_exact(self):
        path = self.write('m.csv', CSV)
        self.assert_reads(path, 'text', np.array(MATRIX), '6')
        self.assert_refused(path, 'limit of 5', arguments=['5'])

    def test_limit_stops_the_reading(self):
        path = self.write('m.csv', '1,' * 6 + 'unread\n')
        self.assert_refused(path, 'limit of 5', arguments=['5'])

    def test_many_cells(self):
        digits = np.random.default_rng(2).integers(2, 10, 2**18)
        for columns in 1, 512, digits.size:
            rows = digits.reshape(-1, columns)
            self.assert_text('\n'.join(
                ','.join(map(str, row)) for row in rows.tolist()), rows)

    def test_locale_with_decimal_comma(self):
        subprocess.run(['localedef', '-i', 'de_DE', '-f', 'ISO-8859-1',
                        self.folder / 'de_DE'], check=True)
        self.environment.update(LOCPATH=str(self.folder), LC_ALL='de_DE')
        self.assert_text(CSV, MATRIX)
        self.assert_text(GERMAN, MATRIX)


TextTest.add_tests('reads', TextTest.assert_text, {
    name: (text, MATRIX) for name, text in SAME_MATRIX.items()})
TextTest.add_tests('refuses', TextTest.assert_refused_at, REFUSED)

if __name__ == '__main__':
    unittest.main()
