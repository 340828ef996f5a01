"""The commands for strings, and for the text of boxes."""

from tests.commands.support import table_test


def furnish(game):
    game.boxes[1].lines = ("First", "  ${V5} gold ")


test_strings = table_test(
    {
        "the dollar forms are commands that give their string": """
            assert(($7="ab") == 7), assert(($7+"cd") == 7), assert(string length(7) == 4)
            assert(ascii from string(7, 3) == 99)""",
        "a string is edited": """
            append ascii($1="ab", 99), append number(1, 7, 3, true), delete char(1, 2)
            replace char(1, 1, 65), copy string(2, 1), concatenate strings(2, 1)
            assert(string equal(2, $0="Ac007Ac007")), clear string(2), assert(string length(2) == 0)
            assert(number from string(string sprintf(1, $0="-%d", 12)) == -12)""",
        "case is changed, or ignored": """
            assert(insensitive string equal($1="aB1", $2="Ab1") == 1)
            assert(insensitive string equal(1, $3="ab2") == 0)
            string to lower(1), assert(string equal(1, $0="ab1"))
            string to upper(1), assert(string equal(1, $0="AB1"))""",
        "a search counts from 1, and never starts past the end": """
            $1="banana", assert(search string(1, $2="an") == 2), assert(search string(1, 2, 3) == 4)
            assert(search string(1, 2, 5) == 0), assert(search string(1, $2="a", 50) == 6)""",
        "a string is trimmed of white space, or to a part": """
            trim string($1="  a b\\n"), assert(string equal(1, $0="a b"))
            trim string($1="abcdef", 2, 3), assert(string equal(1, $0="bcd"))
            trim string(1, 0, 2), assert(string equal(1, $0="bc"))""",
        "replacements are counted, and not searched again": """
            assert(replace substring($1="a-A-a", $2="a", $3="aa") == 2)
            assert(string equal(1, $0="aa-A-aa"))
            assert(replace substring($1="A-a-a", 2, $3="b", 2, true) == 2)
            assert(string equal(1, $0="b-b-a"))""",
        "a box's lines are read, with their codes filled in": """
            write global(5, 30), string from textbox(1, 1, 1), assert(string equal(1, $0="30 gold"))
            string from textbox(1, 9, -1), assert(string equal(1, $0="First"))
            textbox line(1, 1, 1, false), assert(string equal(1, $0="  ${V5} gold "))
            textbox text(1, 1), assert(string equal(1, $0="First\\n  30 gold "))
            expand string($1="${V5}"), assert(string equal(1, $0="30"))""",
        "a string has a place on the screen, and sixteen bits": """
            position string(3, -4, 9), assert(string x(3) == -4), assert(string y(3) == 9)
            set string bit(3, 15, 7), set string bit(3, 16, on), assert(get string bit(3, 15) == 1)
            assert(get string bit(3, 16) + get string bit(3, 0) + get string bit(4, 15) == 0)
            set string bit(3, 15, off), assert(get string bit(3, 15) == 0)""",
    },
    data=furnish,
)
