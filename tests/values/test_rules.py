"""What docs/values.md says that scripts can do."""

import pytest

import hspeak
from compat.core.twister import Twister
from hspeak.language.compiler import strings
from hspeak.language.compiler.kinds.inference import MAX_VARIANTS
from hspeak.language.compiler.symbols import Callee, Command
from hspeak.language.descriptions.lookup import description_of, standard_scope
from tests.support import run_body
from tests.values.support import Host, in_main, said

SCRIPTS = """
script, pick, from (return(from[0]))
script, half, n (return(n / 2))
script, total, all (variable(sum, it), for each(it, all) do (sum += it), return(sum))
script, reversed, t (if (t <> "") then (t := reversed(part of(t, 1, 99)) + t[0]), return(t))
script, up to, n (variable(a), if (n) then (a := up to(n -- 1), append(a, n)), return(a))
script, maybe text, n (if (n) then (return("yes")))
script, maybe list, n (if (n) then (return([1])))
script, maybe foe, n (if (n) then (return(enemy)))
script, greeting, who = "you" (return("Hi " + who))
script, grown, a = [1] (append(a, 2), return(a))
script, slowly, it (wait, return(it))
script, unused, e, a (trace value(e.hp, length(a), enemy))
"""


@pytest.mark.parametrize(
    ("before", "value", "shown"),
    [
        # Kinds
        ("", 'pick([1]) + pick(["a"]) + pick([[0.5]])[0]', '"1a0.5"'),
        ("", "[half(7), half(0.5)]", "[3.0, 0.25]"),
        ("", '"" + total([1, 2]) + " " + total([0.5, 1])', '"3 1.5"'),
        ("", 'reversed("abc")', '"cba"'),
        ("", "up to(3)", "[1, 2, 3]"),
        ('if (x) then (t := "a")', "t", '""'),
        ("if (x) then (a := [1])", "a", "[]"),
        ("if (x) then (e := enemy)", "e", "none"),
        ("if (x) then (b := 0.5)", "b", "0.0"),
        ("", "maybe text(0)", '""'),
        ("append(maybe list(0), 1)", "maybe list(0)", "[]"),
        ("", "maybe foe(0)", "none"),
        ("x := none", "x + none", "0"),
        ("", '[greeting, greeting("Al")]', '["Hi you", "Hi Al"]'),
        ("grown", "grown", "[1, 2]"),
        ("a := [enemy, none]", "[not(a[0]), not(a[1]), a[0] && 1, a[1] || 0]", "[0, 1, 1, 0]"),
        ('a := [], append(a, []), append(a[0], "x")', "a", '[["x"]]'),
        ("", 'slowly("a") + slowly([1])[0] + slowly(enemy).hp + slowly(0.5)', '"a1100.5"'),
        # Text
        ("", '1 + 2 + "a" + 1 + -2', '"3a1-2"'),
        ('t := "a", b := t, t += 1, t := t + "b" + t', "[t, b]", '["a1ba1", "a"]'),
        ("", '["a" == "a", "a" == "A", "a" <> "a ", "" == ""]', "[1, 0, 1, 1]"),
        ('switch ("b") do (case ("a") x := 1, case ("c", "b") x := 2, else (x := 3))', "x", "2"),
        ('t := "héllo"', "[t[1], t[-1], part of(t, 1, 3)]", '["é", "o", "éll"]'),
        (
            't := "hello"',
            "[part of(t, -2, 9), part of(t, 9, 1), part of(t, 1, -1)]",
            '["lo", "", ""]',
        ),
        ('t := "hello"', '[length(t), find(t, "l"), find(t, "z"), find(t, "")]', "[5, 2, -1, 0]"),
        ('t := "q", $3 = t, $3 + t, $3 + ("" + 1), t += "r"', "text of string(3)", '"qq1"'),
        ('$0 = "mine", x := string length("abc")', "x + text of string(0)", '"3mine"'),
        ('$1 = "雪", append ascii(1, 9731)', "text of string(1)", '"雪☃"'),
        ('t := "a\\"\\\\\\n"', "t", '"a\\"\\\\\\n"'),
        # Lists
        ("a := [1, 2, 3], a[-1] += 4, a[0] -= 2, a[1] := 9", "a", "[-1, 9, 7]"),
        ("a := [2147483647], a[0] += 1", "a", "[-2147483648]"),
        ('a := ["a"], a[0] += 1', "a", '["a1"]'),
        ("a := list of(2, list of(2, 0)), a[0][1] := 5", "a", "[[0, 5], [0, 0]]"),
        ("a := list of(2, enemy), a[0].hp := 1", "a[1].hp", "10"),
        ("a := [], append(a, [1]), append(a\n[2])", "a", "[[1], [2]]"),
        ("a := [1], b := a, append(b, 2), grown(a)", "a", "[1, 2, 2]"),
        ("a := [[1]], b := copy of(a), append(b, [2]), append(b[0], 3)", "a", "[[1, 3]]"),
        ("", '[[[1]] == [[1]], [1] == [1, 2], ["a"] <> ["b"], [enemy] == [enemy]]', "[1, 0, 1, 0]"),
        ("a := [1, 2], insert(a, 2, 5), insert(a, -1, 7), insert(a, 0, 9)", "a", "[9, 1, 2, 7, 5]"),
        (
            "a := [4, 5, 6]",
            "[remove at(a, -2), length(a), find(a, 6), find(a, 5)]",
            "[5, 2, 1, -1]",
        ),
        ('a := ["b", "B", "a"], sort(a)', "a", '["B", "a", "b"]'),
        ("a := [2, -0.5], sort(a)", "a", "[-0.5, 2.0]"),
        (
            "a := [1], for each(x, a) do (if (x < 3) then (append(a, x + 1)), wait)",
            "a",
            "[1, 2, 3]",
        ),
        ("a := [1, 2, 3], for each(x, a) do (t += x, remove at(a, 0))", "t", "4"),
        ("a := [1, 2], for each(x, a) do (t += x, a := [])", "t", "3"),
        (
            "for each(x, [1, 2, 3, 4]) do (if (x == 1) then (continue), t += x\n"
            "if (x == 3) then (break))",
            "t",
            "5",
        ),
        # Records
        ("", 'enemy("Bat")', 'enemy(name = "Bat", hp = 10, bag = [])'),
        ("append(enemy.bag, 1)", "enemy.bag", "[]"),
        ("e := enemy, b := e, b.hp -= 3, e.name += 1", "e.name + e.hp", '"17"'),
        ("e := enemy, b := e", "[e == b, e == enemy, e == none, copy of(e) == e]", "[1, 0, 0, 0]"),
        # Fractions
        ("x := 1, x := x / 2, x += 0.25", "x", "0.75"),
        ("", "[7 / 2, 7 / 2.0, 1 -- 0.5, 2 ^ -1.0, abs(-1.5)]", "[3.0, 3.5, 0.5, 0.5, 1.5]"),
        ("", "[round(2.5), round(-2.5), round(0.4), floor(-0.5), floor(3)]", "[3, -3, 0, -1, 3]"),
        ("", "[square root(16), sqrt(17)]", "[4.0, 4.0]"),
        ("", "[0.5 < 1, 1 == 1.0, 0.5 >= 1]", "[1, 1, 0]"),
        # Other scripts share them
        ('t := "a", new script(t += "b"), together(do(wait, t += "d"), t += "c")', "t", '"abcd"'),
        ("a := [], first of(wait, do(finally(append(a, 1)), wait(9)))", "a", "[1]"),
    ],
)
def test_what_a_value_comes_to(before, value, shown):
    rest = "\n".join(line for line in SCRIPTS.split("\n") if _is_needed(line, before + value))
    [line] = said(f"{before}\ntrace value({value})".strip(), rest)
    assert line.removeprefix(f"{value} = ") == shown


