"""Headers and row names as pandas and R write them, and their look-alikes."""
import unittest

from reader import ReaderTest

ROW = [[0.5, 0.25]]
MATRIX = [[0.5, 0.25], [1.5, -2]]
INTEGERS = [[5, 7], [2, -3]]
COLUMN = [[0.5], [0.25]]
SWAP = [[0, 1], [1, 0]]

# The text and its values, with no doubt.
CERTAIN = {
    'pandas': (',L,R\n0,0.5,0.25\n', ROW),
    'pandas_defaults': (',0,1\n0,0.5,0.25\n1,1.5,-2.0\n', MATRIX),
    'pandas_integers': (',0,1\n0,5,7\n1,2,-3\n', INTEGERS),
    'pandas_series': (',0\n0,0.5\n1,0.25\n', COLUMN),
    'pandas_row_names': (',0,1\na,0.5,0.25\nb,1.5,-2.0\n', MATRIX),
    'pandas_filtered': (',L,R\n3,5,7\n8,2,-3\n', INTEGERS),
    'pandas_dates': (',L,R\n2024-01-01,5,7\n2024-01-02,2,-3\n', INTEGERS),
    'pandas_float_index': (',L,R\n0.5,5,7\n1.5,2,-3\n', INTEGERS),
    'pandas_named_names': ('ch,L,R\na,0.5,0.25\nb,1.5,-2.0\n', MATRIX),
    'pandas_no_label_defaults': ('0,1\n0,5,7\n1,2,-3\n', INTEGERS),
    'pandas_levels': (',,L,R\na,0,0.5,0.25\na,1,1.5,-2.0\n', MATRIX),
    'pandas_column_levels': (',a,a\n,x,y\ni,,\n0,0.5,0.25\n', ROW),
    'pandas_both_levels': (',,a,a\n,,x,y\ng,i,,\na,0,0.5,0.25\n', ROW),
    'pandas_german': (';L;R\n0;0,5;0,25\n1;1,5;-2,0\n', MATRIX),
    'pandas_tabs': ('\t0\t1\n0\t0.5\t0.25\n', ROW),
    'pandas_blanks': (' "Mic 1" "Mic 2"\n0 0.5 0.25\n', ROW),
    'pandas_all_quoted': ('"","0","1"\n"0","0.5","0.25"\n', ROW),
    'pandas_quantities': (',100Hz,200Hz\n0,0.5,0.25\n', ROW),
    'index_and_last_comma': (',L,R,\n0,0.5,0.25,\n', ROW),
    'index_and_title': ('Downmix\n\n,L,R\n\n0,0.5,0.25\n', ROW),
    'r_csv': ('"","L","R"\n"1",0.5,0.25\n', ROW),
    'r_csv_names': ('"","L","R"\n"a",0.5,0.25\n"b",1.5,-2\n', MATRIX),
    'r_csv_vector': ('"","x"\n"1",0.5\n"2",0.25\n', COLUMN),
    'r_csv_numbered': ('"100","200"\n0.5,0.25\n1.5,-2\n', MATRIX),
    'r_csv2': ('"";"L";"R"\n"1";0,5;0,25\n', ROW),
    'r_csv2_vector': ('"";"x"\n"1";0,5\n"2";0,25\n', COLUMN),
    'r_table': ('"L" "R"\n"1" 0.5 0.25\n', ROW),
    'r_table_subset': ('"L" "R"\n"3" 5 7\n"8" 2 -3\n', INTEGERS),
    'r_table_vector': ('"x"\n"1" 0.5\n"2" 0.25\n', COLUMN),
    'r_table_numbered': ('"100" "200"\n"1" 0.5 0.25\n', ROW),
    'r_table_no_header': ('"1" 0.5 0.25\n"2" 1.5 -2\n', MATRIX),
    'r_table_only_names': ('"a" 0.5 0.25\n"b" 1.5 -2\n', MATRIX),
    'r_table_no_row_names': ('"V1" "V2"\n0.5 0.25\n', ROW),
    'r_table_unquoted_names': ('L R\na 0.5 0.25\n', ROW),

    'sep_line_over_column': ('sep=;\n0,5\n0,25\n', COLUMN),
    'sep_line_and_header': ('\ufeffsep=;\r\ngain\r\n0,5\r\n0,25\r\n', COLUMN),
    'quoted_decimal_commas': ('gain\n"0,5"\n"0,25"\n', COLUMN),
    'quoted_first_row': ('"0,5","0,25"\n1,2\n', [[0.5, 0.25], [1, 2]]),
    'quoted_fractions': ('"1"\t"0.5"\n2\t-4\n', [[1, 0.5], [2, -4]]),
    'zero_with_a_point': ('0.0,0.5,0.5\n', [[0, 0.5, 0.5]]),
    'header_with_number': ('Mic 1\n0.5\n0.25\n', COLUMN),
    'header_with_numbers': ('Mic 1,Mic 2\n0.5,0.25\n', ROW),
    'column_with_last_comma': ('0.5,\n0.25,\n', COLUMN),
    'column_under_titles': ('Gains\n""\n\ngain\n0.5\n0.25\n\n\n', COLUMN),
    'column_in_groups': ('\n0.5\n\n# rear\n0.25\n', COLUMN),
    'column_from_windows': ('gain\r\r\n0.5\r\r\n0.25\r\r\n', COLUMN),
    'swap': ('0,1\n1,0\n', SWAP),
    'turn': ('0 1\n-1 0\n', [[0, 1], [-1, 0]]),
    'count_alone': ('0,1,2\n', [[0, 1, 2]]),
    'count_in_a_column': ('0\n1\n2\n', [[0], [1], [2]]),
    'count_under_header': ('a,b\n0,1\n0.5,0.5\n1.0,0.0\n',
                           [[0, 1], [0.5, 0.5], [1, 0]]),
    'title_over_floats': ('Downmix\n0.5,0.25\n', ROW),
    'title_with_last_comma': ('Swap,\n0,1\n1,0\n', SWAP),
    'title_over_no_count': ('Two outputs\n5 7 1\n2 -3 1\n',
                            [[5, 7, 1], [2, -3, 1]]),
    'title_in_second_column': (',Gains,\n5,7,1\n', [[5, 7, 1]]),
    'comment_over_integers': ('# gains\n5,7\n2,3\n', [[5, 7], [2, 3]]),
}

