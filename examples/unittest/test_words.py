import unittest

from words import count_words


class CountWords(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(count_words(""), {})

    def test_repeated_word(self):
        self.assertEqual(count_words("no no yes"), {"no": 2, "yes": 1})

    def test_letter_case(self):
        self.assertEqual(count_words("Yes yes"), {"yes": 2})