def _is_needed(script, body):
    name = script.removeprefix("script, ").partition(",")[0]
    return name in body or name == "unused"


@pytest.mark.parametrize(
    ("mistake", "error", "after"),
    [
        ("a := [7], x := a[1]", "there is no item 1: the list has 1", "0"),
        ('a := ["a"], x := a[-2]', "there is no item -2: the list has 1", '""'),
        ("a := [[1]], x := a[1]", "there is no item 1: the list has 1", "[]"),
        ("x := [7], x[1] := 1", "there is no item 1: the list has 1", "[7]"),
        ("x := [7], x[1] += 1", "there is no item 1: the list has 1", "[7]"),
        ("x := [7], insert(x, 2, 1)", "there is no item 2: the list has 1", "[7]"),
        ("a := [enemy], x := remove at(a, 3)", "there is no item 3: the list has 1", "none"),
        ("x := list of(-1, 0)", "a list cannot have a length of -1", "[]"),
        ('x := "ab"[2]', "there is no character 2: the text has 2", '""'),
        ("e := enemy, e := none, x := e.name", "`none` has no `name`", '""'),
        ("x := enemy, x := none, x.hp += 1", "`none` has no `hp`", "none"),
        ("x := 1.5 / i", "division by zero: 1.5 / 0", "0.0"),
        ("x := square root(-1)", "a negative number has no square root: -1.0", "0.0"),
        ("x := round(3000000000.0)", "3000000000.0 is too big to be a whole number", "0"),
    ],
)
def test_a_mistake_is_an_error_at_its_line_and_the_script_goes_on(mistake, error, after):
    assert said(f"wait\n{mistake}\ntrace value(x)") == [f"2: {error}", f"x = {after}"]


def test_shuffling_swaps_each_index_from_the_last():
    items, random = [1, 2, 3, 4, 5], Twister(1)
    for index in (4, 3, 2, 1):
        other = random.between(0, index)
        items[index], items[other] = items[other], items[index]
    assert said("a := [1, 2, 3, 4, 5], shuffle(a), trace value(a)") == [f"a = {items}"]