HEADER = 'line 1, column 1: the row is read as numbers, but it may be a header'
INDEX = 'the column is read as numbers, but it may be an index'
NO_NUMBERS = ', column 1: the line is skipped, but it may be a row'

# The text, its values, and a pattern for each doubt.
DOUBTFUL = {
    'header_over_integers': ('0,1,2\n5,7,9\n', [[0, 1, 2], [5, 7, 9]], HEADER),
    'header_of_two': ('0,1\n5,7\n', [[0, 1], [5, 7]], HEADER),
    'header_over_routes': ('0,1\n1,0\n1,1\n', SWAP + [[1, 1]], HEADER),
    'header_over_one_row': ('0,1\n0.5,0.25\n', [[0, 1]] + ROW, HEADER),
    'header_over_both_types': ('0,1\n5,0.5\n2,1.5\n',
                               [[0, 1], [5, 0.5], [2, 1.5]], HEADER),
    'header_over_column': ('0\n0.5\n0.25\n', [[0]] + COLUMN, HEADER),
    'header_of_frequencies': ('100,200\n0.5,0.25\n1.5,-2.0\n',
                              [[100, 200]] + MATRIX, HEADER),
    'frequencies_and_index': (',100,200\n0,0.5,0.25\n', ROW,
                              'lacks its first number'),
    'named_index': ('i,L\n0,5\n1,7\n2,2\n', [[0, 5], [1, 7], [2, 2]],
                    'line 2, column 1: ' + INDEX),
    'index_without_header': ('0,0.5,0.25\n', [[0, 0.5, 0.25]], INDEX),
    'filtered_index': ('3,0.5\n8,0.25\n', [[3, 0.5], [8, 0.25]], INDEX),
    'second_level': ('g,i,L\na,0,0.5\nb,1,0.25\n', [[0, 0.5], [1, 0.25]],
                     'line 2, column 2: ' + INDEX),
    'pandas_no_label': ('L,R\n0,0.5,0.25\n1,1.5,-2.0\n', MATRIX,
                        'may be a title'),
    'r_table_unquoted': ('x\n1 5\n2 7\n3 2\n', [[5], [7], [2]],
                         'may be a title'),
    'r_table_sorted': ('L R\n7 0.5 0.25\n3 0.1 0.2\n',
                       [[7, 0.5, 0.25], [3, 0.1, 0.2]], 'may be a header'),
    'short_header_or_title': ('L R\n1 0.5 0.25\n', ROW, 'may be a title'),
    'short_header_over_routes': ('a,b\n0,1,0\n1,0,1\n', [[1, 0], [0, 1]],
                                 'may be a title'),
    'title_or_short_header': ('Gains\n1,0.5\n', [[1, 0.5]], 'may be a header'),
    'title_over_routes': ('Swap\n0,1\n1,0\n', SWAP, 'decimal commas'),
    'title_over_routes_blanks': ('Swap\n0 1\n1 0\n', SWAP, 'may be a header'),
    'title_set_apart': ('Gains\n\n5,7\n', [[5, 7]], 'decimal commas'),
    'last_semicolon': ('0,5;\n0,25;\n', COLUMN, 'may be two numbers'),
    'quantity_over_column': ('100 Hz\n0.5\n0.25\n', COLUMN, 'first value'),
    'words_before_first_value': ('gain\nabout 2\n0.5\n0.25\n', COLUMN,
                                 'line 2, .*first value'),
    'double_spaced_column': ('1\n\n2\n\n3\n\n', [[1], [2], [3]],
                             'line 2' + NO_NUMBERS),
    'blank_under_header': ('gain\n\n0.5\n0.25\n', COLUMN,
                           'line 2' + NO_NUMBERS),
    'empty_first_row': ('L,R\n,\n0.5,0.25\n', ROW, 'line 2' + NO_NUMBERS),
    'empty_last_rows': ('0.5,0.25\n,\n,\n', ROW, 'line 2' + NO_NUMBERS),
    'empty_row_of_tabs': ('5\t7\n\t\n2\t-3\n', INTEGERS,
                          'line 2' + NO_NUMBERS),
    'totals': (',L\na,5\nTotal,5\n', [[5], [5]], 'line 3, .*add up'),
}

