import re


def english_in(texts):
    """Any three plain words in a row. Names of columns and metrics have at most two."""
    found = (re.search(r"(?<![\w=-])[A-Za-z]+ [a-z]+ [a-z]+(?![\w=-])", each) for each in texts)
    return [each[0] for each in found if each]
