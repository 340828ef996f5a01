import pytest

from hspeak import Game, Limits, Setting, UsageError

LEVEL = """
# partner: The lamp that hears of it.
script, lamp, partner = 0,
  # How long a blink lasts,
  # in seconds.
  period = 1,
  watts = 60,  # Its brightness.
begin
  variable(hits)
  hits := 100
  subscript, on startup (trace value(hits, watts))
  subscript, on hit, force = 5, begin
    hits += force
    if (partner) then (send message(partner, "hit", 1))
    trace value(hits, message sender == partner)
  end
  subscript, on blink (set pulse(period), start timer(2.5, 7), start timer(1, 8), cancel timer(8))
  subscript, on pulse (trace($0="pulse"), new script(wait(1000)))
  subscript, on timer, id (trace value(id), set pulse(0))
  subscript, on shout (broadcast message("hit", 2), trace($0="shouted"))
end
"""


def test_settings_are_listed_with_their_comments(make):
    assert make(LEVEL).scripts == {
        "lamp": [
            Setting("partner", 0, "The lamp that hears of it."),
            Setting("period", 1, "How long a blink lasts, in seconds."),
            Setting("watts", 60, "Its brightness."),
        ]
    }


def test_each_instance_has_its_own_variables_and_messages_keep_their_order(make, lines):
    machine = make(LEVEL)
    first = machine.place("lamp", watts=40)
    second = machine.place("lamp", {"partner": first})
    assert second.send("hit").instance == second
    assert first.send("nobody listens") is None
    machine.tick()
    assert [line.partition(", message")[0] for line in lines] == [
        *("hits = 100, watts = 40", "hits = 100, watts = 60", "hits = 101", "hits = 105")
    ]
    first["hits"] = 0
    first.send("shout")
    machine.tick()
    assert (first["hits"], second["hits"], lines[-1]) == (3, 107, "shouted")
    with pytest.raises(UsageError, match="did you mean `watts`"):
        machine.place("lamp", wats=1)


def test_a_handler_knows_its_sender_and_a_command_its_instance(make):
    machine, seen = make(), []
    machine.command(lambda sender: seen.append((machine.caller.instance, sender)), "report")
    machine.load_string("""script, relay, to = 0, begin
        subscript, on go (new script(report(message sender)), if (to) then (send message(to, "go")))
        end""")
    last = machine.place("relay")
    first = machine.place("relay", to=last)
    first.send("go")
    machine.tick()
    assert seen == [(first, 0), (last, first.id)]


def test_pulses_and_timers_end_with_the_instance(make, lines):
    machine = make(LEVEL)
    lamp = machine.place("lamp")
    lamp.send("blink")
    machine.tick()
    for _ in range(40):
        machine.update(0.1)
    assert lines[1:] == ["pulse", "pulse", "id = 7"]
    lamp.send("blink")
    machine.tick()
    lamp.remove()
    assert (lamp.alive, machine.busy, machine.instances, lamp.send("hit")) == (
        False,
        False,
        [],
        None,
    )


def test_an_instance_is_shared_across_a_reload_that_changes_its_variables(make, lines):
    handlers = (
        "subscript, on count (while (true) do (n += 1, wait)), subscript, on show (trace value({}))"
    )
    machine = make(f"script, thing, a = 1 (variable(n), {handlers.format('n')})")
    thing = machine.place("thing")
    thing.send("count")
    machine.tick()
    machine.reload(f"script, thing, b = 9 (variable(m, n), {handlers.format('n, b')})")
    machine.tick()
    machine.restore(machine.save())
    thing.send("show")
    machine.tick()
    assert (lines, thing["n"]) == (["n = 2, b = 9"], 3)


def test_a_variable_that_has_gone_is_reported_once_and_kept(make):
    old, new = (make(f"script, lamp, {it} = 0 (subscript, on x ())") for it in ("hue", "tint"))
    old.place("lamp", hue=5)
    (problem,) = new.restore(old.save())
    assert problem.message.startswith("`lamp` has no variable `hue`")
    assert new.restore(new.save()) == old.restore(new.save()) == []
    assert old.instances[0]["hue"] == 5