BOTH_READINGS = 'one column with decimal commas, or a title over two columns'

# The text, then the line, the column and words of the cause.
REFUSED = {
    'header_or_title': ('gain\n0,5\n0,25\n', 1, 1, BOTH_READINGS),
    'header_with_number': ('Mic 1\n0,5\n-1,25\n', 1, 1, BOTH_READINGS),
    'header_over_count': ('gain\n1,5\n2,5\n3,5\n', 1, 1, BOTH_READINGS),
    'r_csv2_vector': ('"x"\n0,5\n1,5\n3\n', 1, 1, BOTH_READINGS),
    'pandas_nan': (',L,R\n0,,0.25\n', 2, 2, 'empty'),
    'pandas_nan_column': (',L,R\n0,0.5,\n1,1.5,\n', 2, 3, 'empty'),
    'pandas_nan_first_row': (',L,R\n0,,\n1,1.5,2.0\n', 2, 2, 'empty'),
    'pandas_nan_named_row': (',L,R\na,,\nb,1.5,2.0\n', 2, 2, 'empty'),
    'pandas_nan_last_row': (',L\na,1.5\nb,\n', 3, 2, 'empty'),
    'pandas_nan_blanks': (' L\na \nb 1.5\n', 2, 2, 'empty'),
    'pandas_nan_first_cell': ('L,R\n,0.5\n0,1\n', 2, 1, 'empty'),
    'pandas_named_levels': ('g,i,L\na,0,0.5\na,1,1.5\n', 2, 1, 'names the'),
    'pandas_only_names': ('a,0.5\nb,1.5\n', 1, 1, 'names the rows'),
    'r_missing_row': ('"","L","R"\n"a",NA,NA\n"b",1,2\n', 2, 2, '"NA"'),
    'r_missing_row_no_header': ('"a" NA NA\n"b" 1 2\n', 1, 2, '"NA"'),
}


class HeaderTest(ReaderTest):
    def skipped(self, text):
        lines = self.dump(self.write('m.csv', text)).stdout.splitlines()
        return [line for line in lines if line.startswith('skipped: ')]

    def test_advice_for_both_readings(self):
        self.assert_text('sep=;\ngain\n0,5\n0,25\n', COLUMN)
        self.assert_text('#gain\n0,5\n0,25\n', [[0, 5], [0, 25]])

    def test_says_what_it_skipped(self):
        self.assertEqual(self.skipped('\n1,2\n\n3,4\n'), [])
        self.assertEqual(
            self.skipped('Gain 0.5\n\n,,L\na,0,1\n# 2\n'),
            ['skipped: line 1 ("Gain 0.5"), line 3 (",,L"), line 5 ("# 2"), '
             'columns 1 to 2 (an index)'])

    def test_counts_the_rest_of_many_skipped_lines(self):
        skipped, = self.skipped('# note\n' * 25 + '1\n')
        self.assertTrue(skipped.endswith('line 10 ("# note"), 15 more'))


HeaderTest.add_tests('reads', HeaderTest.assert_text, CERTAIN)
HeaderTest.add_tests('doubts', HeaderTest.assert_text, DOUBTFUL)
HeaderTest.add_tests('refuses', HeaderTest.assert_refused_at, REFUSED)

if __name__ == '__main__':
    unittest.main()
