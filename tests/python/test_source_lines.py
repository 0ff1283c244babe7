import unittest
from pathlib import Path

from warpsim._source_lines import at_users_lines

FILES = '\n.file\t1 "/home/my kernels.py"\n.file\t2 "/site/triton/standard.py"\n.file\t3 "/home/helper.py"'


class SourceLines(unittest.TestCase):
    def test_a_librarys_code_goes_to_the_nearest_line_of_the_users(self):
        for place, expected in [
            (".loc\t2 263 15 // standard.py:263:15 @[ standard.py:343 @[ my kernels.py:16:27 ] ]", ".loc 1 16 0"),
            (".loc\t2 9 1 // standard.py:9:1 @[ helper.py:4:2 @[ my kernels.py:16:27 ] ]", ".loc 3 4 0"),
            (".loc\t3 4 2 // helper.py:4:2 @[ my kernels.py:16:27 ]", None),
            (".loc\t2 9 1 // standard.py:9:1", None),
        ]:
            self.assertEqual(at_users_lines(place + FILES, Path("/site/triton")), (expected or place) + FILES)
