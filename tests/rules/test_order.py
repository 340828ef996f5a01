"""Section 2: who runs when."""

from tests.rules.support import story

TICKER = "script, ticker, n (wait, say(n), wait, say(n))"


def test_2_1_each_tick_walks_the_list_once_from_the_front():
    body = "new script(ticker(1)), new script(ticker(2)), ticker(3)"
    assert story(body, rest=TICKER) == "1: 1 2 3 | 2: 1 2 3"


def test_2_2_triggers_join_the_front_the_last_raised_first():
    body = "soon(@ring, 1), soon(@ring, 2), ticker(0)"
    rest = f"{TICKER}\nplotscript, ring, timer (say(timer), wait, say(timer))"
    assert story(body, rest=rest) == "1: 2 1 0 | 2: 2 1 0"


def test_2_2_party_triggers_lead_and_then_keypress_and_autorun_comes_before_new_game():
    toml = 'triggers = { add-hero = "hero", on-keypress = "key", autorun = "map" }'
    rest = 'plotscript, hero ("hero")\nplotscript, key ("key")\nplotscript, map ("map")'
    assert story('"main"', toml, rest=rest, keys="0 press a") == "0: hero key map main"


def test_2_3_a_wait_counts_turns_and_a_paused_script_loses_its_own():
    body = """
        new script(wait(4), "free")
        h := new script(wait(4), "paused")
        wait, pause script(h), wait(3), resume script(h)
    """
    assert story(body) == "4: free | 7: paused"


def test_2_3_a_wait_is_tested_only_in_its_scripts_turn():
    body = 'h := new script(wait for key, "key"), pause script(h), wait(3), resume script(h)'
    assert story(body, keys="2 press a\n6 press a") == "6: key"


def test_2_4_a_child_runs_at_once_and_stands_directly_before_its_parent():
    body = """
        new script(new script("a1", wait, "a1"), "a", wait, "a")
        new script(new script("b1", wait, "b1"), "b", wait, "b")
        "main", wait, "main"
    """
    assert story(body) == "0: a1 a b1 b main | 1: a1 a b1 b main"


def test_2_5_a_commands_trigger_runs_before_its_caller_goes_on_and_then_from_the_front():
    body = 'new script(wait(2), "older"), wait, say(add hero(3)), wait, "main"'
    rest = 'plotscript, joins, slot (if (slot) then ("joins", wait, "joins"))'
    toml = 'triggers.add-hero = "joins"'
    assert story(body, toml, rest=rest) == "1: joins 1 | 2: joins older main"


def test_2_5_the_last_raised_is_foremost_whatever_its_priority():
    toml = 'triggers.add-hero = "joins"\nboxes.1 = { add-hero = 3, after-script = "after" }'
    rest = 'plotscript, joins, slot (if (slot) then ("joins"))\nplotscript, after ("after")'
    body = 'show text box(1), advance text box, "main"'
    assert story(body, toml, rest=rest) == "0: after joins main"


def test_2_6_a_first_run_is_the_ticks_only_turn():
    assert story('wait, new script("first", wait, "second")') == "1: first | 2: second"


def test_2_6_a_script_that_is_resumed_after_its_turn_waits_for_the_next_tick():
    body = 'h := new script(wait, "one", pause script(h), "two"), wait, resume script(h)'
    assert story(body) == "1: one | 2: two"


def test_2_7_children_keep_their_places_when_their_parent_ends():
    body = """
        new script(ticker(1))
        new script(new script(ticker(2)), new script(ticker(3)), wait)
        new script(ticker(4))
    """
    assert story(body, rest=TICKER) == "1: 1 2 3 4 | 2: 1 2 3 4"


def test_2_7_a_waiter_wakes_in_the_same_tick_only_if_the_walk_has_yet_to_reach_it():
    body = """
        new script(wait, wait for script(h), "earlier")
        h := new script(wait(3))
        wait for script(h), "parent"
    """
    assert story(body) == "3: parent | 4: earlier"