def test_settings_outlast_the_edit_that_adds_a_script_s_first_handler(make, lines):
    edited = "script, lamp, hue = 1, size = 2 (subscript, on poke (trace value(hue, size)))"
    machine, other = make("script, lamp, hue = 1 ()"), make(edited)
    machine.place("lamp", hue=5)
    machine.tick()
    other.restore(machine.save())
    machine.reload(edited)
    for each in (machine, other):
        each.broadcast("poke")
        each.tick()
    assert lines == ["hue = 5, size = 2"] * 2


def test_variables_are_named_as_the_author_spelt_them_or_with_underscores(make):
    machine = make("script, crate, max hp = 3 (variable(Hits Taken), subscript, on hit ())")
    crate = machine.place("crate", max_hp=5)
    crate["hits_taken"] = crate["max_hp"] - 1
    assert dict(crate) == {"max hp": 5, "Hits Taken": 4}


@pytest.mark.parametrize("multitasking", [False, True])
def test_a_script_s_own_statements_come_before_startup_in_both_modes(make, lines, multitasking):
    source = "script, lamp (variable(hue), hue := 5, subscript, on startup (trace value(hue)))"
    game = make(source, Game, multitasking=multitasking)
    game.place("lamp")
    for _ in range(2):
        game.tick()
    assert lines == ["hue = 5"]


def test_one_instance_can_be_traced(make, lines):
    machine = make("script, bell (subscript, on ring (wait(2)))")
    machine.trace(traced := machine.place("bell"))
    machine.place("bell")
    machine.broadcast("ring")
    for _ in range(3):
        machine.tick()
    machine.trace(traced, False)
    traced.send("ring")
    assert lines == [
        "tick 0: bell: on ring #1 starts",
        "tick 0: bell: on ring #1 waits for 2 ticks, at <string 1>:1",
        "tick 2: bell: on ring #1 ends",
    ]


def test_a_storm_of_messages_cannot_hang_the_game(make):
    machine = make(
        'script, echo (subscript, on go (broadcast message("go")))', limits=Limits(budget=50_000)
    )
    for _ in range(3):
        machine.place("echo")
    machine.broadcast("go")
    machine.tick()
    assert "runaway" in {each.code for each in machine.problems}
    assert not machine.busy


@pytest.mark.parametrize("fps", [60, 8, 0.5])
@pytest.mark.parametrize("legacy", [False, True])
@pytest.mark.parametrize(
    ("set", "cancel"),
    [
        ("start timer(1.1, 2)", "cancel timer(2)"),
        ("start timer(1.1, 2)", "start timer(99, 2)"),
        ("start timer(1.1, 2)", "new script(cancel timer(2))"),
        ("set pulse(1.1)", "set pulse(0)"),
        ("set pulse(1.1)", "set pulse(99)"),
    ],
)
def test_what_is_cancelled_never_runs_however_long_the_frame(make, lines, fps, legacy, set, cancel):
    source = f"""script, bomb, begin
        subscript, on startup (start timer(1.02, 1), {set})
        subscript, on timer, which (trace value(which), if (which == 1) then ({cancel}))
        subscript, on pulse (trace value(0))
        end"""
    if legacy:
        machine = make(source.replace("new script", "if (1) then"), Game, multitasking=False)
    else:
        machine = make(source)
    machine.place("bomb")
    for _ in range(int(4 * fps)):
        machine.update(1 / fps)
    assert lines == ["which = 1"]


@pytest.mark.parametrize("body", ["while (true) do (wait)", "new paused script(wait), wait(9)"])
def test_cancelling_leaves_a_handler_that_has_begun_and_its_children(make, body):
    machine = make(f"""script, clock, begin
        subscript, on startup (start timer(0))
        subscript, on timer ({body})
        subscript, on stop (cancel timer)
        end""")
    clock = machine.place("clock")
    for _ in range(4):
        machine.update(1)
    running = machine.running
    clock.send("stop")
    machine.tick()
    assert machine.running == running != []


def test_a_handler_that_was_held_up_can_be_cancelled_after_a_restore(make, lines):
    machine = make("""script, bomb, begin
        subscript, on startup (start timer(1, 1), start timer(1, 2))
        subscript, on timer, id (trace value(id), pause all scripts)
        subscript, on defuse (cancel timer(2))
        end""")
    bomb = machine.place("bomb")
    for _ in range(2):
        machine.update(1)
    machine.restore(machine.save())
    assert [(each.name, each.paused) for each in machine.running] == [("bomb: on timer", True)]
    bomb.send("defuse")
    machine.tick()
    assert (lines, machine.running) == (["id = 1"], [])