def test_a_failed_assertion_shows_both_sides():
    lines = said('a := ["b"]\nassert(a == ["a"])\nassert(enemy == none)\nassert(a[0] == "b")')
    assert lines == [
        '2: assertion failed: a == ["a"] (the sides were ["b"] and ["a"])',
        "3: assertion failed: enemy == none "
        '(the sides were enemy(name = "", hp = 10, bag = []) and none)',
    ]


def test_a_game_s_own_names_win_and_fields_have_their_own():
    source = """define record(edge, left, length = 2)
        script, append, a, b (return(a + b))
        script, other (variable(find), find := 4, return(find))"""
    run = run_body(
        'trace value(append(1, 2), other, find("ab", "b"), edge(right).left)', rest=source
    )
    assert run.traces == ['append(1, 2) = 3, other = 4, find("ab", "b") = 1, edge(right).left = 1']


def test_a_script_that_gives_text_cannot_be_run_by_a_number_that_happens_to_be_its_id():
    host = Host('script, name (return("a"))\nscript, call, id (return(run script by id(id)))')
    assert host.finish("call", host.run.program.scope.find("name").id) == -1
    assert "`name` cannot be run by its id" in host.lines[0]


@pytest.mark.parametrize("count", [MAX_VARIANTS, MAX_VARIANTS + 1])
def test_a_script_is_compiled_for_so_many_kinds(count):
    records = "".join(f"define record(kind {at}, n)\n" for at in range(count))
    calls = "\n".join(f"x += n of(kind {at}(1))" for at in range(count))
    source = in_main(f"{calls}, return(x)", f"{records}script, n of, it (return(it.n))")
    if count == MAX_VARIANTS:
        host = Host(source)
        assert (host.finish("main"), list(host.scripts)) == (count, ["main", "n of"])
    else:
        with pytest.raises(hspeak.CompileError, match="over 32 different sets of kinds"):
            Host(source)


@pytest.mark.parametrize("legacy", [False, True])
def test_the_engine_s_commands_take_text_and_no_string_changes(legacy):
    body = """variable(sl, hp), hp := 7, $0 = "zero", $1 = "one", sl := create text
        set slice text(sl, "HP " + hp), get slice text(2, sl), trace(2)
        set hero name("Al" + hp, 0), get hero name(2, 0), trace(2)
        string sprintf(2, "%s is %d", "Al" + hp, hp), trace(2)
        string to globals("ab", 10, 2), trace value(read global(11))
        wait, trace(0), trace(1), trace("It\u2019s £" + hp)"""
    expected = ["HP 7", "Al7", "Al7 is 7", "read global(11) = 98", "zero", "one", "It's £7"]
    assert run_body(body, legacy=legacy).traces == expected


def test_every_command_that_only_reads_a_string_does_with_text_as_with_its_number():
    commands = {
        it.id: it for _, it in hspeak.Game().run.program.scope.items() if hasattr(it, "defaults")
    }

    def calls(given):
        for id, places in strings.READS.items():
            if isinstance(id, int) and id != strings.SPRINTF:
                count = len(commands[id].defaults)
                arguments = [given if at in places else "1" for at in range(count)]
                yield f'$1 = "a12", $2 = "12", x := {commands[id].spelling}({", ".join(arguments)})'
                yield "trace value(x), trace(1)"

    numbered, texts = (
        run_body("\n".join(["variable(x)", *calls(it)]), faults=True) for it in ("2", '("" + 12)')
    )
    assert [it.message for it in texts.faults] == [it.message for it in numbered.faults]
    assert texts.traces == numbered.traces


def test_each_string_that_the_manual_describes_is_read_written_or_kept():
    for name, symbol in standard_scope().items():
        if (
            name[0] == "_"
            or not isinstance(symbol, Callee)
            or not (description := description_of(symbol))
        ):
            continue
        key = symbol.id if isinstance(symbol, Command) else name
        for at, it in enumerate(description.parameters):
            if key == strings.SPRINTF and it.repeats:
                continue
            is_string, sets = it.kind == "string", it.use == "sets"
            assert (at in strings.WRITES.get(key, ())) == (is_string and sets), name
            is_read = at in strings.READS.get(key, ()) or at in strings.KEEPS.get(key, ())
            assert is_read == (is_string and not sets), name


def test_the_game_s_own_save_keeps_values_and_what_they_share():
    source = """global variable(1, foes, 2, boss, 3, title), define record(enemy, hp = 1)
        plotscript, loaded (boss.hp += 1, trace value(foes, title))"""
    body = """boss := enemy(5), foes := [enemy, boss], title := "a", save in slot(1)
        boss.hp := 0, append(foes, none), title := "b", load from slot(1)"""
    run = run_body(body, 'triggers.load-game = "loaded"', rest=source)
    assert run.traces == ['foes = [enemy(hp = 1), enemy(hp = 6)], title = "a"']


def test_a_reset_blanks_them():
    body = 'trace value(log), append(log, "a"), if (again == 0) then (reset game(1))'
    source = f"global variable(1, log)\nplotscript, main, again ({body})"
    game = hspeak.Game(on_trace=(lines := []).append)
    game.load_string(source)
    game.play(9)
    assert lines == ["log = []", "log = []"]
