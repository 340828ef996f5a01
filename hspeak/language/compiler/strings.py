"""What the library does with the numbered strings that it is given.

Each table gives the positions of parameters, by a command's id or a library script's folded name.
"""

from collections.abc import Container

SET_FROM_TABLE, APPEND_FROM_TABLE, SPRINTF = 251, 252, 565
#: The one library script that only reads a string.
TO_GLOBALS = "stringtoglobals"

#: These only read a string, so they take text in place of its number.
READS: dict[int | str, Container[int]] = {
    **dict.fromkeys([145, 205, 210, 216, 219, 232, 358, 566, 620, 627, TO_GLOBALS], (0,)),
    **dict.fromkeys([214, 215, 286, 300, 422, 713, 764], (1,)),
    **dict.fromkeys([229, 238, 768, 790], (0, 1)),
    **dict.fromkeys([604, 690], (1, 2)),
    SPRINTF: range(1, 32),
}

WRITES: dict[int | str, Container[int]] = {
    **dict.fromkeys([204, 206, 207, 208, 209, 211, 212, 213, 214, 215, 217, 218, 233], (0,)),
    **dict.fromkeys([239, 240, 241, 468, 487, 526, 529, 530, 531, 556, 557, 567, 599], (0,)),
    **dict.fromkeys([626, 678, 690, 692, 708, 749, 764, 791, 792], (0,)),
    **dict.fromkeys([SET_FROM_TABLE, APPEND_FROM_TABLE, SPRINTF], (0,)),
    **dict.fromkeys(["globalstostring", "inputstring"], (0,)),
    **dict.fromkeys([285, 712], (1,)),
}
#: Of those, the ones whose result is worth showing: `replace substring` and `read environment`.
GIVE_A_NUMBER = (690, 764)

#: These act on the string of that number, whatever text it has later.
KEEPS: dict[int | str, Container[int]] = {
    **dict.fromkeys([220, 221, 222, 223, 224, 225], (0,)),
    **dict.fromkeys(["showstringat", "centerstringat", "hidestring"], (0,)),
    **dict.fromkeys(["stringstyle", "stringisvisible"], (0,)),
    260: (4,),
}
